"""What a run knows of a passage: boxes with their labels, and captions with their times."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.boxes import BODY, FACE
from mvad_names.decisions.pieces import in_pieces, piece_of
from mvad_names.report.captions import cut_at_names, with_guesses
from mvad_names.report.fonts import Colour
from mvad_names.report.overlay import GREY, WHITE, Words
from mvad_names.tables.naming import UNKNOWN, WRONG

PALETTE = [(255, 200, 80), (110, 225, 170), (125, 190, 255), (255, 140, 160), (205, 165, 255), (255, 160, 95)]
PALETTE += [(110, 225, 235), (200, 230, 110), (245, 150, 235), (215, 190, 160)]
MARK = ["frame", "label", "colour", "thin", *FACE]
GENERATED = [Words("[generated]", GREY), Words(" ")]


class Cue(NamedTuple):
    start: float
    end: float
    words: list[Words]


class Marks(NamedTuple):
    """`boxes` has the columns of `MARK`."""

    boxes: pd.DataFrame
    cues: list[Cue]


def with_generated(
    captions: pd.DataFrame, mentions: pd.DataFrame, descriptions: pd.DataFrame, people: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The captions and their mentions, followed by the entities pipeline's, which are marked `generated`."""
    generated = descriptions[["clip"]].assign(caption=0, text=descriptions["someone"], generated=True)
    bare = people.assign(end=people["start"] + len("SOMEONE"), character=None)
    return pd.concat([captions.assign(generated=False), generated]), pd.concat([mentions, with_guesses(bare, people)])


def make_marks(
    clips: pd.DataFrame,
    captions: pd.DataFrame,
    mentions: pd.DataFrame,
    faces: pd.DataFrame,
    objects: pd.DataFrame,
    bodies: bool,
) -> Marks:
    """`captions` and `mentions` come from `with_generated`, and `faces` from `label_boxes`."""
    # The most seen get the first colours, which differ the most.
    characters = dict.fromkeys([*faces["character"].value_counts().index, *mentions["character"].dropna()])
    colours: dict[str | None, Colour] = dict(zip(characters, cycle(PALETTE), strict=False))
    faces = faces.assign(thin=False, colour=faces["character"].map(lambda name: colours.get(name, GREY)))
    outlines = faces.drop(columns=FACE).rename(columns=dict(zip(BODY, FACE, strict=True))).assign(thin=True, label="")
    layers = [*([outlines] if bodies else []), *_objects(objects), faces]

    cues, timed = [], clips.fillna({"start": 0, "end": np.inf}).merge(captions, on="clip", validate="1:m")
    for row in timed.to_dict("records"):
        own = mentions[(mentions["clip"] == row["clip"]) & (mentions["caption"] == row["caption"])]
        words = [Words(phrase.text, colours.get(phrase.named, WHITE)) for phrase in cut_at_names(row["text"], own)]
        cues.append(Cue(row["start"], row["end"], GENERATED + words if row["generated"] else words))
    return Marks(pd.concat(layers, ignore_index=True)[MARK], cues)


def label_boxes(boxes: pd.DataFrame, labels: pd.DataFrame, parts: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """Add each box's `label`, and its `character` if it has one. What is not a face is dropped."""
    faces = boxes.assign(piece=piece_of(boxes, parts))
    faces = faces.merge(in_pieces(labels, parts)[["piece", "label"]], how="left", on="piece", validate="m:1")
    faces = faces[faces["label"] != WRONG]
    character = faces["label"].mask(faces["label"] == UNKNOWN)
    # A face too doubtful for a label of its own may still be the one that a filled-in name points to.
    meant = mentions[mentions["written"]].dropna(subset="trajectory").groupby("trajectory")["character"].first()
    guess = faces["trajectory"].map(meant).astype("str")
    return faces.assign(
        character=character.fillna(guess), label=character.fillna(guess + "?").fillna(faces["label"]).fillna("")
    )


def _objects(objects: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The grounder boxes ten frames of a clip; those between are interpolated."""
    twin = objects.groupby(["clip", "word", "frame"]).cumcount()  # a sentence may hold a word twice
    for _, rows in objects.sort_values("frame").groupby(["clip", "word", twin]):
        frames = np.arange(rows["frame"].min(), rows["frame"].max() + 1)
        sides = {side: np.interp(frames, rows["frame"], rows[side]) for side in FACE}
        yield pd.DataFrame(
            {"frame": frames, "label": rows["word"].iloc[0], "colour": [WHITE] * len(frames), "thin": False, **sides}
        )
