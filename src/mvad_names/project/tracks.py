"""What `track` reads of a project, and the writing of its tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mvad_names.faces.chunked import ChunkedVideo
from mvad_names.faces.rows import BOXES_AT_ONCE, Rows
from mvad_names.tables.source import GIVEN_BOXES
from mvad_names.tables.table import ShardWriter
from mvad_names.tables.tracks import BOXES, CROPS, FRAMES, SHOTS, TRACKS, TRAJECTORIES
from mvad_names.video.chunks import chunks


def read_chunked(root: Path, movie: str, videos: pd.DataFrame) -> dict[str, ChunkedVideo]:
    """By file, those of a movie's `videos` that `frames` could index."""
    index = FRAMES.read(root, movie, ["video", "time", "keyframe"])
    rows_of = index.groupby("video").indices
    times, is_keyframe = index["time"].to_numpy(), index["keyframe"].to_numpy()
    supplied = dict(iter(GIVEN_BOXES.read(root, movie).groupby("video")))
    found = {}
    facts = videos[["video", "file", "sha256", "width", "height", "pixel_aspect", "fps"]].to_numpy().tolist()
    for video, file, sha256, width, height, aspect, fps in facts:
        if (rows := rows_of.get(video)) is not None:
            parts, own = chunks(is_keyframe[rows]), supplied.get(video)
            found[file] = ChunkedVideo(movie, video, file, sha256, width, height, aspect, fps, times[rows], parts, own)
    return found


class TrackWriter:
    """Gathers rows before it writes: a table for every short clip would cost more than its rows."""

    def __init__(self, writers: dict[str, ShardWriter]) -> None:
        self.counts: Counter[str] = Counter()
        """Rows by table name, and boxes by method."""
        self._writers, self._movie, self._held = writers, "", 0
        self._columns: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))

    def add(self, movie: str, pieces: Iterable[Rows]) -> int:
        """Returns the number of trajectories among the rows."""
        before = self.counts[TRAJECTORIES.name]
        for table, length, columns in pieces:
            if movie != self._movie or self._held > BOXES_AT_ONCE:
                self.flush()
            self._movie, self._held = movie, self._held + length
            self.counts[table.name] += length
            self.counts.update(columns.get("method", ()))
            for name, values in columns.items():
                column = values.tolist() if isinstance(values, np.ndarray) else values
                self._columns[table.name][name] += column if isinstance(column, list) else [column] * length
        return self.counts[TRAJECTORIES.name] - before

    def flush(self) -> None:
        for name, columns in self._columns.items():
            self._writers[name].add(self._movie, pd.DataFrame(columns))
        self._columns.clear()
        self._held = 0


@contextmanager
def writing_tracks(root: Path) -> Iterator[TrackWriter]:
    with ExitStack() as stack:
        tables = (BOXES, TRAJECTORIES, TRACKS, CROPS, SHOTS)
        writer = TrackWriter({table.name: stack.enter_context(table.writer(root)) for table in tables})
        yield writer
        writer.flush()
