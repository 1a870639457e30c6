"""Which stretch of which video to preview."""

import difflib
import unicodedata
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mvad_names.captions.ids import clip_id
from mvad_names.errors import UserError
from mvad_names.tables.captions import CLIPS
from mvad_names.tables.entities import DESCRIPTIONS
from mvad_names.tables.naming import LINKS, NAMES
from mvad_names.tables.source import VIDEOS

COLUMNS = ["movie", "clip", "video", "start", "end"]
SUGGESTIONS = 3


class Passage(NamedTuple):
    """A clip, or a whole film. `clips` are those whose captions it shows; `start` and `end` are NaN for all of it."""

    movie: str
    name: str
    video: str
    start: float
    end: float
    clips: pd.DataFrame


def find_passage(root: Path, wanted: str | None) -> Passage:
    """`wanted` is a clip or a video, as `NAME` or `MOVIE/NAME`, or a movie. Without it, a clip with much to show."""
    clips = CLIPS.read(root, columns=COLUMNS)
    if DESCRIPTIONS.path(root).exists():
        clips = pd.concat([clips, DESCRIPTIONS.read(root, columns=COLUMNS)]).drop_duplicates(["movie", "clip"])
    videos = VIDEOS.read(root, columns=["movie", "video"])
    whole = videos.assign(clip=videos["video"])
    known = pd.concat([clips.assign(whole=False), whole.assign(whole=True)]).drop_duplicates(["movie", "clip"])
    found = _telling(root, known) if wanted is None else _named(root, known, unicodedata.normalize("NFC", wanted))
    row = found.iloc[0]
    if pd.isna(row["video"]):
        raise UserError(f"{row['movie']}/{row['clip']} has a caption but no usable video; the report says why.")
    column = "video" if row["whole"] else "clip"
    shown = clips[(clips["movie"] == row["movie"]) & (clips[column] == row[column])]
    return Passage(row["movie"], row["clip"], row["video"], row["start"], row["end"], shown)


def _named(root: Path, known: pd.DataFrame, wanted: str) -> pd.DataFrame:
    parts = wanted.strip("/").split("/")
    found = known[(known["clip"] == parts[-1]) | (known["clip"] == clip_id(wanted))]
    if len(parts) > 1:
        found = found[found["movie"].isin(parts[:-1])]
    if len(found) > 1:
        raise UserError(f"Several movies have a clip {wanted!r}. Say which: {_listed(found)}.")
    if len(found):
        return found
    if (in_movie := known["movie"] == parts[-1]).any():
        return _telling(root, known[in_movie])
    close = difflib.get_close_matches(parts[-1], [*{*known["clip"], *known["movie"]}], SUGGESTIONS)
    if close and close[0] in {*known["movie"]}:
        raise UserError(f"There is no clip, video or movie {wanted!r}. The nearest is the movie {close[0]}.")
    examples = pd.DataFrame({"clip": close}).merge(known) if close else known
    hint = f" {'The nearest are' if close else 'There are, for example,'} {_listed(examples)}." if len(known) else ""
    raise UserError(f"There is no clip, video or movie {wanted!r}.{hint}")


def _telling(root: Path, known: pd.DataFrame) -> pd.DataFrame:
    """The clips that have video: by SOMEONEs named, then by people both mentioned and seen, then by their tracks."""
    clips = known[known["video"].notna()]
    if clips.empty:
        raise UserError("There is no video to preview.")
    evidence = []
    if NAMES.path(root).exists():
        evidence.append(NAMES.read(root, written=True).dropna(subset="trajectory"))
    if LINKS.path(root).exists():
        links = LINKS.read(root, columns=["movie", "clip", "start"])
        evidence += [links.drop_duplicates(), links]
    for rows in reversed(evidence):
        counts = rows.groupby(["movie", "clip"]).size().rename("count").reset_index()
        clips = (
            clips.merge(counts, how="left").sort_values("count", ascending=False, kind="stable").drop(columns="count")
        )
    return clips


def _listed(clips: pd.DataFrame) -> str:
    return ", ".join(f"{row.movie}/{row.clip}" for row in clips.head(SUGGESTIONS).itertuples())
