"""What a script in `stages/` is given, and what is written for it."""

import inspect
import json
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from mvad_names.cache import Cache, Result
from mvad_names.errors import UserError, one_line_errors
from mvad_names.files import write_json
from mvad_names.parallel import Job, ParallelMap
from mvad_names.params.section import Section, read_document
from mvad_names.project.layout import Project
from mvad_names.tables.source import skipped

SKIPS_SHOWN = 10


class Stage:
    """`name` is the script's path below `stages/`, less `.py`."""

    def __init__(self, project: Project, name: str) -> None:
        self.project, self.name = project, name
        self.data, self.out = project.data, project.data / name
        self._cache = Cache(project.cache / "jobs" / name)
        self._map = ParallelMap(self._cache, name)
        self._skipped: list[pd.DataFrame] = []
        self._mapped = False
        self._metrics: dict[str, Any] = {}
        self._notes: list[str] = []

    @property
    def source(self) -> Path:
        """Where the videos are. No stage declares it: `ingest` watches their content, so they may move."""
        return self.project.source

    def params[S: Section](self, section: type[S]) -> S:
        own = self.project.root / "pipelines" / self.name.rpartition("/")[0] / "params.yaml"
        return section.of(read_document(own)) if own.exists() else self.project.params(section)

    def weights(self, section: Section) -> Path | None:
        return self.project.weights(section)

    def metrics(self, **values: Any) -> None:
        """Numbers, or nested dicts of them. NumPy's are fine, and NaN becomes null."""
        self._metrics |= json.loads(pd.Series(values, dtype=object).to_json(double_precision=4))

    def note(self, text: str) -> None:
        """Say what was left out and why, on the console and in the report."""
        print(text, file=sys.stderr)
        self._notes.append(text)

    def skip(self, rows: pd.DataFrame) -> None:
        """Report files that could not be used, as rows of `tables.source.skipped`."""
        self._skipped.append(rows)

    def map(
        self, function: Callable[..., Result], jobs: Iterable[Job], *, optional: bool = False, gpu: bool = False
    ) -> Iterator[tuple[Job, Result]]:
        """The parallel map. The stage fails if most files do, unless they are `optional`."""
        jobs, self._mapped = list(jobs), True
        results = self._map(function, jobs, gpu)
        files = {(job.movie, job.file) for job in jobs}
        failed = sorted(files & self._map.failures.keys())
        if not optional:
            refuse_if_mostly_unusable(
                [(file, self._map.failures[movie, file].cause) for movie, file in failed], len(files)
            )
        return results

    def finish(self, has_folder: bool) -> None:
        if self._mapped or self._skipped:
            self._report_skipped()
            self._cache.prune()
        # DVC fails on a missing output, and warns of an empty one.
        if self._notes or (has_folder and not self.out.exists()):
            write_json(self.out / "notes.json", self._notes)
        write_json(self.project.root / "metrics" / f"{self.name}.json", self._metrics)

    def _report_skipped(self) -> None:
        table = skipped(self.name)
        rows = [(*file, failure.cause, failure.retry) for file, failure in self._map.failures.items()]
        rows += [row for part in self._skipped if len(part) for row in part[list(table.columns)].to_numpy().tolist()]
        found = pd.DataFrame(rows, columns=list(table.columns)).drop_duplicates().sort_values(["file", "cause"])
        table.write(self.data, found)
        self.metrics(skipped=len(found))
        for row in found.head(SKIPS_SHOWN).itertuples():
            print(f"Skipped {row.file}: {row.cause}", file=sys.stderr)
        if len(found) > SKIPS_SHOWN:
            print(f"Skipped {len(found) - SKIPS_SHOWN} more; see data/{table.name}.parquet.", file=sys.stderr)
        if found["retry"].any():
            write_json(self.project.retry_token(self.name), uuid.uuid4().hex)


def refuse_if_mostly_unusable(failures: list[tuple[str, str]], files: int) -> None:
    """`failures` are files with their causes."""
    if 2 * len(failures) > files:
        examples = "; ".join(f"{file}: {cause}" for file, cause in failures[:3])
        raise UserError(f"{len(failures)} of {files} files are unusable ({examples}). Mend or remove them.")


def run(main: Callable[[Stage], None], *, has_folder: bool = True) -> None:
    """`has_folder`: whether `stage.out` is an output in `dvc.yaml`."""
    script = Path(inspect.getfile(main)).resolve()
    stages = next(folder for folder in script.parents if folder.name == "stages")
    with one_line_errors():
        stage = Stage(Project(stages.parent), script.relative_to(stages).with_suffix("").as_posix())
        main(stage)
        stage.finish(has_folder)
