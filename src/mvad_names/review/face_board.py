"""A queue of faces as the page shows it: the list of questions, and one of them with all that supports it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mvad_names.review.face_questions import Question, least_typical_first
from mvad_names.review.state import MovieState
from mvad_names.review.view import View, listing
from mvad_names.tables.naming import UNKNOWN, WRONG

MOST_CAPTIONS, EXAMPLES = 12, 3  # as many as the page has room for


def face_board(state: MovieState, view: View, questions: list[Question], showing: Sequence[int]) -> dict[str, Any]:
    """The question in front is that with the most of the faces in `showing`; failing that, the view's own."""
    at = view.place([question.id for question in questions])
    if showing and any(shared := [np.isin(question.faces, showing).sum() for question in questions]):
        at = int(np.argmax(shared))

    def row(question: Question) -> dict[str, Any]:
        face = state.typical(question.faces)
        return {"id": question.id, "label": question.label, "size": len(question.faces), "face": face}

    return listing(questions, at, row) | {"question": _in_full(state, questions[at]) if questions else None}


def _in_full(state: MovieState, question: Question) -> dict[str, Any]:
    faces = least_typical_first(question, state.joined.evidence, state.identities).tolist()
    return {
        **vars(question),
        "faces": faces,
        "reason": question.reason + _why_nameless(state, question),
        "notes": {face: "split" for face in faces if face in state.verdicts and len(state.verdicts[face].parts) > 1},
        "examples": _examples(state, question),
        "captions": _support(state, question),
    }


def _examples(state: MovieState, question: Question) -> list[int]:
    """A few other faces that have the proposed name already, to compare with."""
    if question.label in (None, UNKNOWN, WRONG):
        return []
    named = np.flatnonzero(state.identities.decided == state.identities.labels.index(str(question.label)))
    return [state.typical(some) for some in np.array_split(np.setdiff1d(named, question.faces), EXAMPLES) if len(some)]


def _support(state: MovieState, question: Question) -> list[dict[str, Any]]:
    """Captions naming the label in these faces' clips, the most prominent face first; with no label, anyone."""
    rows = state.sightings
    relevant = np.isin(rows["face"], question.faces) & (rows["character"] == question.label if question.label else True)
    rows = rows[relevant].drop_duplicates(["clip", "caption"]).head(MOST_CAPTIONS)
    return [
        {"face": face, "text": state.movie.texts[clip, caption], "start": start, "end": end}
        for face, clip, caption, start, end in rows[["face", "clip", "caption", "start", "end"]].to_numpy().tolist()
    ]


def _why_nameless(state: MovieState, question: Question) -> str:
    """Why the captions beside a nameless question do not name it, where that is plain."""
    if question.label is not None or question.alternatives:
        return ""
    clips, faces, characters = (state.sightings[column].to_numpy() for column in ("clip", "face", "character"))
    own = np.isin(faces, question.faces)
    bears_it = np.array(state.identities.labels, object)[state.identities.chances.argmax(axis=1)[faces]] == characters
    said, taken = (set(zip(clips[rows], characters[rows], strict=True)) for rows in (own, bears_it & ~own))
    return " Each name in the captions fits another face in its clip." if said and said <= taken else ""
