"""Generated sentences with their people named."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from mvad_names.captions.edit import replace_spans
from mvad_names.captions.mentions import parse_captions
from mvad_names.decisions.pieces import in_pieces, piece_of
from mvad_names.entities.describe.pronouns import agreeing
from mvad_names.entities.events import Event
from mvad_names.naming.fill import fill_captions
from mvad_names.tables.entities import PEOPLE
from mvad_names.tables.naming import UNKNOWN, WRONG

KEY = ["movie", "clip", "caption"]
SOMEONE = "SOMEONE"

Named = tuple[pd.DataFrame, pd.DataFrame]
"""Rows of `DESCRIPTIONS`, each with its `event`, and rows of `PEOPLE`."""


def name_by_faces(
    events: Sequence[Event], sentences: pd.DataFrame, labels: pd.DataFrame, parts: pd.DataFrame, confidence: float
) -> Named:
    """Each of `SENTENCES` that begins with SOMEONE was written about one face, and takes its label."""
    pieces = in_pieces(labels, parts)[["piece", "label", "confidence"]]
    rows = sentences.assign(piece=piece_of(sentences, parts))
    rows = rows.merge(pieces, how="left", on="piece", validate="many_to_one")
    rows = rows[rows["label"] != WRONG]
    rows = rows.assign(character=rows["label"].where(rows["label"] != UNKNOWN))
    rows = rows.assign(confidence=rows["confidence"].where(rows["character"].notna(), 0))
    rows = rows.assign(written=rows["character"].notna() & (rows["confidence"] >= confidence))
    rows = rows[~(rows["written"] & rows.duplicated(["event", "character"]))]  # one person in two shots
    lengths = rows["text"].str.len() + len(" ")
    rows = rows.assign(start=lengths.groupby(rows["event"]).cumsum() - lengths)
    clips = _clips(events, {str(event): " ".join(texts) for event, texts in rows.groupby("event")["text"]})
    people = rows.dropna(subset="trajectory").merge(clips[["event", *KEY]], on="event", validate="many_to_one")
    return _filled(clips, people)


def name_by_matcher(
    events: Sequence[Event],
    captions: Mapping[str, str],
    name: Callable[[str, pd.DataFrame, pd.DataFrame], pd.DataFrame],
    pronouns: Mapping[tuple[str, str], str],
) -> Named:
    """`captions` are by event id. `name` gives rows of `NAMES` for one movie's clips and mentions."""
    if (clips := _clips(events, captions)).empty:
        return _filled(clips, PEOPLE.empty())
    mentions = parse_captions(clips[[*KEY, "text"]])
    # The captioner's "his" or "her" is arbitrary, and must not count as evidence of who is meant.
    bare = mentions[mentions["character"].isna()].assign(pronoun=None).astype({"pronoun": "str"})
    windows = clips[["movie", "clip", "video", "start", "end"]]
    named = [name(str(movie), windows[windows["movie"] == movie], own) for movie, own in bare.groupby("movie")]
    people = pd.concat(named or [PEOPLE.empty()], ignore_index=True)
    people = people.merge(bare[[*KEY, "start", "role"]], on=[*KEY, "start"], validate="one_to_one")
    return _filled(*with_agreeing_pronouns(clips, people, pronouns))


def with_agreeing_pronouns(
    clips: pd.DataFrame, people: pd.DataFrame, pronouns: Mapping[tuple[str, str], str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The clips with their `text` mended, and the people with their `start` in it."""
    subjects: dict[tuple[str, str], dict[int, str | None]] = defaultdict(dict)
    for row in people[people["role"].isin(["subject", "passive"])].to_dict("records"):
        pronoun = pronouns.get((row["movie"], row["character"])) if row["written"] else None
        subjects[row["movie"], row["clip"]][row["start"]] = pronoun
    texts = {(movie, clip): text for movie, clip, text in clips[["movie", "clip", "text"]].itertuples(index=False)}
    edits = {key: list(agreeing(text, subjects[key])) for key, text in texts.items()}
    starts = [
        start + sum(len(word) - (stop - first) for first, stop, word in edits[movie, clip] if first < start)
        for movie, clip, start in people[["movie", "clip", "start"]].itertuples(index=False)
    ]
    mended = [replace_spans(text, edits[key]) for key, text in texts.items()]
    return clips.assign(text=mended), people.assign(start=starts)


def _clips(events: Sequence[Event], texts: Mapping[str, str]) -> pd.DataFrame:
    rows = [(e.id, e.movie, e.segment, 0, e.video, e.start, e.end, texts[e.id]) for e in events if e.id in texts]
    clips = pd.DataFrame(rows, columns=["event", *KEY, "video", "start", "end", "text"], dtype=object)
    return clips.astype(dict.fromkeys(clips, "str") | {"caption": int, "start": float, "end": float})


def _filled(clips: pd.DataFrame, people: pd.DataFrame) -> Named:
    written = people[people["written"]]
    filled = fill_captions(clips, written.assign(end=written["start"] + len(SOMEONE)))
    return filled.assign(someone=clips["text"]), people
