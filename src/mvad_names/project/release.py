"""What goes into a release, read from a finished run: its tables, and how it came about."""

import json
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from mvad_names.params.model import Params
from mvad_names.params.section import Section
from mvad_names.release.assemble import RunTables, assemble
from mvad_names.release.manifest import Code, Provenance, Skipped
from mvad_names.release.pack import Movie
from mvad_names.tables.captions import CHARACTERS, CLIPS, MENTIONS, SOMEONE_CAPTIONS, SPLIT
from mvad_names.tables.naming import CLIP_TRACKS, LABELS, LINKS, NAMES, PARTS
from mvad_names.tables.rows import by_movie
from mvad_names.tables.source import VIDEOS, skipped
from mvad_names.tables.tracks import BOXES, FRAMES, TRACKS, TRAJECTORIES

INPUTS = {
    "videos": VIDEOS,
    "frames": FRAMES,
    "clips": CLIPS,
    "captions": SOMEONE_CAPTIONS,
    "characters": CHARACTERS,
    "mentions": MENTIONS,
    "split": SPLIT,
    "trajectories": TRAJECTORIES,
    "tracks": TRACKS,
    "boxes": BOXES,
    "labels": LABELS,
    "parts": PARTS,
    "clip_tracks": CLIP_TRACKS,
    "links": LINKS,
    "names": NAMES,
}
READING_STAGES = ("ingest", "frames", "track", "embed", "actions")
OWN_FILE = "(a file: see weights)"


def release_movies(root: Path) -> Iterator[Movie]:
    """Each movie that has a video or a clip, in order of name, one at a time in memory."""
    readers = {
        name: partial(table.read, root) if table.sharded else by_movie(table.read(root))
        for name, table in INPUTS.items()
    }
    for movie in sorted({name for table in (VIDEOS, CLIPS) for name in table.read(root, columns=["movie"]).movie}):
        yield movie, assemble(RunTables(**{name: read(movie) for name, read in readers.items()}))


def provenance(root: Path, params: Params) -> Provenance:
    """Holds nothing that tells of the machine."""
    sections = {name: section for name, section in params if isinstance(section, Section)}
    # A source too small to train on embeds no verbs.
    records = [*sorted(root.glob("models/*.json")), *root.glob("train/verbs.json")]
    weights = {path.stem: _read(path) for path in records if path.name != "notes.json"}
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
