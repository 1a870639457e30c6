"""Generated sentences with their people named, as a table and as subtitles."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
import pysubs2

from mvad_names.captions.edit import replace_spans
from mvad_names.captions.mentions import parse_captions
from mvad_names.entities.events import Event
from mvad_names.entities.join.pronouns import agreeing, pronouns_of
from mvad_names.naming.fill import fill_captions
from mvad_names.project.new_mentions import name_new_mentions
from mvad_names.tables.captions import MENTIONS
from mvad_names.tables.entities import DESCRIPTIONS, PEOPLE

KEY = ["movie", "clip", "caption"]


def name_people(
    root: Path, events: Sequence[Event], captions: Mapping[str, str], confidence: float, glove: Path | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `DESCRIPTIONS` and of `PEOPLE`. `captions` are by event id. A name under `confidence` stays SOMEONE."""
    if not events:
        return DESCRIPTIONS.empty(), PEOPLE.empty()
    rows = [(e.movie, e.segment, 0, e.video, e.start, e.end, captions[e.id]) for e in events]
    clips = pd.DataFrame(rows, columns=[*KEY, "video", "start", "end", "text"]).astype({"start": float, "end": float})
    mentions = parse_captions(clips[[*KEY, "text"]])
    # The captioner's "his" or "her" is a guess, which must not count as evidence of who is meant.
    bare = mentions[mentions["character"].isna()].assign(pronoun=None).astype({"pronoun": "str"})
    named = [
        name_new_mentions(
            root, str(movie), clips[clips["movie"] == movie].drop(columns=["caption", "text"]), own, confidence, glove
        )
        for movie, own in bare.groupby("movie")
    ]
    people = pd.concat(named or [PEOPLE.empty()], ignore_index=True)
    people = people.merge(bare[[*KEY, "start", "role"]], on=[*KEY, "start"], validate="one_to_one")
    clips, people = with_agreeing_pronouns(clips, people, pronouns_of(MENTIONS.read(root)))
    written = people[people["written"]]
    filled = fill_captions(clips[[*KEY, "text"]], written.assign(end=written["start"] + len("SOMEONE")))
    return clips.assign(someone=clips["text"], text=filled["text"]), people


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


def as_subtitles(descriptions: pd.DataFrame, videos: pd.DataFrame) -> dict[tuple[str, str], str]:
    """By movie and video, the text of an SRT file."""
    timed = descriptions.merge(videos[["movie", "video", "duration"]], on=["movie", "video"], validate="many_to_one")
    timed = timed.assign(start=timed["start"].fillna(0), end=timed["end"].fillna(timed["duration"]))
    files: dict[tuple[str, str], pysubs2.SSAFile] = defaultdict(pysubs2.SSAFile)
    for row in timed.sort_values("start").to_dict("records"):
        start, end = pysubs2.make_time(s=row["start"]), pysubs2.make_time(s=row["end"])
        files[row["movie"], row["video"]].append(pysubs2.SSAEvent(start, end, text=row["text"]))
    return {video: file.to_string("srt") for video, file in files.items()}
