"""From a source to its release in one call, through an ordinary project."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from mvad_names.errors import UserError
from mvad_names.params.edit import set_param
from mvad_names.params.model import Params
from mvad_names.params.section import Section, read_document
from mvad_names.project.layout import Project
from mvad_names.project.repro import repro
from mvad_names.project.template import TEMPLATE, check_pin, create
from mvad_names.release.reader import Release
from mvad_names.source.scan import scan


class Result(NamedTuple):
    release: Release
    captions: list[Path]
    """The source's caption files, with the names filled in."""

    @property
    def project(self) -> Path:
        return self.release.root.parents[1]

    @property
    def report(self) -> Path:
        return self.release.root.with_name("report.html")


def run(
    source: str | os.PathLike[str], out: str | os.PathLike[str] | None = None, params: Mapping[str, Any] | None = None
) -> Result:
    """Name the characters of a film, a movie's folder, or a folder of those. Running it again does only what is new.

    `out` is the project's folder, which is made or reused. `params`, such as `{"name.confidence": 0.8}`, stay set
    there. Raises `UserError` where the input is at fault.
    """
    source = Path(source).expanduser()
    if not source.exists():
        raise UserError(f"There is no {source}. Give a film, a movie's folder or a folder of such folders.")
    # A film may be a link, and its captions lie beside the link.
    source = source.parent.resolve() / source.name if source.is_file() else source.resolve()
    project = Project(Path(out).expanduser().resolve() if out else _usual_folder(source))
    if exists := (project.root / "stages").is_dir() and (project.root / "dvc.yaml").is_file():
        check_pin(project)
        if project.named_source != source:
            raise UserError(
                f"{project.root} is a project on {project.named_source}. Give --out another folder, "
                "or change `source` in its params.yaml."
            )
    settings = _checked(params or {}, read_document((project.root if exists else TEMPLATE) / "params.yaml"))
    if not exists:
        if not ((listing := scan(source)).videos or listing.texts):
            raise UserError(f"{source} holds no video and no captions.")
        create(project.root, source)
    for key, value in settings.items():
        set_param(project.root / "params.yaml", key, value)
    repro(project)
    named = sorted(path for path in (project.data / "name/files").rglob("*") if path.is_file())
    return Result(Release(project.data / "release"), named)


def _usual_folder(source: Path) -> Path:
    """The project that we are in, if it is the source's. Else one named after the source, and never inside it."""
    with suppress(UserError):
        if (project := Project.find()).named_source == source:
            return project.root
    here = source.parent if Path.cwd().is_relative_to(source) else Path.cwd()
    return here / f"{source.stem if source.is_file() else source.name}-names"


def _checked(settings: Mapping[str, Any], document: dict[str, Any]) -> dict[str, Any]:
    """`settings` as `params.yaml` should hold them. A mistake is refused before anything is written."""
    settings = {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in settings.items()}
    for key, value in settings.items():
        section, _, name = key.partition(".")
        if not name or not isinstance(document.get(section), dict):
            raise UserError(f"`{key}` is no parameter. Name one with its section, such as `name.confidence`.")
        document[section][name] = value
    files = {section.weights_file() for _, section in Params.of(document) if isinstance(section, Section)}
    # A project reads a relative path from its own folder, but this one was typed in the working directory.
    here = [name for name in files if name and os.path.exists(name)]
    return {key: os.path.abspath(value) if value in here else value for key, value in settings.items()}
