"""The review decisions in force, as `ingest` found them, and those that no longer match anything."""

from dataclasses import replace

import pyarrow as pa

from mvad_names.tables.captions import CAPTION, CHARACTERS, MENTIONS, NAMED_PORTRAITS, SPEAKERS, START
from mvad_names.tables.table import CLIP, FLAG, INT, MOVIE, SECONDS, TEXT, Column, Table

_DECISION = {
    "decision": Column(TEXT, "The decision's id in `data/review`."),
    "at": Column(SECONDS, "When it was made, in seconds since 1970."),
    "reviewer": Column(TEXT, "Who made it."),
    "movie": MOVIE._replace(doc="The movie's folder name at that time."),
}
_FACE = {
    **_DECISION,
    "video": Column(TEXT, "The video's id at that time; for people to read."),
    "sha256": Column(TEXT, "The SHA-256 of the video's content."),
    "label": Column(TEXT, "A character, by today's name, `unknown` or `wrong`."),
}

FACE_DECISIONS = Table(
    "ingest/face_decisions",
    {
        **_FACE,
        "refused": Column(FLAG, "The face does not have this label."),
        "settles": Column(FLAG, "The reviewer saw that others disagreed, and ruled."),
        "marks": Column(pa.list_(pa.float64()), "Where the face is: time, x_min, y_min, x_max, y_max, and so on."),
    },
)
MENTION_DECISIONS = Table(
    "ingest/mention_decisions",
    {
        **_DECISION,
        "clip": Column(TEXT, "The clip's id at that time."),
        "timeline": Column(TEXT, "The clock of `time`; null if unknown."),
        "time": Column(SECONDS, "The middle of the clip in its film; null if unknown."),
        "before": Column(TEXT, "The caption up to the mention."),
        "words": Column(TEXT, "The mention as it is written."),
        "after": Column(TEXT, "The rest of the caption."),
        "occurrence": Column(INT, "Which of the clip's captions with this very text, from 0."),
        "person": Column(FLAG, "False if the words mention nobody."),
        "character": Column(TEXT, "Who is meant; `unknown` for someone outside the cast; null if not said."),
        "refused": Column(TEXT, "Who is not meant. The SOMEONE stays until a reviewer names it."),
    },
)
CAST_DECISIONS = Table(
    "ingest/cast_decisions",
    {
        **_DECISION,
        "movie": MOVIE,
        "character": Column(TEXT, "A name, as the rows before this one left it."),
        "becomes": Column(TEXT, "Its new name, which may be another character's; null if it leaves the cast."),
    },
)
REWRITES = Table(
    "mentions/rewrites",
    {
        "movie": MOVIE,
        "clip": CLIP,
        "caption": CAPTION,
        "start": START,
        "end": Column(INT, "The offset after the last character."),
        "character": Column(TEXT, "What stands there in the written captions."),
    },
)
"""Where review changes a caption's words: a SOMEONE that was named, or the name of someone who was renamed."""
UNMATCHED_FACES = Table(
    "annotate/unmatched",
    {
        **_FACE,
        "time": Column(SECONDS, "When the face first showed in its video."),
        "cause": Column(TEXT, "Why the decision applies to no trajectory."),
    },
)
UNMATCHED_MENTIONS = Table("mentions/unmatched", MENTION_DECISIONS.columns)
PEOPLE = MENTIONS, CHARACTERS, NAMED_PORTRAITS, SPEAKERS
"""The tables of `mentions` that review changes, in the order of `decisions.people.People`."""


def as_found(table: Table) -> Table:
    """A table of `mentions` before review, from which the app can take back a decision that a run has applied."""
    return replace(table, name=table.name.replace("/", "/found/"))
