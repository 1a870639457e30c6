"""Making a project from the files that the package ships, and refreshing it after an upgrade."""

import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

from mvad_names.code import PACKAGE
from mvad_names.errors import UserError
from mvad_names.files import digest, read_memo, replacing, write_json
from mvad_names.params.edit import add_new_params, set_param
from mvad_names.params.section import read_document
from mvad_names.project.layout import Project
from mvad_names.source.scan import is_one_movie

TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
"""In a wheel, a copy of the checkout's files; in a checkout, the checkout."""
PIN = "mvad-names.json"
LINKED_MOVIES = "movies"
DVC_SETTINGS = (".dvc/config", ".dvc/.gitignore")
CODE = ("dvc.yaml", "stages/**/*.py", "pipelines/*/dvc.yaml")
PARAMS = ("params.yaml", "pipelines/*/params.yaml")


def create(root: Path, source: Path | None) -> Path | None:
    """A `source` that is one movie's folder gets a link in the project's own source. Returns that link."""
    if source and not source.is_dir():
        raise UserError(f"{source} is not a folder. Give --source a folder of movie folders.")
    if source and root.is_relative_to(source):
        raise UserError("The source is only ever read, so the project cannot be inside it. Choose another folder.")
    if not shutil.which("git"):
        raise UserError("Git is not installed, and a project is a Git repository.")
    link = root / LINKED_MOVIES / source.name if source and is_one_movie(source) else None
    needed = ["dvc.yaml", "params.yaml", "stages", "pipelines", ".dvc"]
    if taken := [name for name in needed if (root / name).exists()]:
        raise UserError(f"{root} holds {taken[0]} already. Choose another folder, or run `mvad-names upgrade` there.")
    if link and link.parent.exists():
        raise UserError(
            f"{source} is one movie, and {link.parent} exists already. "
            f"Put the movie's videos in a folder of their own in there, and give --source {link.parent}."
        )
    (root / ".dvc").mkdir(parents=True)
    for name in DVC_SETTINGS:
        shutil.copyfile(TEMPLATE / name, root / name)
    refresh(root)
    if source:
        _set_source(root, source)  # for a linked movie too, which Git must ignore if it lies in the project
        if link:
            link.parent.mkdir()
            link.symlink_to(source, target_is_directory=True)
            _set_source(root, link.parent)
    _commit(root, [*DVC_SETTINGS, ".gitignore", PIN, *_shipped(CODE + PARAMS), *_further_metrics()])
    return link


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
    _ignore(root, (TEMPLATE / ".gitignore").read_text().splitlines())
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
    """Films inside the project must not be swept up by `git add` or by `dvc exp run`."""
    source = project.named_source if project.source == project.home else project.source
    if source.is_relative_to(project.home) and not source.is_relative_to(project.home / "data"):
        path = source.relative_to(project.home).as_posix()
        _ignore(project.home, ["/" + "".join(f"\\{c}" if c in "*?[\\" else c for c in path) + "/" * source.is_dir()])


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


def _ignore(root: Path, lines: list[str]) -> None:
    path = root / ".gitignore"
    present = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    if missing := [line for line in lines if line not in present]:
        path.write_text("\n".join([*present, *missing, ""]), encoding="utf-8")


def _commit(root: Path, names: list[str]) -> None:
    """Experiments and diffs need a first commit to compare with."""

    def git(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=False)

    git("init")
    git("add", "--force", *names)
    anonymous = ["-c", "user.name=mvad-names", "-c", "user.email="] if git("var", "GIT_AUTHOR_IDENT").returncode else []
    if (done := git(*anonymous, "commit", "-m", "Start an mvad-names project", "--", *names)).returncode:
        raise UserError(f"The project is made, but commit it yourself. Git said: {' '.join(done.stderr.split())}")
