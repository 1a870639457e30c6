"""A steady view of the pipeline's tables for the review app, as `dvc repro` may delete and rewrite them at any time."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from stat import S_ISREG

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from mvad_names.decisions.people import People
from mvad_names.errors import UserError
from mvad_names.naming.decide import PRIOR
from mvad_names.naming.movies import Movie
from mvad_names.params.naming import AnnotateParams
from mvad_names.project.layout import Project
from mvad_names.project.movies import read_coefficients, read_movies, read_trained_movies
from mvad_names.tables.captions import CAPTIONS, CAST, CLIPS, SPLIT
from mvad_names.tables.faces import CLUSTERS, CUTS, EMBEDDINGS, PORTRAIT_EMBEDDINGS
from mvad_names.tables.naming import PARTS
from mvad_names.tables.review import CAST_DECISIONS, FACE_DECISIONS, MENTION_DECISIONS, PEOPLE, as_found
from mvad_names.tables.source import PORTRAITS, VIDEOS
from mvad_names.tables.tracks import BOXES, CROPS, FRAMES, SAMPLES, TRAJECTORIES

STAGES = "ingest", "frames", "track", "embed", "cluster", "mentions", "split", "annotate", "actions", "train"
DECISIONS = FACE_DECISIONS, MENTION_DECISIONS, CAST_DECISIONS
NEEDED = (
    *(VIDEOS, PORTRAITS, CLIPS, CAPTIONS, CAST, *DECISIONS, FRAMES, TRAJECTORIES, BOXES, CROPS),
    *(EMBEDDINGS, PORTRAIT_EMBEDDINGS, CLUSTERS, CUTS, *map(as_found, PEOPLE), SPLIT),
)
"""With these alone, review can begin while the later stages still run."""

_Stamps = dict[Path, tuple[int, int]]


class Snapshot:
    """The tables of one moment, below `root`. Hard links keep them at no cost, for as long as this object lives."""

    def __init__(self, project: Project, stamps: _Stamps, scratch: Path) -> None:
        self._folder = tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True)
        self.root, self.stamps, self.finished = Path(self._folder.name), stamps, _finished(project)
        self.reviewers = Project(project.root).params(AnnotateParams).reviewers  # read anew, as it may have changed
        for name in stamps:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(project.data / name, self.root / name)
            except OSError:  # a file system without links
                shutil.copyfile(project.data / name, self.root / name)
            pq.read_metadata(self.root / name)  # fails on a shard that is still being written
        self._trained = self.finished >= {"annotate", "actions", "train"}

    @cached_property
    def videos(self) -> pd.DataFrame:
        return VIDEOS.read(self.root)

    @cached_property
    def movies(self) -> list[str]:
        return sorted({*self.videos["movie"].unique(), *CLIPS.read(self.root, columns=["movie"])["movie"].unique()})

    @cached_property
    def ingested(self) -> set[str]:
        """The decisions that the last run began with."""
        columns = (table.read(self.root, columns=["decision"])["decision"] for table in DECISIONS)
        return {decision for column in columns for decision in column.unique().tolist()}

    @cached_property
    def coefficients(self) -> pd.Series:
        return read_coefficients(self.root) if self._trained else PRIOR

    def found(self, movie: str) -> People:
        """The movie's people before any review."""
        return People(*(as_found(table).read(self.root, movie) for table in PEOPLE))

    def read_movie(self, movie: str, people: People, parts: pd.DataFrame) -> Movie:
        """As the stages would read it, had the last run left these people and these `PARTS`."""
        for table, rows in zip((*PEOPLE, PARTS), (*people, parts), strict=True):
            table.write(self.root, rows)  # takes the place of the link, and leaves the project's file alone
        return next(read_trained_movies(self.root, movie) if self._trained else read_movies(self.root, only=movie))


class Snapshots:
    """Hands out the last snapshot that was whole. `scratch` is this process's own folder in the project's cache."""

    def __init__(self, project: Project) -> None:
        self._project, cache = project, project.cache / "review"
        self._latest: Snapshot | None = None
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"):
            for folder in cache.glob("server-*"):
                with suppress(Timeout), FileLock(folder / "lock", timeout=0):  # free, if its server was killed
                    shutil.rmtree(folder, ignore_errors=True)
            self.scratch = Path(tempfile.mkdtemp(dir=cache, prefix="server-"))
            self._lock = FileLock(self.scratch / "lock", thread_local=False)
            self._lock.acquire()

    def latest(self) -> Snapshot:
        try:
            stamps = self._stamps()
            if not self._latest or stamps != self._latest.stamps:
                snapshot = Snapshot(self._project, stamps, self.scratch)
                if not self._latest or stamps == self._stamps():
                    self._latest = snapshot
        except FileNotFoundError, pa.ArrowInvalid:
            if not self._latest:
                raise UserError("There is nothing to review yet. Run `dvc repro`, or wait for it to end.") from None
        except OSError:  # on a full disk, the snapshot at hand still serves
            if not self._latest:
                raise
        assert self._latest
        return self._latest

    def close(self) -> None:
        self._lock.release()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _stamps(self) -> _Stamps:
        """Raises `FileNotFoundError` while a needed table is missing, or a stage is being run again."""
        data, unused = self._project.data, SAMPLES.path(self._project.data)  # large, where it has to be copied
        files = [file for stage in STAGES for file in (data / stage).rglob("[!.]*.parquet") if file.parent != unused]
        statuses = {file.relative_to(data): file.stat() for file in files}
        stamps = {file: (one.st_size, one.st_mtime_ns) for file, one in statuses.items() if S_ISREG(one.st_mode)}
        tables = {*stamps, *(file.parent for file in stamps)}
        missing = [table.name for table in NEEDED if table.path(Path()) not in tables]
        if not missing and self._latest:
            missing = sorted(self._latest.finished - _finished(self._project))
        if missing:
            raise FileNotFoundError(missing)
        return stamps


def _finished(project: Project) -> set[str]:
    """The stages whose folder is whole: DVC deletes their metrics first, and they write them last."""
    measured = (stage for stage in STAGES if (project.root / "metrics" / f"{stage}.json").exists())
    return {stage for stage in measured if (project.data / stage).exists()}  # a clone has the metrics alone
