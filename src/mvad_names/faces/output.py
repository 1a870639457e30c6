"""Trajectories and cuts as rows of the `track` tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.boxes import BODY, FACE, Boxes
from mvad_names.faces.plan import Plan
from mvad_names.faces.trajectory import Trajectory
from mvad_names.tables.table import ShardWriter, Table
from mvad_names.tables.tracks import BOXES, CROPS, SHOTS, TRACK_FRAMES, TRACKS, TRAJECTORIES

HELD_BOXES = 20_000  # rows gathered before a write: a table for every short clip would cost more than its rows


@contextmanager
def writing(root: Path) -> Iterator[Output]:
    with ExitStack() as stack:
        tables = (BOXES, TRAJECTORIES, TRACKS, CROPS, SHOTS)
        output = Output({table.name: stack.enter_context(table.writer(root)) for table in tables})
        yield output
        output.flush()


class Output:
    def __init__(self, writers: dict[str, ShardWriter]) -> None:
        self.counts: Counter[str] = Counter()
        """Rows by table name, and boxes by method."""
        self._writers, self._movie, self._held = writers, "", 0
        self._columns: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))

    def add_video(self, plan: Plan, parts: Iterable[tuple[list[int], list[Trajectory]]]) -> int:
        """`parts` are as `Plan.assemble` yields them. Returns the number of trajectories."""
        if plan.movie != self._movie:
            self.flush()
            self._movie = plan.movie
        starts, count = [0], 0
        for cuts, trajectories in parts:
            starts += cuts
            for trajectory in trajectories:
                shot = int(np.searchsorted(starts, trajectory.first, side="right")) - 1
                self._add_trajectory(plan, f"{plan.movie}/{plan.video}/{count}", shot, trajectory)
                count += 1
        first, last = np.array(starts), np.array([*starts[1:], len(plan.times)]) - 1
        self._add(SHOTS, len(first), video=plan.video, shot=np.arange(len(first)), **_span(plan, first, last))
        return count

    def flush(self) -> None:
        for name, columns in self._columns.items():
            self._writers[name].add(self._movie, pd.DataFrame(columns))
        self._columns.clear()
        self._held = 0

    def _add_trajectory(self, plan: Plan, name: str, shot: int, trajectory: Trajectory) -> None:
        frames = np.arange(trajectory.first, trajectory.last + 1)
        faces = trajectory.boxes_at(frames)
        if plan.given is None:
            faces = boxes.clip(_steady(faces), plan.width, plan.height).round(1)
        methods = np.full(len(frames), "interpolated", object)
        methods[[look.frame - trajectory.first for look in trajectory.looks]] = [x.method for x in trajectory.looks]
        ids = {"video": plan.video, "trajectory": name}
        for part in (slice(start, start + HELD_BOXES) for start in range(0, len(frames), HELD_BOXES)):
            self._add_boxes(plan, name, frames[part], faces[part], methods[part])
        self._add(
            TRAJECTORIES,
            1,
            **ids,
            shot=shot,
            **_span(plan, frames[:1], frames[-1:]),
            **dict(zip(FACE, np.median(faces, axis=0), strict=True)),
            score=np.nanmean([look.score for look in trajectory.looks]),
            sha256=plan.sha256,
        )
        starts = frames[: len(frames) // TRACK_FRAMES * TRACK_FRAMES : TRACK_FRAMES]
        self._add(TRACKS, len(starts), **ids, track=[f"{name}/{start}" for start in starts], first_frame=starts)
        for crop in trajectory.crops:
            self._add(CROPS, 1, **ids, **crop._asdict())

    def _add_boxes(self, plan: Plan, name: str, frames: NDArray[np.int64], faces: Boxes, methods: NDArray[Any]) -> None:
        sides = dict(zip([*FACE, *BODY], np.hstack([faces, _bodies(faces, plan.pixel_aspect)]).T, strict=True))
        ids = {"video": plan.video, "trajectory": name, "frame": frames}
        self._add(BOXES, len(frames), **ids, time=plan.times[frames], **sides, method=methods)
        self.counts.update(methods)
        self._held += len(frames)
        if self._held > HELD_BOXES:
            self.flush()

    def _add(self, table: Table, rows: int, **columns: Any) -> None:
        """A column is a list or an array, or one value for all the rows."""
        self.counts[table.name] += rows
        for name, values in columns.items():
            column = values.tolist() if isinstance(values, np.ndarray) else values
            self._columns[table.name][name] += column if isinstance(column, list) else [column] * rows


def _span(plan: Plan, first: NDArray[np.int64], last: NDArray[np.int64]) -> dict[str, Any]:
    return {"first_frame": first, "last_frame": last, "start": plan.times[first], "end": plan.times[last]}


def _steady(faces: Boxes, reach: int = 4) -> Boxes:
    """O-Net's sizes flicker by a few percent, and body boxes triple that. Centres stay as they were found."""
    sizes = np.pad(boxes.sizes(faces), [(reach, reach), (0, 0)], mode="edge")
    means = np.lib.stride_tricks.sliding_window_view(sizes, 2 * reach + 1, axis=0).mean(axis=-1)
    return boxes.around(boxes.centres(faces), means)


def _bodies(faces: Boxes, pixel_aspect: float) -> Boxes:
    """Square on the screen."""
    stretch = np.array([pixel_aspect, 1, pixel_aspect, 1])
    return boxes.body(faces * stretch) / stretch
