"""Which stretch of which video to preview."""

import difflib
import unicodedata
from typing import NamedTuple

import pandas as pd

from mvad_names.captions.ids import clip_id
from mvad_names.errors import UserError

COLUMNS = ["movie", "clip", "video", "start", "end"]
CLIP_KEY = ["movie", "clip"]
SUGGESTIONS = 3


class Passage(NamedTuple):
    """A clip, or a whole film. `clips` are those whose captions it shows; `start` and `end` are NaN for all of it."""

    movie: str
    name: str
    video: str
    start: float
    end: float
    clips: pd.DataFrame


def choose_passage(
    wanted: str | None, clips: pd.DataFrame, videos: pd.DataFrame, names: pd.DataFrame, links: pd.DataFrame
) -> Passage:
    """`wanted` is a clip or a video, as `NAME` or `MOVIE/NAME`, or a movie. Without it, a clip with much to show."""
    clips = clips.drop_duplicates(CLIP_KEY)
    whole = videos[["movie", "video"]].assign(clip=videos["video"], whole=True)
    known = pd.concat([clips.assign(whole=False), whole], ignore_index=True).drop_duplicates(CLIP_KEY)
    known = _by_interest(known, names, links)
    found = _playable(known) if wanted is None else _named(known, unicodedata.normalize("NFC", wanted))
    row = found.iloc[0]
    if pd.isna(row["video"]):
        raise UserError(f"{row['movie']}/{row['clip']} has a caption but no usable video; the report says why.")
    column = "video" if row["whole"] else "clip"
    shown = clips[(clips["movie"] == row["movie"]) & (clips[column] == row[column])]
    return Passage(row["movie"], row["clip"], row["video"], row["start"], row["end"], shown)


def _named(known: pd.DataFrame, wanted: str) -> pd.DataFrame:
    parts = wanted.strip("/").split("/")
    found = known[(known["clip"] == parts[-1]) | (known["clip"] == clip_id(wanted))]
    if len(parts) > 1:
        found = found[found["movie"].isin(parts[:-1])]
    if len(found) > 1:
        raise UserError(f"Several movies have a clip {wanted!r}. Say which: {_listed(found.sort_index())}.")
    if len(found):
        return found
    if (in_movie := known["movie"] == parts[-1]).any():
        return _playable(known[in_movie])
    close = difflib.get_close_matches(parts[-1], [*{*known["clip"], *known["movie"]}], SUGGESTIONS)
    if close and close[0] in {*known["movie"]}:
        raise UserError(f"There is no clip, video or movie {wanted!r}. The nearest is the movie {close[0]}.")
    examples = pd.DataFrame({"clip": close}).merge(known, on="clip", validate="1:m") if close else known.sort_index()
    hint = f" {'The nearest are' if close else 'There are, for example,'} {_listed(examples)}." if len(known) else ""
    raise UserError(f"There is no clip, video or movie {wanted!r}.{hint}")


def _by_interest(clips: pd.DataFrame, names: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """By SOMEONEs named, then by people both mentioned and seen, then by their tracks."""
    shown = {
        "named": names[names["written"].eq(True) & names["trajectory"].notna()],
        "people": links.drop_duplicates([*CLIP_KEY, "start"]),
        "tracks": links,
    }
    keys = pd.MultiIndex.from_frame(clips[CLIP_KEY])
    counts = {name: rows.groupby(CLIP_KEY).size().reindex(keys, fill_value=0).array for name, rows in shown.items()}
    return clips.assign(**counts).sort_values(list(shown), ascending=False, kind="stable")


def _playable(clips: pd.DataFrame) -> pd.DataFrame:
    if clips["video"].isna().all():
        raise UserError("There is no video to preview.")
    return clips.dropna(subset="video")


def _listed(clips: pd.DataFrame) -> str:
    return ", ".join(f"{row.movie}/{row.clip}" for row in clips.head(SUGGESTIONS).itertuples())
