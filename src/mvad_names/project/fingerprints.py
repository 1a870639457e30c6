"""Small files that change when something that DVC cannot watch does: library code, or a weights file."""

from collections.abc import Iterable
from pathlib import Path

from mvad_names.code import fingerprint
from mvad_names.errors import UserError
from mvad_names.files import digest, read_memo, sha256, stamp_of, write_json
from mvad_names.params.section import Section
from mvad_names.project.git import keep_out_of_git
from mvad_names.project.layout import Project


def write_fingerprints(project: Project, scripts: Iterable[Path], folder: Path) -> None:
    """Write `folder/<stage>.json` for each script; `stages/paper/table.py` is the stage `paper/table`."""
    for script in scripts:
        stage = script.relative_to(project.root / "stages").with_suffix("").as_posix()
        token = project.retry_token(stage)
        retry = {"retry": token.read_text().strip('"\n')} if token.exists() else {}
        write_json(folder / f"{stage}.json", {"code": fingerprint(script), **retry})


def require_weights(project: Project, section: Section) -> None:
    if (path := project.weights(section)) and not path.is_file():
        raise UserError(f"params.yaml: `{section.key}` names {section.weights_file()!r}, but there is no file {path}.")


def weights_hash(project: Project, section: Section) -> str | None:
    """The hash of the weights file that `section` names; None if it names none, or if the file is missing.

    One inside the project is kept out of Git, whatever its name.
    A missing file is for the stage that needs it to report: `mentions` and `split` run without any.
    """
    path = project.weights(section)
    if path is None or not path.is_file():
        return None
    keep_out_of_git(project.home, path)
    memo = project.cache / "hashes" / digest(str(path))
    stamp = stamp_of(path)
    if (known := read_memo(memo)).get("stamp") != stamp:
        write_json(memo, known := {"stamp": stamp, "sha256": sha256(path)})
    return str(known["sha256"])
