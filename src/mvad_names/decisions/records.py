"""What a decision says. It names content, times, boxes and words, which outlive any number that a stage gives."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import Annotated, Final, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from mvad_names.tables.naming import UNKNOWN, WRONG
from mvad_names.tables.review import FACE_DECISIONS, MENTION_DECISIONS

FORMAT: Final = 1
MARK_SECONDS = 0.25  # close enough for any piece of a trajectory that holds a track to hold marks too
LONGEST_NAME = 200


@lru_cache
def tidy_name(name: str) -> str:
    """One spelling for what looks the same on a screen."""
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(tidy) <= LONGEST_NAME or re.search(r"[\x00-\x1f\x7f]", tidy):
        raise ValueError(f"a name has 1 to {LONGEST_NAME} printable characters")
    return tidy


Name = Annotated[str, AfterValidator(tidy_name)]


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Face(_Record):
    """A label for the face that stands in these boxes at these times. A mark is a time and a box."""

    label: Name
    video: str
    sha256: str
    marks: Annotated[list[tuple[float, float, float, float, float]], Field(min_length=1)]


class Mention(_Record):
    """Who some words of a caption mean. `MENTION_DECISIONS` describes the fields."""

    clip: str
    timeline: str | None = None
    time: float | None = None
    before: str
    words: Annotated[str, Field(pattern=r"\S")]
    after: str
    occurrence: int = 0
    person: bool = True
    character: Name | None = None


class Decision(_Record):
    """One action of one reviewer, which is saved, and undone, as a whole."""

    format: Literal[1]
    id: str
    at: AwareDatetime
    reviewer: Name
    movie: str
    undoes: str | None = None
    settles: bool = False
    mention: Mention | None = None
    faces: tuple[Face, ...] = ()


def mark_face(label: str, video: str, sha256: str, times: ArrayLike, boxes: ArrayLike) -> Face:
    """A decision on one face, from its rising times (n,) in seconds from the video's first frame and boxes (n, 4)."""
    marks, _ = thin(np.asarray(times, dtype=float), np.asarray(boxes), np.array([0, np.size(times)]))
    return Face(label=label, video=video, sha256=sha256, marks=marks.tolist())


def thin(times: np.ndarray, boxes: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The marks (m, 5) of many faces at once, and their bounds. Face i has the rows from bounds[i] to bounds[i + 1]."""
    step = (times - np.repeat(times[bounds[:-1]], np.diff(bounds))) // MARK_SECONDS
    keep = np.diff(step, prepend=-1) > 0
    keep[bounds[:-1]] = keep[bounds[1:] - 1] = True
    marks = np.column_stack([times[keep].round(3), boxes[keep].astype(float).round(1)])
    return marks, np.flatnonzero(keep).searchsorted(bounds)


def in_force(decisions: Iterable[Decision]) -> list[Decision]:
    """The decisions that nobody undid, oldest first, each once."""
    by_id = {decision.id: decision for decision in decisions}
    undone = {decision.undoes for decision in by_id.values()}
    standing = (decision for decision in by_id.values() if decision.id not in undone and not decision.undoes)
    return sorted(standing, key=lambda decision: (decision.at, decision.id))


def face_rows(decisions: Iterable[Decision]) -> pd.DataFrame:
    """Rows of `FACE_DECISIONS`."""
    rows = [
        (
            *_head(decision),
            face.video,
            face.sha256,
            face.label,
            decision.settles,
            np.fromiter(chain(*face.marks), float),
        )
        for decision in decisions
        for face in decision.faces
    ]
    return pd.DataFrame(rows, columns=list(FACE_DECISIONS.columns))


def mention_rows(decisions: Iterable[Decision]) -> pd.DataFrame:
    """Rows of `MENTION_DECISIONS`. Given to words, the label `unknown` means SOMEONE, and `wrong` no mention."""
    rows = [(*_head(decision), *decision.mention.model_dump().values()) for decision in decisions if decision.mention]
    table = pd.DataFrame(rows, columns=list(MENTION_DECISIONS.columns))
    given = table["character"]
    return table.assign(character=given.mask(given.isin([UNKNOWN, WRONG])), person=table["person"] & (given != WRONG))


def _head(decision: Decision) -> tuple[str, float, str, str]:
    return decision.id, decision.at.timestamp(), decision.reviewer, decision.movie
