"""A release with no trace of the names in its val and test captions, on which others can test their models."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from mvad_names.intervals import Intervals, overlapping
from mvad_names.release.manifest import Provenance
from mvad_names.release.pack import pack
from mvad_names.release.reader import Release, Tables, named_tracks
from mvad_names.release.statistics import count_characters
from mvad_names.release.timeline import timed_trajectories
from mvad_names.tables.naming import UNKNOWN, WRONG
from mvad_names.tables.release import HIDDEN_SPLITS, MENTION, TABLES
from mvad_names.tables.rows import by_movie

SOMEONE = "SOMEONE"
MASK = "[name]"  # for a name that is no mention, as on a sign


def write_blind(release: Release, movies: Sequence[str], folder: Path) -> None:
    """All but the tables is made again from the blind ones, so no count, list or hash of the full release gets in."""
    about = Provenance.model_validate(
        dict(release.manifest) | {"name": f"{release.manifest.name}-blind", "blind": True}
    )
    pack(folder, ((movie, blind_tables(release.movie(movie))) for movie in movies), about)


def blind_tables(tables: Tables) -> dict[str, pd.DataFrame]:
    """One movie's rows of each of `TABLES`."""
    hidden = tables.splits["clip"][tables.splits.split.isin(HIDDEN_SPLITS)]
    captions, spellings = tables.captions.copy(), name_pattern(tables.characters, tables.captions)
    masked = captions.someone[captions["clip"].isin(hidden)].map(lambda text: spellings.sub(MASK, text))
    for column in ("text", "someone", "tagged"):
        captions.loc[masked.index, column] = masked.astype("str")

    # A guess draws on every caption, and the parser may take a name for a verb.
    known = tables.mentions[~tables.mentions["clip"].isin(hidden)].assign(guess=None, guess_confidence=None)
    bare = tables.mentions.loc[tables.mentions["clip"].isin(hidden), ["movie", *MENTION, "end"]]
    starts = blind_starts(bare, tables.captions, tables.characters)
    bare = bare.assign(start=starts, end=pd.col("start") + len(SOMEONE), origin="auto")
    mentions = pd.concat([known, bare])

    names = known.character.dropna().drop_duplicates()
    trajectories = _blind_labels(timed_trajectories(tables), tables.clips[tables.clips["clip"].isin(hidden)], names)
    in_view = named_tracks(tables.appearances, trajectories)
    return {name: getattr(tables, name) for name in TABLES} | {
        "captions": captions,
        "mentions": mentions,
        "trajectories": trajectories,
        "characters": count_characters(names, mentions, trajectories, tables.tracks, tables.appearances),
        "links": known[[*MENTION, "character"]].merge(in_view, on=["clip", "character"], validate="m:m"),
    }


def name_pattern(characters: pd.DataFrame, captions: pd.DataFrame) -> re.Pattern[str]:
    """One movie's names, and those of their words that its captions never use in small letters, as they do "Old"."""
    names, plain = characters.character.tolist(), set(re.findall(r"\w+", " ".join(captions.someone.tolist())))
    words = [word for name in names for word in re.findall(r"\w{2,}", name) if word.lower() not in plain]
    spellings = {spelling for name in names + words for spelling in (name, name.upper())} - {SOMEONE}
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")


def blind_starts(mentions: pd.DataFrame, captions: pd.DataFrame, characters: pd.DataFrame) -> list[int]:
    """Where each mention's SOMEONE stands in its blind caption: its own offsets would tell a name's length.

    `mentions` are all those of their captions, in reading order.
    """
    cast_of, captions_of = by_movie(characters), by_movie(captions)
    patterns = {movie: name_pattern(cast_of(movie), captions_of(movie)) for movie in mentions.movie.unique()}
    rows = mentions.merge(captions, on=["movie", "clip", "caption"], validate="m:1")
    before = zip(rows.movie.tolist(), rows.someone.tolist(), _starts(rows), strict=True)
    return [len(patterns[movie].sub(MASK, text[:start])) for movie, text, start in before]


def _starts(mentions: pd.DataFrame) -> Iterator[int]:
    """The offsets in `someone`."""
    caption, read, blind_read = None, 0, 0
    for *key, start, end, text in mentions[["movie", *MENTION, "end", "someone"]].to_numpy().tolist():
        if key != caption:
            caption, read, blind_read = key, 0, 0
        # The words since the last mention are the same in both, but for an article that went with the name.
        found = text.rindex(SOMEONE, blind_read, blind_read + start - read + len(SOMEONE))
        read, blind_read = end, found + len(SOMEONE)
        yield found


def _blind_labels(faces: pd.DataFrame, hidden_clips: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """A face keeps its `train_label` if that is one of the train captions' `names`, and no hidden clip shows it.

    In a hidden clip, a reviewer's label is the answer, and the movie's automatic labels all draw on it.
    """
    rows, _ = overlapping(*(Intervals(table.video, table.start, table.end) for table in (faces, hidden_clips)))
    shown, reviewed = faces.trajectory.isin(faces.trajectory.iloc[rows]), faces.origin == "review"
    independent = reviewed if (reviewed & shown).any() else True
    kept = (faces.train_label.isin([*names, UNKNOWN]) & ~shown & independent) | (faces.train_label == WRONG)
    return faces.assign(
        label=faces.train_label.where(kept, UNKNOWN),
        train_label=pd.col("label"),
        origin=faces.origin.where(kept, "auto"),
        reviewers=faces.reviewers.where(kept, 0),
        confidence=None,
    )
