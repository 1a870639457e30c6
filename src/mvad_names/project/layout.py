"""Where things are in a project."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from mvad_names.errors import UserError
from mvad_names.params.section import Section, read_document


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def find(cls) -> Self:
        """The project that holds the working directory."""
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / "dvc.yaml").is_file() and (folder / "stages").is_dir():
                return cls(folder)
        raise UserError("This is not a project's folder. Go to one, or make one with `mvad-names init DIR`.")

    @cached_property
    def home(self) -> Path:
        """The real root. A queued experiment runs in a copy under `.dvc/tmp/exps`, which lacks what Git ignores."""
        copies = [folder for folder in self.root.parents if folder.parts[-3:] == (".dvc", "tmp", "exps")]
        return copies[-1].parents[2] if copies else self.root

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def review(self) -> Path:
        return self.home / "data" / "review"

    @property
    def given(self) -> Path:
        return self.home / "data" / "given"

    @property
    def demo(self) -> Path:
        return self.home / "data" / "demo"

    @property
    def cache(self) -> Path:
        return self.home / ".cache"

    @cached_property
    def document(self) -> dict[str, Any]:
        return read_document(self.root / "params.yaml")

    @cached_property
    def named_source(self) -> Path:
        """What `source` in params.yaml names: a film, a movie's folder, or a folder of those."""
        if not isinstance(source := self.document.get("source"), str) or not source:
            raise UserError("params.yaml: set `source` to a film, a movie's folder, or a folder of those.")
        if (self.home / "data").is_relative_to(path := self.resolve(source)):
            raise UserError(
                f"params.yaml: the source {path} holds the project's own data. Give the movies a folder of their own."
            )
        # A film may be a link, and its captions lie beside the link.
        return self.resolve(str(Path(source).parent)) / Path(source).name if path.is_file() else path

    @cached_property
    def source(self) -> Path:
        """The folder that the names of the source's files start from."""
        return self.named_source.parent if self.named_source.is_file() else self.named_source

    @property
    def on_demo(self) -> bool:
        return self.source == (self.demo / "movies").resolve()

    def params[S: Section](self, section: type[S]) -> S:
        return section.of(self.document)

    def resolve(self, path: str) -> Path:
        """A path as it stands in a parameter."""
        return (self.home / Path(path).expanduser()).resolve()

    def weights(self, section: Section) -> Path | None:
        """The user's own weights file, if `section` names one."""
        return self.resolve(name) if (name := section.weights_file()) else None

    def retry_token(self, stage: str) -> Path:
        """Rewritten whenever `stage` meets a fault that may pass. `ingest` hands it on, so the stage runs again."""
        return self.cache / "retry" / stage
