"""A queue of captions as the page shows it: each SOMEONE with a proposed name, and the face that is meant."""

from typing import Any, NamedTuple

import pandas as pd

from mvad_names.review.state import MovieState
from mvad_names.review.view import View, listing
from mvad_names.tables.naming import UNKNOWN

SURE = 0.9
"""From this confidence on, a glance at the face will do, and the clip need not play."""
PAGE = 8
"""SOMEONEs, which a laptop's screen shows without scrolling: none may be accepted unseen."""
TAKEN = 0.7
"""A face this likely to be a character is theirs until a reviewer points at it and says otherwise."""


class Question(NamedTuple):
    """Who is `start` to `end` of this caption? `label` is the proposal or, once there is one, the answer."""

    clip: str
    caption: int
    start: int
    end: int
    label: str | None
    confidence: float | None = None
    face: int | None = None

    @property
    def id(self) -> str:
        return question_id(self.clip, self.caption, self.start)

    @property
    def sure(self) -> bool:
        return self.face is not None and (self.confidence or 0) >= SURE


def question_id(clip: str, caption: int, start: int) -> str:
    return f"{clip}/{caption}/{start}"


def caption_board(state: MovieState, view: View) -> dict[str, Any]:
    position = dict(zip(state.movie.clips["clip"].tolist(), state.movie.clips["position"].tolist(), strict=True))
    waiting = view.queue == "someone"
    questions = sorted(_open(state) if waiting else _answered(state), key=lambda one: (position[one.clip], *one[1:3]))
    sure = [question for question in questions if question.sure]
    if waiting and view.order == "doubt":
        questions.sort(key=lambda question: question.confidence or 0)
    elif waiting and view.order == "sure":
        questions = sorted(sure, key=lambda question: question.label or "")  # a stranger stands out among one person
    at = view.place([question.id for question in questions])

    def row(question: Question) -> dict[str, Any]:
        return {"id": question.id, **question._asdict(), "text": state.movie.texts[question.clip, question.caption]}

    board = listing(questions, at, row) | {"sure": len(sure), "question": None}
    if questions:
        front = questions[at] if waiting else _with_face(state, questions[at])
        board["question"] = row(front) | {"mentions": state.mentions_in(front.clip, front.caption)}
        board["page"] = [row(question) for question in questions[at : at + PAGE]]
    return board


def answered(state: MovieState) -> pd.DataFrame:
    mentions = state.people.mentions
    return mentions[(mentions["origin"] == "review") & ~mentions.index.isin(state.someones.index)]


def bears_name(state: MovieState, face: int, clip: str, name: str, beside_name: bool) -> bool:
    """Whether a name given to a SOMEONE is also that of the proposed face, at which the reviewer did not point.

    The wrong face may have been proposed. So it must not seem to be someone else, and no other face in the clip may
    be that person. Nor may any other be nameless, unless the reviewer saw this one `beside_name` in the picker.
    """
    if face in state.verdicts or (state.movie.ids[face], name) in state.joined.answers.refused:
        return False
    if (likeliest := _likeliest(state, face)) == name:
        return True
    if likeliest != UNKNOWN and state.identities.chances[face].max() >= TAKEN:
        return False
    cluster = state.joined.evidence.cluster
    others = {_likeliest(state, other) for other in state.faces_in(clip) if cluster[other] != cluster[face]}
    return name not in others and (beside_name or UNKNOWN not in others)


def _open(state: MovieState) -> list[Question]:
    if not len(state.someones):
        return []
    columns = [*Question._fields[:4], "character", "confidence", "trajectory", "refused"]
    answers, questions = state.joined.answers, []
    for *place, name, confidence, trajectory, refused in zip(
        *(state.proposals[c].tolist() for c in columns), strict=True
    ):
        # A stranger's face still has a likeliest name, but none is proposed that a reviewer has ruled out.
        ruled_out = answers.decided.get(trajectory, name) != name or (trajectory, name) in answers.refused
        label = None if pd.isna(name) or name == refused or ruled_out else name
        # Once a sure name was refused, the next is not trusted: it comes first, and on no page of sure ones.
        trusted = confidence if label and pd.isna(refused) else None
        questions.append(Question._make((*place, label, trusted, state.movie.number.get(trajectory))))
    return questions


def _answered(state: MovieState) -> list[Question]:
    rows = answered(state).fillna({"character": UNKNOWN})
    return [Question(*row) for row in rows[[*Question._fields[:4], "character"]].to_numpy().tolist()]


def _with_face(state: MovieState, question: Question) -> Question:
    named = (face for face in state.faces_in(question.clip) if _likeliest(state, face) == question.label != UNKNOWN)
    return question._replace(face=next(named, None))


def _likeliest(state: MovieState, face: int) -> str:
    return state.identities.labels[state.identities.chances[face].argmax()]
