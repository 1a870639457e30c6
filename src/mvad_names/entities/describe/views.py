"""What a pretrained model is shown of a clip: each main person alone, so that a sentence is about a known face."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names import boxes
from mvad_names.entities.events import Event
from mvad_names.entities.inputs.windows import evenly

SIDE, ABOVE, BELOW = 2.0, 0.6, 4.4  # face heights that a view reaches from the face's middle, and from its top
MIN_SIDE = 0.7  # face heights; with another face nearer than that, the model mixes the two people up
MIN_PROMINENCE = 0.4  # of the first person's; anyone less is in the background
NEIGHBOUR_HEIGHT = 0.5  # of the face's; a smaller one is far behind, and may stay in view
SPREAD_SECONDS = 1.0  # either side of a view's middle frame, in which its others lie


class View(NamedTuple):
    """One person on some frames, with a box in pixels on each. With no trajectory it is the whole scene."""

    trajectory: str | None
    frames: list[int]
    boxes: list[list[int]]


def faces_in(events: Sequence[Event], faces: pd.DataFrame) -> Iterator[tuple[Event, pd.DataFrame]]:
    """Each event of a movie with its rows of that movie's `BOXES`."""
    rows, times = faces.groupby("video").indices, faces["time"].to_numpy()
    for event in events:
        own = np.asarray(rows.get(event.video, []), int)
        inside = (times[own] >= (event.start or 0)) & (times[own] < (np.inf if event.end is None else event.end))
        yield event, faces.iloc[own[inside]]


def main_people(
    faces: pd.DataFrame, clusters: pd.Series, size: tuple[int, int], people: int, frames: int
) -> list[View]:
    """Up to `people` views, in the order of their frames. `faces` are the rows of `BOXES` within one clip.

    `clusters` are by trajectory. One person in several shots gets one view.
    """
    height = faces["y_max"] - faces["y_min"]
    prominence = height.groupby(faces["trajectory"]).sum().sort_values(ascending=False, kind="stable")
    views: dict[str, View] = {}
    for trajectory in prominence.index[prominence >= MIN_PROMINENCE * prominence.max()]:
        person = clusters.get(trajectory, trajectory)
        if len(views) < people and person not in views and (view := _view(faces, trajectory, size, frames)):
            views[person] = view
    return sorted(views.values(), key=lambda view: view.frames)


def _view(faces: pd.DataFrame, trajectory: str, size: tuple[int, int], frames: int) -> View | None:
    own = faces[faces["trajectory"] == trajectory].sort_values("frame")
    own = own.assign(middle=(own["x_min"] + own["x_max"]) / 2, height=own["y_max"] - own["y_min"])
    own = own.assign(**dict(_room(own, faces[faces["trajectory"] != trajectory])))
    if (alone := own[(own[["left", "right"]] >= MIN_SIDE).all(axis=1)]).empty:
        return None
    near = alone[(alone["time"] - alone["time"].iloc[len(alone) // 2]).abs() <= SPREAD_SECONDS]
    shown = near.iloc[evenly(len(near), frames)]
    reach = shown[["left", "right"]].assign(up=ABOVE, down=BELOW)[["left", "up", "right", "down"]].to_numpy()
    corners = shown[["middle", "y_min"] * 2].to_numpy() + reach * [-1, -1, 1, 1] * shown[["height"]].to_numpy()
    return View(trajectory, shown["frame"].tolist(), np.rint(boxes.clip(corners, *size)).astype(int).tolist())


def _room(own: pd.DataFrame, others: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """On each side of each of `own`, the face heights up to the next face."""
    pairs = own[["frame", "middle", "height"]].merge(others, on="frame", validate="one_to_many")
    pairs = pairs[pairs["y_max"] - pairs["y_min"] >= NEIGHBOUR_HEIGHT * pairs["height"]]
    on_left = pairs["x_min"] + pairs["x_max"] < 2 * pairs["middle"]
    gaps = (pairs["middle"] - pairs["x_max"]).where(on_left, pairs["x_min"] - pairs["middle"]) / pairs["height"]
    for side, there in (("left", on_left), ("right", ~on_left)):
        yield side, own["frame"].map(gaps[there].groupby(pairs["frame"]).min()).fillna(SIDE).clip(upper=SIDE)
