"""How a run came about, read from what its stages recorded, with nothing that tells of the machine."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from mvad_names.params.model import Params
from mvad_names.params.section import Section
from mvad_names.release.manifest import Code, Provenance, Skipped
from mvad_names.tables.source import skipped

READING_STAGES = ("ingest", "frames", "track", "embed", "actions")
OWN_FILE = "(a file: see weights)"


def provenance(root: Path, params: Params) -> Provenance:
    sections = {name: section for name, section in params if isinstance(section, Section)}
    weights = {role: _read(root / f"models/{role}.json") for role in ("detector", "face", "actions")}
    if (verbs := root / "train/verbs.json").exists():  # a source too small to train on embeds none
        weights["verbs"] = _read(verbs)
    files = pd.concat(skipped(stage).read(root, columns=["file"]) for stage in READING_STAGES).file
    return Provenance(
        **params.release.model_dump(),
        code=Code(
            version=version("mvad-names"),
            stages={path.stem: _read(path)["code"] for path in sorted((root / "ingest/code").glob("*.json"))},
        ),
        parameters={name: _public(section) for name, section in sections.items()},
        weights=weights,
        skipped=Skipped(files=files.nunique(), faults=len(files)),
    )


def _public(section: Section) -> dict[str, Any]:
    own = section.weights_file()
    return {key: OWN_FILE if own and value == own else value for key, value in section.model_dump(mode="json").items()}


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
