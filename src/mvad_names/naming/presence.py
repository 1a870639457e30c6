"""Which trajectories are in which clip, and how prominent they are there."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.intervals import Intervals, Rows, overlapping

OFF_CENTRE = 1.5
"""Nats by which a face at the side edge is less prominent than one in the middle."""
SURE_ENOUGH = 0.005
"""The detector's doubt below which faces are equally clear."""
LEAST = 1e-3
"""Of a share, a size or a length in seconds, so that each has a logarithm."""


def presence(clips: pd.DataFrame, trajectories: pd.DataFrame, videos: pd.DataFrame) -> pd.DataFrame:
    """One row for each clip and trajectory in it, from one movie's `CLIPS`, `TRAJECTORIES` and `VIDEOS`.

    Columns: `clip`, `trajectory`, `share` (of the clip's time), `size` (face height over frame height), `side` (0 in
    the middle, 1 at the left or right edge), `clear` (high if sharp and turned to the camera), `when` (the middle
    of its stay, from 0 to 1 in the clip) and `prominence` (share, size and side in one; a clip's rows sum to 1).
    It stays from `first_frame` to `last_frame`. `label` is that of `trajectories`, if they have one: it is for the
    pieces of those that review cut.
    """
    video = videos.set_index("video").reindex(trajectories["video"])
    width, height, duration = (video[column].to_numpy(float) for column in ("width", "height", "duration"))
    start = trajectories["start"].to_numpy(float)
    end = trajectories["end"].to_numpy(float) + 1 / np.fmax(video["fps"].to_numpy(float), 1)
    clip, face = in_clips(clips, trajectories["video"], start, end)

    opens = clips["start"].fillna(0).to_numpy(float)[clip]
    closes = clips["end"].to_numpy(float)[clip]
    # A container may state a duration that is too short, or none.
    last = pd.Series(end).groupby(trajectories["video"].to_numpy()).transform("max").to_numpy()
    closes = np.where(np.isnan(closes), np.fmax(duration, last)[face], closes)
    length = np.maximum(closes - opens, LEAST)
    enters, leaves = np.maximum(start[face], opens), np.minimum(end[face], closes)

    first, stop = trajectories["first_frame"].to_numpy()[face], trajectories["last_frame"].to_numpy()[face] + 1
    rate = (stop - first) / (end - start)[face]

    box = trajectories[boxes.FACE].to_numpy(float)
    share = np.maximum((leaves - enters) / length, LEAST)
    size = (boxes.sizes(box)[:, 1] / height).clip(LEAST, 1)[face]
    side = np.abs(2 * boxes.centres(box)[:, 0] / width - 1).clip(max=1)[face]
    weight = share * size * np.exp(-OFF_CENTRE * side**2)
    return pd.DataFrame(
        {
            "clip": clips["clip"].array.take(clip),
            "trajectory": trajectories["trajectory"].array.take(face),
            "label": trajectories.reindex(columns=["label"])["label"].astype("str").array.take(face),
            "first_frame": first + np.rint((enters - start[face]) * rate),
            "last_frame": first + np.rint((leaves - start[face]) * rate) - 1,
            "share": share,
            "size": size,
            "side": side,
            "clear": -np.log(1 - trajectories["score"].to_numpy(float).clip(0, 1) + SURE_ENOUGH)[face],
            "when": ((enters + leaves) / 2 - opens) / length,
            "prominence": weight / np.bincount(clip, weight)[clip],
        }
    )


def in_clips(
    clips: pd.DataFrame, video: pd.Series, start: NDArray[np.float64], end: NDArray[np.float64]
) -> tuple[Rows, Rows]:
    """The row numbers of each clip, and of each span of a video that overlaps it, in the clips' order."""
    return overlapping(Intervals(clips["video"], clips["start"], clips["end"]), Intervals(video, start, end))
