"""What a run knows of a passage: boxes with their labels, and captions with their times."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.boxes import BODY, FACE
from mvad_names.report.fonts import Colour
from mvad_names.report.overlay import GREY, WHITE, Words
from mvad_names.report.passages import Passage
from mvad_names.report.wording import cut_at_names, with_guesses
from mvad_names.tables.captions import CAPTIONS, MENTIONS
from mvad_names.tables.entities import DESCRIPTIONS, OBJECTS, PEOPLE
from mvad_names.tables.naming import LABELS, NAMES, PARTS, UNKNOWN, WRONG
from mvad_names.tables.release import MENTION
from mvad_names.tables.table import Table
from mvad_names.tables.tracks import BOXES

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


def read_marks(root: Path, passage: Passage, first: int, last: int, bodies: bool) -> Marks:
    """Frames `first` to `last`. Tables that no stage has written yet count as empty."""
    read = partial(_read, root, passage)
    captions, mentions = read(CAPTIONS).assign(generated=False), with_guesses(read(MENTIONS), read(NAMES))
    if len(described := read(DESCRIPTIONS)):
        captions = pd.concat(
            [captions, described[["clip"]].assign(caption=0, text=described["someone"], generated=True)]
        )
        people = read(PEOPLE)
        bare = people[MENTION].assign(end=people["start"] + len("SOMEONE"), character=None)
        mentions = pd.concat([mentions, with_guesses(bare, people)])
    faces = BOXES.read(root, passage.movie, video=passage.video)
    labels = read(LABELS, ["trajectory", "label"])
    faces = _labelled(faces[faces["frame"].between(first, last)], labels, read(PARTS), mentions)

    # The most seen get the first colours, which differ the most.
    characters = dict.fromkeys([*faces["character"].value_counts().index, *mentions["character"].dropna()])
    colours: dict[str | None, Colour] = dict(zip(characters, cycle(PALETTE), strict=False))
    faces = faces.assign(thin=False, colour=faces["character"].map(lambda name: colours.get(name, GREY)))
    outlines = faces.drop(columns=FACE).rename(columns=dict(zip(BODY, FACE, strict=True))).assign(thin=True, label="")
    layers = [*([outlines] if bodies else []), *_objects(read(OBJECTS)), faces]

    cues = []
    for row in passage.clips.fillna({"start": 0, "end": np.inf}).merge(captions, on="clip").to_dict("records"):
        own = mentions[(mentions["clip"] == row["clip"]) & (mentions["caption"] == row["caption"])]
        words = [Words(piece.text, colours.get(piece.character, WHITE)) for piece in cut_at_names(row["text"], own)]
        cues.append(Cue(row["start"], row["end"], GENERATED + words if row["generated"] else words))
    return Marks(pd.concat(layers, ignore_index=True)[MARK], cues)


def _read(root: Path, passage: Passage, table: Table, columns: list[str] | None = None) -> pd.DataFrame:
    rows = table.read(root, passage.movie, columns) if table.path(root).exists() else table.empty()
    return rows[rows["clip"].isin(passage.clips["clip"])] if "clip" in rows else rows


def _labelled(faces: pd.DataFrame, labels: pd.DataFrame, parts: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """Add each box's `label`, and its `character` if it has one. What is not a face is dropped."""
    faces = faces.merge(labels[["trajectory", "label"]], how="left")
    for part in parts[parts["trajectory"].isin(faces["trajectory"])].to_dict("records"):
        inside = faces["frame"].between(part["first_frame"], part["last_frame"])
        faces.loc[inside & (faces["trajectory"] == part["trajectory"]), "label"] = part["label"]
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
