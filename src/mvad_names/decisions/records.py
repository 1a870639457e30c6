"""What a decision says. It names content, times, boxes and words, which outlive any number that a stage gives.

A line of the log is a `Decision` as JSON, less the fields that have their default. Format 2 added `refusals`, `cast`,
`knows` and a mention's `refused`, and holds several `mentions` where format 1 held one `mention`.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated, Final, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import AfterValidator, AliasChoices, AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

from mvad_names.tables.naming import UNKNOWN, WRONG

FORMAT: Final = 2
MARK_SECONDS = 0.25  # close enough for any piece of a trajectory that holds a track to hold marks too
LONGEST_NAME = 200


@lru_cache
def tidy_name(name: str) -> str:
    """One spelling for what looks the same on a screen."""
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(tidy) <= LONGEST_NAME or re.search(r"[\x00-\x1f\x7f]", tidy):
        raise ValueError(f"a name has 1 to {LONGEST_NAME} printable characters")
    return tidy


def _not_a_label(name: str) -> str:
    if name in (UNKNOWN, WRONG):
        raise ValueError(f"`{name}` is a label, and cannot be a character's name")
    return name


Name = Annotated[str, AfterValidator(tidy_name)]
Character = Annotated[Name, AfterValidator(_not_a_label)]


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Face(_Record):
    """A label for the face that stands in these boxes at these times. A divided trajectory has one for each piece."""

    label: Name
    video: str
    """Only for people to read."""
    sha256: str
    """Of the video file."""
    marks: Annotated[list[tuple[float, float, float, float, float]], Field(min_length=1)]
    """Seconds from the first frame, then x_min, y_min, x_max, y_max: every `MARK_SECONDS`, and at the end."""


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
    refused: Name | None = None


class CastChange(_Record):
    """A character `becomes` another name, which is a merge if someone has it already, or with none leaves the cast."""

    character: Character
    becomes: Character | None = None
    sha256: str | None = None
    """Of one of the movie's videos, by which the movie is known if its folder is renamed."""


class Decision(_Record):
    """One action of one reviewer, which is saved, and undone, as a whole."""

    format: Literal[1, 2]
    id: str
    at: AwareDatetime
    """Orders the decisions. It is later than any that the writer could see, whatever its clock says."""
    reviewer: Name
    movie: str
    undoes: str | None = None
    """The `id` of a decision that no longer counts. To undo an undo is to redo."""
    settles: bool = False
    """The reviewer saw that others disagreed on these faces, and ruled."""
    mentions: Annotated[
        tuple[Mention, ...],
        Field(validation_alias=AliasChoices("mentions", "mention")),  # format 1 has one `mention`, or null
        BeforeValidator(lambda given: [given] if isinstance(given, dict) else given or ()),
    ] = ()
    faces: tuple[Face, ...] = ()
    refusals: tuple[Face, ...] = ()
    """Faces, each with a label that it does not have."""
    cast: CastChange | None = None
    knows: tuple[str, ...] = ()
    """The cast changes that its maker had seen. A name that one of them freed is here a new character's."""


def mark_face(label: str, video: str, sha256: str, times: ArrayLike, boxes: ArrayLike) -> Face:
    """A decision on one face, from its rising times (n,) in seconds from the video's first frame and boxes (n, 4)."""
    marks, _ = thin(np.asarray(times, dtype=float), np.asarray(boxes), np.array([0, np.size(times)]))
    return Face(label=label, video=video, sha256=sha256, marks=marks.tolist())


def thin(
    times: NDArray[np.float64], boxes: NDArray[np.float32], bounds: NDArray[np.intp]
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """The marks (m, 5) of many faces at once, and their bounds. Face i has the rows from bounds[i] to bounds[i + 1]."""
    firsts, counts = bounds[:-1], np.diff(bounds)
    starts = np.repeat(times[firsts], counts)
    step = (times - starts) // MARK_SECONDS
    keep = np.diff(step, prepend=-1) > 0
    keep[bounds[:-1]] = keep[bounds[1:] - 1] = True
    marks = np.column_stack([times[keep].round(3), boxes[keep].astype(float).round(1)])
    return marks, np.flatnonzero(keep).searchsorted(bounds)
