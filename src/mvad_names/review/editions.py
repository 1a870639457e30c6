"""A steady view of the pipeline's tables, which `dvc repro` may delete and rewrite at any moment."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from mvad_names.errors import UserError
from mvad_names.tables.captions import CAPTIONS, CHARACTERS, CLIPS, MENTIONS, NAMED_PORTRAITS, SPLIT
from mvad_names.tables.faces import CLUSTERS, CUTS, EMBEDDINGS, PORTRAIT_EMBEDDINGS
from mvad_names.tables.review import FACE_DECISIONS, MENTION_DECISIONS
from mvad_names.tables.source import PORTRAITS, VIDEOS
from mvad_names.tables.tracks import BOXES, CROPS, FRAMES, PACKETS, TRAJECTORIES

TABLES = (
    *(VIDEOS, PORTRAITS, CLIPS, CAPTIONS, FACE_DECISIONS, MENTION_DECISIONS, FRAMES, TRAJECTORIES, BOXES, CROPS),
    *(EMBEDDINGS, PORTRAIT_EMBEDDINGS, CLUSTERS, CUTS, MENTIONS, CHARACTERS, NAMED_PORTRAITS, SPLIT),
)

_Stamps = dict[Path, tuple[int, int]]


class Edition:
    """The tables of one moment, below `root`. Hard links keep them at no cost, for as long as this object lives."""

    def __init__(self, data: Path, stamps: _Stamps, scratch: Path) -> None:
        self._folder = tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True)
        self.root, self.stamps = Path(self._folder.name), stamps
        for name in stamps:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(data / name, self.root / name)
            except OSError:  # a file system without links
                shutil.copyfile(data / name, self.root / name)
            pq.read_metadata(self.root / name)  # fails on a shard that is still being written

    @cached_property
    def videos(self) -> pd.DataFrame:
        return VIDEOS.read(self.root)

    @cached_property
    def movies(self) -> list[str]:
        return sorted(self.videos["movie"].unique())

    @cached_property
    def applied(self) -> set[str]:
        """The decisions that the last run read."""
        tables = FACE_DECISIONS, MENTION_DECISIONS
        return {name for table in tables for name in table.read(self.root, columns=["decision"])["decision"].unique()}


class Editions:
    """Hands out the last edition that was whole. `scratch` is this process's own folder below `cache`."""

    def __init__(self, data: Path, cache: Path) -> None:
        self._data = data
        self._latest: Edition | None = None
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"):
            for folder in cache.glob("server-*"):
                with suppress(Timeout), FileLock(folder / "lock", timeout=0):  # free, if its server was killed
                    shutil.rmtree(folder, ignore_errors=True)
            self.scratch = Path(tempfile.mkdtemp(dir=cache, prefix="server-"))
            self._lock = FileLock(self.scratch / "lock", thread_local=False)
            self._lock.acquire()

    def latest(self) -> Edition:
        try:
            stamps = self._stamps()
            if not self._latest or stamps != self._latest.stamps:
                edition = Edition(self._data, stamps, self.scratch)
                if not self._latest or stamps == self._stamps():
                    self._latest = edition
        except FileNotFoundError, pa.ArrowInvalid:
            if not self._latest:
                raise UserError("There are no faces to review yet. Run `dvc repro`, or wait for it to end.") from None
        except OSError:  # on a full disk, the edition at hand still serves
            if not self._latest:
                raise
        assert self._latest
        return self._latest

    def close(self) -> None:
        self._lock.release()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _stamps(self) -> _Stamps:
        files = sorted(PACKETS.path(self._data).glob("[!.]*.parquet"))  # optional: they only make clips start sooner
        for table in TABLES:
            path = table.path(self._data)
            # Where a folder has no shard yet, asking for the empty table's raises the right error.
            files += (sorted(path.glob("[!.]*.parquet")) or [path / "empty.parquet"]) if table.sharded else [path]
        statuses = {file.relative_to(self._data): file.stat() for file in files}
        return {name: (status.st_size, status.st_mtime_ns) for name, status in statuses.items()}
