"""Making a project from the files that the package ships, and refreshing it after an upgrade."""

import shutil
from importlib.metadata import version
from pathlib import Path

from mvad_names.code import PACKAGE
from mvad_names.errors import UserError
from mvad_names.files import digest, read_memo, replacing, write_json
from mvad_names.params.edit import add_new_params, set_param
from mvad_names.params.section import read_document
from mvad_names.project.git import commit, ignore, keep_out_of_git
from mvad_names.project.layout import Project

TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
"""In a wheel, a copy of the checkout's files; in a checkout, the checkout."""
PIN = "mvad-names.json"
DVC_SETTINGS = (".dvc/config", ".dvc/.gitignore")
CODE = ("dvc.yaml", "stages/**/*.py", "pipelines/*/dvc.yaml")
PARAMS = ("params.yaml", "pipelines/*/params.yaml")


def create(root: Path, source: Path | None) -> None:
    """`source` is a folder of movie folders, one movie's folder or one film; None is the demo."""
    if source and not source.exists():
        raise UserError(f"There is no {source}. Give a film, a movie's folder or a folder of such folders.")
    if source and root.is_relative_to(source):
        raise UserError("The source is only ever read, so the project cannot be inside it. Choose another folder.")
    if not shutil.which("git"):
        raise UserError("Git is not installed, and a project is a Git repository.")
    needed = ["dvc.yaml", "params.yaml", "stages", "pipelines", ".dvc"]
    if taken := [name for name in needed if (root / name).exists()]:
        raise UserError(f"{root} holds {taken[0]} already. Choose another folder, or run `mvad-names upgrade` there.")
    (root / ".dvc").mkdir(parents=True)
    for name in DVC_SETTINGS:
        shutil.copyfile(TEMPLATE / name, root / name)
    refresh(root)
    if source:
        _set_source(root, source)
    commit(
        root,
        [*DVC_SETTINGS, ".gitignore", PIN, *_shipped(CODE + PARAMS), *_further_metrics()],
        "Start an mvad-names project",
    )


def refresh(root: Path) -> list[str]:
    """Bring in this version's stages and new parameters, and return what changed. Data and values stay."""
    if root == TEMPLATE:
        raise UserError("This is the package's own checkout; Git keeps it up to date.")
    pinned: dict[str, str] = read_memo(root / PIN).get("files", {})
    shipped = {name: _hash(TEMPLATE / name) for name in _shipped(CODE)}
    changes = []
    for name in sorted(pinned.keys() | shipped.keys()):
        path = root / name
        present = _hash(path) if path.exists() else None
        if present == shipped.get(name) or (present and pinned.get(name) == shipped.get(name)):
            continue
        if present not in (None, pinned.get(name)):
            kept = path.rename(path.with_name(f"{path.name}.{present[:6]}.orig"))
            changes.append(f"kept your edited {name} as {kept.name}")
        if name in shipped:
            with replacing(path) as scratch:
                shutil.copyfile(TEMPLATE / name, scratch)
        else:
            path.unlink(missing_ok=True)
        changes.append(f"{'updated' if name in shipped else 'removed'} {name}")
    for name in _shipped(PARAMS):
        changes += [f"added {key} to {name}" for key in add_new_params(TEMPLATE / name, root / name)]
    for name in _further_metrics():
        if not (root / name).exists():
            write_json(root / name, {})
    ignore(root, (TEMPLATE / ".gitignore").read_text().splitlines())
    write_json(root / PIN, {"version": version("mvad-names"), "files": shipped})
    return changes


def check_pin(project: Project) -> None:
    pinned = read_memo(project.root / PIN).get("version")
    if pinned and pinned != (installed := version("mvad-names")):
        raise UserError(
            f"This project is pinned to mvad-names {pinned}, but {installed} is installed. "
            f"Run `mvad-names upgrade`, or install {pinned}."
        )


def keep_source_out_of_git(project: Project) -> None:
    source = project.named_source if project.source == project.home else project.source
    if not source.is_relative_to(project.home / "data"):
        keep_out_of_git(project.home, source)


def _set_source(root: Path, source: Path) -> None:
    """Without the user's name where it can be: `params.yaml` goes wherever the project's Git history does."""
    if source.is_relative_to(root):
        source = source.relative_to(root)
    elif source.is_relative_to(home := Path.home().resolve()) and home.name:
        source = "~" / source.relative_to(home)
    set_param(root / "params.yaml", "source", source.as_posix())
    keep_source_out_of_git(Project(root))


def _shipped(patterns: tuple[str, ...]) -> list[str]:
    return sorted(path.relative_to(TEMPLATE).as_posix() for pattern in patterns for path in TEMPLATE.glob(pattern))


def _further_metrics() -> list[str]:
    """The metrics files of the pipelines run on request. They start empty, as `dvc metrics` warns of missing ones."""
    pipelines = [read_document(TEMPLATE / name) for name in _shipped(("pipelines/*/dvc.yaml",))]
    stages = [stage for pipeline in pipelines for stage in pipeline["stages"].values()]
    return [name for stage in stages for entry in stage.get("metrics", []) for name in entry]


def _hash(path: Path) -> str:
    return digest(path.read_text(encoding="utf-8"))[:16]
