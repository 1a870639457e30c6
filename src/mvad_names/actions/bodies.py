"""Which tracks are described, and where boxes that hold no person lie."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.tables.tracks import TRACK_FRAMES

CONTEXT_SECONDS = 1.6  # on each side of a track: 16 frames show only a slice of most actions
TRACKS_A_BACKGROUND = 6
_PLACES_TRIED = 16


class Body(NamedTuple):
    """A run of body boxes, one a frame, and the first frames of the tracks in it that are to be described."""

    first_frame: int
    boxes: NDArray[np.float32]
    tracks: tuple[int, ...]

    @property
    def stop(self) -> int:
        return self.first_frame + len(self.boxes)

    def context(self, track: int, fps: float) -> range:
        """The frames of a track and around it, as far as the boxes go."""
        reach = round(CONTEXT_SECONDS * fps)
        return range(max(track - reach, self.first_frame), min(track + TRACK_FRAMES + reach, self.stop))

    def box(self, frame: int) -> NDArray[np.float32]:
        return self.boxes[frame - self.first_frame]

    def around(self, tracks: Sequence[int], fps: float) -> Body:
        """Just the boxes that `tracks`, in rising order, need."""
        start, stop = self.context(tracks[0], fps).start, self.context(tracks[-1], fps).stop
        return Body(start, self.boxes[start - self.first_frame : stop - self.first_frame], tuple(tracks))


def choose_tracks(tracks: pd.DataFrame, fps: pd.Series[float], every: float) -> pd.DataFrame:
    """Of each trajectory's `tracks`, one for `every` seconds and at least one, evenly spread. `fps` is by video."""
    tracks = tracks.sort_values("first_frame", kind="stable")
    starts = tracks.groupby("trajectory")["first_frame"]
    rank, count = starts.cumcount(), starts.transform("size")
    seconds = (starts.transform("max") - starts.transform("min") + TRACK_FRAMES) / tracks["video"].map(fps).astype(
        float
    )
    wanted = np.ceil(seconds / every).clip(upper=count)
    # A track is taken if it holds the middle of one of `wanted` equal parts of the trajectory.
    return tracks[np.ceil((rank + 1) * wanted / count - 0.5) > np.ceil(rank * wanted / count - 0.5)]


def backgrounds(
    described: Sequence[Body], everyone: Sequence[Body], size: tuple[int, int], fps: float, random: np.random.Generator
) -> Iterator[Body]:
    """Still boxes, each at the time of a `described` track, that stay clear of `everyone` whose face is known."""
    candidates = [(body, track) for body in described for track in body.tracks]
    start, stop = min(body.first_frame for body in described), max(body.stop for body in described)
    everyone = [body for body in everyone if body.first_frame < stop and body.stop > start]  # a film has thousands
    wanted = int(len(candidates) / TRACKS_A_BACKGROUND + random.random())
    for number in random.permutation(len(candidates)):
        if not wanted:
            return
        body, track = candidates[number]
        frames = body.context(track, fps)
        side = min(float(boxes.sizes(body.box(track)).max()), *size)
        if (box := _free_box(_occupied(everyone, frames, size[1]), side, size, random)) is not None:
            wanted -= 1
            yield Body(frames.start, np.tile(box, (len(frames), 1)).astype(np.float32), (track,))


def _occupied(everyone: Sequence[Body], frames: range, height: int) -> boxes.Boxes:
    """The room that each person takes during `frames`. Below a body box there are legs."""
    rooms = []
    for body in everyone:
        start, stop = (max(frame - body.first_frame, 0) for frame in (frames.start, frames.stop))
        if len(seen := body.boxes[start:stop]):
            rooms.append([*seen[:, :2].min(axis=0), seen[:, 2].max(), height])
    return np.array(rooms, float).reshape(-1, 4)


def _free_box(
    occupied: boxes.Boxes, side: float, size: tuple[int, int], random: np.random.Generator
) -> boxes.Boxes | None:
    """A square of `side`, or a smaller one where people fill the frame."""
    for shrunk in (side, side / 2, side / 4):
        corners = random.random((_PLACES_TRIED, 2)) * np.subtract(size, shrunk)
        tried = np.hstack([corners, corners + shrunk])
        if len(free := tried[~boxes.overlap(tried[:, None], occupied).any(axis=1)]):
            return free[0]
    return None
