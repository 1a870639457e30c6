"""The folder of decisions: files of JSON lines that only ever grow, each written by one process.

No two writers share a file, so Git has nothing to merge and no lock is needed. File names mean nothing. The text is
UTF-8, and CRLF and a BOM are accepted.
"""

import codecs
import os
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from mvad_names.decisions.records import FORMAT, Decision
from mvad_names.errors import UserError


class _File(NamedTuple):
    stamp: tuple[int, int, int]
    decisions: list[Decision]


class Log:
    """Reads everyone's decisions in `folder`, and adds to them. One thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[Path, _File] = {}
        self._own: dict[str, tuple[Path, tuple[int, int, int]]] = {}

    def read(self) -> list[Decision]:
        """The decisions in force, oldest first."""
        return in_force(self.history())

    def history(self) -> list[Decision]:
        """Every line once, oldest first. Only files that changed since the last call are parsed."""
        files = {}
        for path in sorted(self.folder.rglob("[!.]*.jsonl")):
            with suppress(FileNotFoundError):  # Git may take a file away at any time
                stamp, known = _stamp(path), self._files.get(path)
                files[path] = known if known and known.stamp == stamp else _File(stamp, _parse(path))
        self._files = files
        by_id = {decision.id: decision for file in files.values() for decision in file.decisions}
        return sorted(by_id.values(), key=lambda decision: (decision.at, decision.id))

    def draft(self, reviewer: str, movie: str, **said: Any) -> Decision:
        """A `Decision` with these fields, which is not saved."""
        # A decision comes after all that its maker could see, even if another machine's clock ran ahead.
        seen = (decision.at + timedelta(milliseconds=1) for decision in self.history()[-1:])
        return Decision(
            format=FORMAT,
            id=uuid.uuid4().hex[:16],
            at=max([datetime.now(UTC), *seen]),
            reviewer=reviewer,
            movie=movie,
            **said,
        )

    def append(self, reviewer: str, movie: str, **said: Any) -> Decision:
        """Save a `draft`. It is on the disk when this returns; after an `OSError` it is not."""
        decision = self.draft(reviewer, movie, **said)
        path = self._file_for(decision)
        _append_line(path, decision.model_dump_json(exclude_defaults=True).encode() + b"\n")
        earlier = self._files[path].decisions if path in self._files else []
        self._files[path] = _File(_stamp(path), [*earlier, decision])
        self._own[decision.reviewer] = path, self._files[path].stamp
        return decision

    def _file_for(self, decision: Decision) -> Path:
        """Our own file while it is as we left it. After a failed write or a change of branch, a new one."""
        if own := self._own.pop(decision.reviewer, None):
            path, stamp = own
            if path in self._files and self._files[path].stamp == stamp:
                return path
        slug = re.sub(r"[^a-z0-9]+", "-", decision.reviewer.lower())[:30].strip("-") or "reviewer"
        return self.folder / f"{decision.at:%Y-%m-%d}-{slug}-{decision.id}.jsonl"


def in_force(history: list[Decision]) -> list[Decision]:
    """The decisions that nobody undid. To undo an undo is to redo."""
    undone = set()
    for decision in reversed(history):
        if decision.undoes and decision.id not in undone:
            undone.add(decision.undoes)
    return [decision for decision in history if not decision.undoes and decision.id not in undone]


def next_redo(history: Iterable[Decision]) -> Decision | None:
    """Of one reviewer's lines, the last undo that was neither redone nor followed by a new decision."""
    undos: dict[str, Decision] = {}
    for decision in history:
        if not decision.undoes:
            undos.clear()
        elif not undos.pop(decision.undoes, None):
            undos[decision.id] = decision
    return next(reversed(undos.values()), None)


def _stamp(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _parse(path: Path) -> list[Decision]:
    lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n")
    decisions = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            decisions.append(Decision.model_validate_json(line))
        except ValidationError as error:
            # A last line without its end is being written, or was cut short and never shown as saved.
            if number < len(lines) or error.errors()[0]["type"] != "json_invalid":
                raise UserError(f"{path}, line {number}: {_explain(error)}") from None
    return decisions


def _explain(error: ValidationError) -> str:
    for fault in error.errors():
        if fault["loc"] == ("format",) and isinstance(fault["input"], int) and fault["input"] > FORMAT:
            return f"this decision is in format {fault['input']}, and this version reads {FORMAT}; upgrade mvad-names."
    fault = error.errors()[0]
    cause = " ".join([*map(str, fault["loc"]), fault["msg"]])
    return f"not a decision ({cause}); mend the line, or restore the file from Git."


def _append_line(path: Path, line: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        try:
            while line:
                line = line[file.write(line) :]
            os.fsync(file.fileno())
        except OSError:
            with suppress(OSError):
                file.truncate(size) if size else path.unlink()
            raise
    if not size and os.name == "posix":  # a new file is lost in a power cut unless its folder is flushed too
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
