"""One run of the app: the log, the movies that are open, and what each page is told."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, NonNegativeInt

from mvad_names.decisions.faces import reviewed_labels
from mvad_names.decisions.log import Log
from mvad_names.decisions.match import BOX_COLUMNS
from mvad_names.decisions.records import Decision, Name
from mvad_names.decisions.rows import face_rows
from mvad_names.decisions.votes import reviewer_key
from mvad_names.errors import UserError
from mvad_names.review.desk import Desk
from mvad_names.review.editions import Editions
from mvad_names.review.movie import Movie
from mvad_names.review.questions import Question
from mvad_names.tables.tracks import BOXES

OPEN_MOVIES = 4
LISTED_QUESTIONS = 30


class View(BaseModel):
    """What a tab is looking at. `edition` is the `Movie.token` that its face numbers refer to."""

    reviewer: Name
    movie: str
    edition: str | None = None
    queue: Literal["open", "check", "disputed", "named"] = "open"
    question: str | None = None
    position: NonNegativeInt = 0
    """Where in the queue to go on if `question` is gone, so that skipped questions stay skipped."""


class Session:
    """Tables are read below `data`, and decisions kept in `decisions`. One thread at a time."""

    def __init__(self, data: Path, decisions: Path, cache: Path) -> None:
        self.log, self.editions = Log(decisions), Editions(data, cache)
        self.desks: dict[str, Desk] = {}

    def project(self) -> dict[str, Any]:
        edition, decisions = self.editions.latest(), self.log.read()
        contents = set(edition.videos["sha256"].tolist())
        orphans = sum(face.sha256 not in contents for decision in decisions for face in decision.faces)
        return {"movies": edition.movies, "pending": self._pending(decisions), "orphans": orphans}

    def progress(self, movie: str) -> dict[str, int]:
        """As `Desk.progress`, without opening the movie."""
        edition = self.editions.latest()
        contents = set(edition.videos.loc[edition.videos["movie"] == movie, "sha256"].tolist())
        ours = [decision for decision in self.log.read() if any(face.sha256 in contents for face in decision.faces)]
        reviewed = reviewed_labels(movie, face_rows(ours), edition.videos, BOXES.read(edition.root, movie, BOX_COLUMNS))
        return {**reviewed.counts, "faces": reviewed.counts["trajectories"], "unmatched": len(reviewed.unmatched)}

    def desk(self, movie: str, token: str | None) -> Desk:
        """The movie as a tab knows it, with every decision on the disk. With no token, as the pipeline last left it."""
        desk = self.desks.get(token or "") or self._open(movie)
        if token and token != desk.movie.token:
            raise UserError("The pipeline has found other faces since this page was opened. Reload it.")
        desk.sync(self.log.read())
        return desk

    def board(self, view: View, showing: Sequence[int] = ()) -> dict[str, Any]:
        """On the desk is the question with the most of the faces in `showing`; failing that, the view's own."""
        desk, decisions = self.desk(view.movie, view.edition), self.log.read()
        queues = desk.queues(view.reviewer)
        questions = queues[view.queue]
        onward = view.position if view.position < len(questions) else 0
        at = next((number for number, question in enumerate(questions) if question.id == view.question), onward)
        if showing and any(shared := [np.isin(question.faces, showing).sum() for question in questions]):
            at = int(np.argmax(shared))
        listed = questions[: at + LISTED_QUESTIONS]
        last = next((decision for decision in reversed(decisions) if _is_own(decision, view)), None)
        return {
            "edition": desk.movie.token,
            "queue": view.queue,
            "queues": {name: sum(len(question.faces) for question in queue) for name, queue in queues.items()},
            "questions": [
                {"id": one.id, "label": one.label, "size": len(one.faces), "face": desk.typical(one.faces)}
                for one in listed
            ],
            "more": len(questions) - len(listed),
            "question": _in_full(desk, questions[at]) if questions else None,
            "cast": desk.cast(),
            "progress": desk.progress(),
            "pending": self._pending(decisions),
            "undo": last and {"id": last.id, "text": _summary(last)},
        }

    def label(self, view: View, faces: list[int], label: str, rejected: list[int]) -> dict[str, Any]:
        desk = self._desk_of(view, [*faces, *rejected])
        marked = desk.label(faces, label, view.reviewer)
        decision = self.log.append(view.reviewer, desk.movie.name, faces=marked, settles=_settles(view, desk, faces))
        desk.reject(decision, label, rejected)
        return self._after(view, _summary(decision))

    def split(self, view: View, face: int, starts: dict[int, str]) -> dict[str, Any]:
        desk = self._desk_of(view, [face])
        marked = desk.movie.mark(face, starts)
        decision = self.log.append(view.reviewer, desk.movie.name, faces=marked, settles=_settles(view, desk, [face]))
        return self._after(view, _summary(decision))

    def correct(self, view: View, **words: Any) -> dict[str, Any]:
        desk = self._desk_of(view, [])
        decision = self.log.append(view.reviewer, desk.movie.name, mentions=[desk.mention(**words)])
        return self._after(view, _summary(decision))

    def undo(self, view: View, name: str) -> dict[str, Any]:
        faces = self._desk_of(view, []).faces_of(name)
        undone = next((one for one in self.log.read() if one.id == name and _is_own(one, view)), None)
        if undone:
            self.log.append(view.reviewer, undone.movie, undoes=name)
        return self._after(view, f"Undone: {_summary(undone)}" if undone else "That was undone already", faces)

    def close(self) -> None:
        self.editions.close()

    def _desk_of(self, view: View, faces: list[int]) -> Desk:
        if not view.edition:
            raise UserError("A decision must say which edition of the movie it is about.")
        desk = self.desk(view.movie, view.edition)
        desk.movie.check(faces)
        return desk

    def _after(self, view: View, saved: str, showing: Sequence[int] = ()) -> dict[str, Any]:
        return {**self.board(view.model_copy(update={"question": None}), showing), "saved": saved}

    def _open(self, name: str) -> Desk:
        edition = self.editions.latest()
        if name not in edition.movies:
            raise UserError(f"The source has no movie called {name}.")
        for desk in self.desks.values():
            if desk.movie.edition is edition and desk.movie.name == name:
                return desk
        desk = Desk(Movie(edition, name))
        others = [(token, other) for token, other in self.desks.items() if token != desk.movie.token]
        self.desks = dict([*others, (desk.movie.token, desk)][-OPEN_MOVIES:])
        return desk

    def _pending(self, decisions: list[Decision]) -> int:
        return len(self.editions.latest().applied ^ {decision.id for decision in decisions})


