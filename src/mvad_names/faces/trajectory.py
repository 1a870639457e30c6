"""One face through one shot: the looks that were taken at it, and its crops."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mvad_names.boxes import FACE, Boxes
from mvad_names.faces.crops import Crop, best_and_spread
from mvad_names.params.tracks import TrackParams
from mvad_names.tables.tracks import TRACK_FRAMES

SURE_LOOKS = 3
CLEAR_SHARE = 0.5  # of the looks at a face that shows for less than a track


class Look(NamedTuple):
    frame: int
    box: Boxes
    score: float  # MTCNN's probability of a face; NaN if it did not see one
    method: str


@dataclass
class Trajectory:
    looks: list[Look] = field(default_factory=list)
    crops: list[Crop] = field(default_factory=list)

    @property
    def first(self) -> int:
        return self.looks[0].frame

    @property
    def last(self) -> int:
        return self.looks[-1].frame

    def boxes_at(self, frames: ArrayLike) -> Boxes:
        """Linear between the looks, and held beyond them."""
        known = [look.frame for look in self.looks]
        sides = np.array([look.box for look in self.looks]).T
        return np.stack([np.interp(np.asarray(frames), known, side) for side in sides], axis=-1)

    def between(self, start: float, stop: float) -> Trajectory:
        """The part from `start` up to, but without, `stop`. It has no looks if there is none."""
        first, last = int(max(start, self.first)), int(min(stop - 1, self.last))
        looks = [look for look in self.looks if first <= look.frame <= last]
        if looks and looks[0].frame > first:
            looks.insert(0, Look(first, self.boxes_at(first), np.nan, "interpolated"))
        if looks and looks[-1].frame < last:
            looks.append(Look(last, self.boxes_at(last), np.nan, "interpolated"))
        return Trajectory(looks, [crop for crop in self.crops if first <= crop.frame <= last])

    def is_sure(self, params: TrackParams) -> bool:
        """Whether MTCNN vouches for the face often enough. Look-alikes pass once, by chance, but seldom go on."""
        frames, scores = self.last - self.first + 1, [look.score for look in self.looks if not np.isnan(look.score)]
        if params.follow == "mil":
            needed = 1
        elif frames < TRACK_FRAMES:  # too brief to go on, so it must be clear
            needed = max(math.ceil(CLEAR_SHARE * len(scores)), 1)
        else:
            needed = min(SURE_LOOKS, max(len(self.looks) // 2, 1))
        return frames >= params.min_frames and sum(score >= params.min_score for score in scores) >= needed


def best_crops(crops: list[Crop], count: int) -> list[Crop]:
    ranked = sorted(crops, key=lambda crop: (-crop.quality, crop.frame))
    return [ranked[place] for place in best_and_spread([crop.frame for crop in ranked], count)]


def to_frames(trajectories: list[Trajectory]) -> dict[str, pd.DataFrame]:
    """As the result of a job."""
    looks = [
        (n, look.frame, *look.box, look.score, look.method) for n, t in enumerate(trajectories) for look in t.looks
    ]
    crops = [(n, *crop) for n, t in enumerate(trajectories) for crop in t.crops]
    return {
        "looks": pd.DataFrame(looks, columns=["number", "frame", *FACE, "score", "method"]),
        "crops": pd.DataFrame(crops, columns=["number", *Crop._fields]),
    }


def from_frames(result: dict[str, pd.DataFrame]) -> dict[int, Trajectory]:
    trajectories: dict[int, Trajectory] = {}
    for number, frame, *box, score, method in result["looks"].to_numpy().tolist():
        trajectories.setdefault(number, Trajectory()).looks.append(Look(frame, np.array(box), score, method))
    for number, *crop in result["crops"].to_numpy().tolist():
        trajectories[number].crops.append(Crop(*crop))
    return trajectories
