"""The review decisions in force, as `ingest` found them, and those that no longer match anything."""

import pyarrow as pa

from mvad_names.tables.table import FLAG, INT, MOVIE, SECONDS, TEXT, Column, Table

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
    "label": Column(TEXT, "A character, `unknown` or `wrong`."),
}

FACE_DECISIONS = Table(
    "ingest/face_decisions",
    {
        **_FACE,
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
        "character": Column(TEXT, "Who is meant; null for a bare SOMEONE."),
    },
)
UNMATCHED_FACES = Table(
    "annotate/unmatched",
    {
        **_FACE,
        "time": Column(SECONDS, "When the face first showed in its video."),
        "cause": Column(TEXT, "Why the decision applies to no trajectory."),
    },
)
UNMATCHED_MENTIONS = Table("mentions/unmatched", MENTION_DECISIONS.columns)
