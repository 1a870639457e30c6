"""Trajectories and cuts as rows of the `track` tables."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.boxes import BODY, FACE, Boxes
from mvad_names.faces.chunked import ChunkedVideo
from mvad_names.faces.trajectory import Trajectory
from mvad_names.tables.table import Table
from mvad_names.tables.tracks import BOXES, CROPS, SHOTS, TRACK_FRAMES, TRACKS, TRAJECTORIES

BOXES_AT_ONCE = 20_000  # rows; memory stays flat even where one face is followed for hours
STEADY_REACH = 4  # frames to either side over which a box's size is averaged


class Rows(NamedTuple):
    """A column is a list or an array, or one value for all the rows. A DataFrame for each would cost too much."""

    table: Table
    length: int
    columns: dict[str, Any]


def video_rows(video: ChunkedVideo, parts: Iterable[tuple[list[int], list[Trajectory]]]) -> Iterator[Rows]:
    """`parts` are as `ChunkedVideo.assemble` yields them."""
    starts, count = [0], 0
    for cuts, trajectories in parts:
        starts += cuts
        for trajectory in trajectories:
            shot = int(np.searchsorted(starts, trajectory.first, side="right")) - 1
            yield from _trajectory_rows(video, f"{video.movie}/{video.video}/{count}", shot, trajectory)
            count += 1
    first, last = np.array(starts), np.array([*starts[1:], len(video.times)]) - 1
    yield Rows(SHOTS, len(first), {"video": video.video, "shot": np.arange(len(first)), **_span(video, first, last)})


def _trajectory_rows(video: ChunkedVideo, name: str, shot: int, trajectory: Trajectory) -> Iterator[Rows]:
    frames = np.arange(trajectory.first, trajectory.last + 1)
    faces = trajectory.boxes_at(frames)
    if video.supplied is None:
        faces = boxes.clip(_steady(faces), video.width, video.height).round(1)
    methods = np.full(len(frames), "interpolated", object)
    methods[[look.frame - trajectory.first for look in trajectory.looks]] = [x.method for x in trajectory.looks]
    ids = {"video": video.video, "trajectory": name}
    for part in (slice(start, start + BOXES_AT_ONCE) for start in range(0, len(frames), BOXES_AT_ONCE)):
        corners = np.hstack([faces[part], _bodies(faces[part], video.pixel_aspect)])
        sides = dict(zip([*FACE, *BODY], corners.T, strict=True))
        when = {"frame": frames[part], "time": video.times[frames[part]]}
        yield Rows(BOXES, len(corners), {**ids, **when, **sides, "method": methods[part]})
    summary = {
        "shot": shot,
        **_span(video, frames[:1], frames[-1:]),
        **dict(zip(FACE, np.median(faces, axis=0), strict=True)),
        "score": np.nanmean([look.score for look in trajectory.looks]),
        "sha256": video.sha256,
    }
    yield Rows(TRAJECTORIES, 1, ids | summary)
    starts = frames[: len(frames) // TRACK_FRAMES * TRACK_FRAMES : TRACK_FRAMES]
    yield Rows(TRACKS, len(starts), {**ids, "track": [f"{name}/{start}" for start in starts], "first_frame": starts})
    for crop in trajectory.crops:
        yield Rows(CROPS, 1, ids | {field: [value] for field, value in crop._asdict().items()})


def _span(video: ChunkedVideo, first: NDArray[np.int64], last: NDArray[np.int64]) -> dict[str, Any]:
    return {"first_frame": first, "last_frame": last, "start": video.times[first], "end": video.times[last]}


def _steady(faces: Boxes) -> Boxes:
    """O-Net's sizes flicker by a few percent, and body boxes triple that. Centres stay as they were found."""
    sizes = np.pad(boxes.sizes(faces), [(STEADY_REACH, STEADY_REACH), (0, 0)], mode="edge")
    means = np.lib.stride_tricks.sliding_window_view(sizes, 2 * STEADY_REACH + 1, axis=0).mean(axis=-1)
    return boxes.around(boxes.centres(faces), means)


def _bodies(faces: Boxes, pixel_aspect: float) -> Boxes:
    """Square on the screen."""
    stretch = np.array([pixel_aspect, 1, pixel_aspect, 1])
    return boxes.body(faces * stretch) / stretch
