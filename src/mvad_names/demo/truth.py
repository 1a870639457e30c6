"""What was really drawn. It serves tests and benchmarks: no stage reads it.

The tables' root is the demo's folder.
"""

from pathlib import Path

import pandas as pd

from mvad_names import boxes
from mvad_names.boxes import FACE
from mvad_names.tables.captions import START
from mvad_names.tables.table import FLAG, FLOAT, INT, MOVIE, TEXT, VIDEO, Column, Table
from mvad_names.tables.tracks import FRAME

PERSON_BOX = [f"person_{side}" for side in FACE]
MATCH_IOU = 0.4  # a detector draws its box more tightly or loosely than the truth does

PERSON = Column(TEXT, "A character's name, or `extra 1`, `extra 2`; unique in the movie.")
ACTION = Column(TEXT, "What the person does; `stand` for nothing.")
_ON_FRAME = {"movie": MOVIE, "video": VIDEO, "frame": FRAME, "shot": Column(INT, "Counted from 0 in the video.")}

TRUE_FACES = Table(
    "truth/faces",
    {
        **_ON_FRAME,
        "person": PERSON,
        "extra": Column(FLAG, "The person is outside the cast."),
        "pronoun": Column(TEXT, "`he` or `she`."),
        "action": ACTION,
        **{side: Column(FLOAT, "The face box.") for side in FACE},
        **{side: Column(FLOAT, "The box of the whole figure, with its prop.") for side in PERSON_BOX},
    },
)
TRUE_PROPS = Table(
    "truth/props",
    {
        **_ON_FRAME,
        "person": PERSON,
        "prop": Column(TEXT, "What the person holds."),
        **{side: Column(FLOAT, "The prop's box.") for side in FACE},
    },
)
TRUE_MENTIONS = Table(
    "truth/mentions",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "cue": Column(INT, "Which of the video's captions, from 0 in order of time."),
        "text": Column(TEXT, "The caption."),
        "start": START,
        "end": Column(INT, "The offset after the mention's last character."),
        "person": PERSON,
        "action": ACTION,
        "bare": Column(FLAG, "The caption says SOMEONE."),
        "people": Column(INT, "How many people the clip shows."),
    },
)


def true_people(folder: Path, found: pd.DataFrame) -> pd.DataFrame:
    """Who each trajectory of `found` (rows of `track/boxes`) really is, by a vote of its frames.

    One row a trajectory: `trajectory`, `person`, `extra`, `action`, `label` (the person; `unknown` for an extra,
    `wrong` for no face) and `purity`, the share of its frames that lie on that person.
    """
    pairs = found[["movie", "video", "frame", "trajectory", *FACE]].merge(
        TRUE_FACES.read(folder), on=["movie", "video", "frame"], suffixes=("_found", ""), validate="m:m"
    )
    hits = pairs[boxes.iou(pairs[[f"{side}_found" for side in FACE]], pairs[FACE]) >= MATCH_IOU]
    votes = hits.groupby(["trajectory", "person"], as_index=False).agg(
        extra=("extra", "first"), action=("action", "first"), votes=("frame", "size")
    )
    winners = votes.sort_values("votes", kind="stable").drop_duplicates("trajectory", keep="last")
    people = (
        found.groupby("trajectory", as_index=False).size().merge(winners, on="trajectory", how="left", validate="1:1")
    )
    people["extra"] = people["extra"].eq(True)
    people["label"] = people["person"].mask(people["extra"], "unknown").fillna("wrong")
    people["purity"] = people["votes"].fillna(0) / people["size"]
    return people.drop(columns=["size", "votes"])


def true_mentions(folder: Path, clips: pd.DataFrame) -> pd.DataFrame:
    """`TRUE_MENTIONS` with the `clip` id that `clips` (rows of `ingest/clips`) gives each caption."""
    ordered = clips.sort_values("start", kind="stable")
    cues = ordered[["movie", "video", "clip"]].assign(cue=ordered.groupby(["movie", "video"]).cumcount())
    return TRUE_MENTIONS.read(folder).merge(cues, on=["movie", "video", "cue"], validate="m:1")
