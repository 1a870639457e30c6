"""The official captions and split lists, as the files that `ingest` reads."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

import pandas as pd

from mvad_names.captions.formats.text import read_text
from mvad_names.captions.ids import clip_id
from mvad_names.captions.read import Captions, read_captions
from mvad_names.errors import UnusableFile, UserError
from mvad_names.params.captions import IngestParams
from mvad_names.source.scan import SourceFile, composed, scan


def read_tagged(path: Path, movies: Container[str], videos: pd.DataFrame) -> Captions:
    """A file or a folder of captions, in any layout that `ingest` reads. A file may be named after its movie."""
    files = scan(path).texts if path.is_dir() else [SourceFile(path, path.name, None)]
    owned = []
    for file in files:
        names = map(composed, (file.path.stem, *reversed(file.name.split("/")[:-1])))
        owned.append(file._replace(movie=next((name for name in names if name in movies), None)))
    captions = read_captions(owned, videos, IngestParams(pad=0, offset=0))
    if not len(captions.captions):
        first = "".join(f" ({row.file}: {row.cause})" for row in captions.skipped.head(1).itertuples())
        raise UserError(f"{path} holds no captions that can be read{first}.")
    return captions


def read_split_lists(
    lists: Mapping[str, Path], clips: Iterable[tuple[str, str]], left_out: Counter[str]
) -> pd.DataFrame:
    """Rows of movie, clip and split, from one list a split. `clips` are the movies and ids that lines may name.

    A line is an id or a path: `MOVIE_DVS20`, `MOVIE/DVS20` or `/data/MOVIE/video/MOVIE_DVS20.avi`.
    """
    owners = defaultdict(set)
    for movie, clip in clips:
        owners[clip].add(movie)
    placed: dict[tuple[str, str], str] = {}
    for split, path in lists.items():
        try:
            lines = read_text(path).content.splitlines() if path.stat().st_size else []
        except UnusableFile as error:
            raise UserError(f"{path}: {error}.") from None
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            found = _clips_named(composed(line.strip()), owners)
            if len(found) > 1:
                raise UserError(f"{path}, line {number}: several movies have this clip. Write it as MOVIE/CLIP.")
            if not found:
                left_out["lines of the split lists whose clip is not in the source"] += 1
            elif placed.setdefault(found[0], split) != split:
                raise UserError(f"{path}, line {number}: {found[0][1]} is in {placed[found[0]]} too. Keep one.")
    return pd.DataFrame([(*key, split) for key, split in sorted(placed.items())], columns=["movie", "clip", "split"])


def _clips_named(line: str, owners: Mapping[str, set[str]]) -> list[tuple[str, str]]:
    *folders, last = re.split(r"[/\\\t]", line)
    clip = clip_id(last)
    for movie in reversed(folders):
        for name in (clip, f"{movie}_{clip}"):
            if movie in owners.get(name, ()):
                return [(movie, name)]
    # Where the line names another folder, only an id that spells out its movie is surely the same clip.
    return [(movie, clip) for movie in owners.get(clip, ()) if not folders or clip.startswith(movie)]
