"""The file that says what a release holds and how it was made."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from mvad_names.errors import UserError
from mvad_names.files import sha256, write_json
from mvad_names.tables.release import FORMAT

MANIFEST = "manifest.json"


class Code(BaseModel):
    version: str
    stages: dict[str, str]
    """A hash of each stage's library code, which tells edited code from the version that it started as."""


class Skipped(BaseModel):
    """Counts alone: a cause may quote a local path, and a stray file's name may be private."""

    files: int
    """Left out wholly or in part."""
    faults: int
    """A caption file has one for each bad line."""


class Provenance(BaseModel):
    """How a release was made. Holds no time and no local path, so that a rebuild gives the same bytes."""

    name: str
    version: str
    license: str
    url: str = ""
    creator: str = ""
    published: str = ""
    blind: bool = False
    """The val and test names are removed."""
    code: Code
    parameters: dict[str, dict[str, Any]]
    weights: dict[str, dict[str, str | None]]
    skipped: Skipped


class Manifest(Provenance):
    format: int
    movies: list[str]
    files: dict[str, str]
    """The SHA-256 of each other file of the release, by its path."""
    videos: dict[str, str]
    """The SHA-256 of each annotated video, by its path below the source."""

    def write(self, root: Path) -> None:
        write_json(root / MANIFEST, {"format": self.format} | self.model_dump())


def read_manifest(root: Path) -> Manifest:
    path = root / MANIFEST
    if not path.is_file():
        raise UserError(
            f"{root} is not a release: it is no folder with a {MANIFEST}. `dvc pull release` fetches data/release, "
            "and `dvc get . data/release --rev TAG --out FOLDER` the release of a Git tag."
        )
    try:
        document = json.loads(path.read_bytes())
        if isinstance(document, dict) and isinstance(found := document.get("format"), int) and found > FORMAT:
            raise UserError(f"{root} has format {found}, and this mvad-names reads up to {FORMAT}: upgrade it.")
        return Manifest.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise UserError(f"{path} is damaged ({cause}): fetch the release again.")


def checksums(root: Path) -> dict[str, str]:
    """The SHA-256 of each file under `root`, but for the manifest and what Git and file managers hide there."""
    paths = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
    return {name: sha256(paths[name]) for name in sorted(paths) if name != MANIFEST and "/." not in f"/{name}"}
