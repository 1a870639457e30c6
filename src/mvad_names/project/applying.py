"""`dvc repro` in the background, for the review app, and whether the last one ran to its end."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

from mvad_names.errors import UserError
from mvad_names.params.section import read_document
from mvad_names.project.layout import Project
lazy from mvad_names.project.repro import repro

APPLYING = "mentions", "annotate", "name", "release"
"""The stages that carry a decision from `ingest` to the labels, the captions and the release."""


class Runner:
    """One run at a time."""

    def __init__(self, project: Project) -> None:
        self._project, self._thread = project, ThreadPoolExecutor(1)
        self._run: Future[None] | None = None
        self._progress: dict[str, Any] = {}

    def start(self) -> None:
        if not self._run or self._run.done():
            self._progress = {}
            self._run = self._thread.submit(repro, self._project, self._watch)

    def status(self) -> dict[str, Any]:
        """`state` is `idle`, `running`, `done` or `failed`. `files` are the named captions, once they are written."""
        if self._run and not self._run.done():
            written = self._progress.get("stage") == APPLYING[-1]
            return {"state": "running", **self._progress, "files": list(self.named_files()) if written else []}
        if self._run and (error := self._run.exception()):
            return {"state": "failed", "cause": str(error), "files": []}
        return {"state": "done" if self._run else "idle", "files": list(self.named_files())}

    def named_files(self) -> dict[str, Path]:
        folder = self._project.data / "name" / "files"
        return {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*")) if file.is_file()}

    def close(self) -> None:
        """Waits for the run, which the terminal's Ctrl-C has stopped too."""
        self._thread.shutdown()

    def _watch(self, stage: str, done: float) -> None:
        self._progress = {"stage": stage, "done": done}


def is_unfinished(project: Project) -> bool:
    """Whether the last run stopped between `ingest` and the release, as `dvc.lock` tells."""
    lock = project.root / "dvc.lock"
    try:
        return _lags(lock, lock.stat().st_mtime_ns)
    except FileNotFoundError:
        return False
    except UserError:  # DVC is writing it
        return True


@lru_cache(1)
def _lags(lock: Path, _version: int) -> bool:
    stages = read_document(lock).get("stages", {})
    written = {out["path"]: out.get("md5") for stage in stages.values() for out in stage.get("outs", ())}
    read = [dep for name in APPLYING for dep in stages.get(name, {}).get("deps", ()) if dep["path"] in written]
    return not stages.keys() >= set(APPLYING) or any(dep.get("md5") != written[dep["path"]] for dep in read)