def _settles(view: View, desk: Desk, faces: list[int]) -> bool:
    """From the queue of disagreements, the player reaches other faces too. A word on those is one vote."""
    return view.queue == "disputed" and any(face in desk.verdicts and desk.verdicts[face].disputed for face in faces)


def _is_own(decision: Decision, view: View) -> bool:
    return decision.movie == view.movie and reviewer_key(decision.reviewer) == reviewer_key(view.reviewer)


def _in_full(desk: Desk, question: Question) -> dict[str, Any]:
    faces = desk.ordered(question)
    return {
        **vars(question),
        "faces": faces,
        "reason": desk.reason(question),
        "notes": {face: "split" for face in faces if face in desk.verdicts and len(desk.verdicts[face].parts) > 1},
        "examples": desk.examples(question),
        "captions": desk.support(question),
    }


def _summary(decision: Decision) -> str:
    for mention in decision.mentions:
        return f"“{mention.words}” is {(mention.character or 'SOMEONE') if mention.person else 'not a mention'}"
    labels = list(dict.fromkeys(face.label for face in decision.faces))
    count = f"{len(decision.faces):,} face{'s' * (len(decision.faces) != 1)}"
    return f"{count} as {' and '.join(labels[:3])}{' and others' * (len(labels) > 3)}"
