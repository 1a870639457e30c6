"""One run of the app: the log, the movies that are open, and what each page is told."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, NonNegativeInt

from mvad_names.decisions.log import Log, in_force, next_redo
from mvad_names.decisions.records import CastChange, Decision, Name
from mvad_names.decisions.votes import reviewer_key
from mvad_names.errors import UserError
from mvad_names.project.applying import Runner, is_unfinished
from mvad_names.project.layout import Project
from mvad_names.project.snapshots import Snapshots
from mvad_names.review.caption_board import answered, bears_name, caption_board, question_id
from mvad_names.review.face_board import face_board
from mvad_names.review.face_questions import decided_questions, open_questions
from mvad_names.review.movie import Movie
from mvad_names.review.state import MovieState
from mvad_names.review.view import View
from mvad_names.tables.naming import UNKNOWN, WRONG

OPEN_MOVIES = 4  # in memory, for the tabs of a few reviewers
LABELS_TOLD = 3  # in the line that says what was saved


class MentionAnswer(BaseModel):
    """Who `text[start:end]` means, as in a `Mention`, and the `face` that was proposed for it or `pointed` at."""

    clip: str
    caption: int
    text: str
    start: NonNegativeInt
    end: NonNegativeInt
    person: bool = True
    character: Name | None = None
    refused: Name | None = None
    face: int | None = None
    pointed: bool = False
    beside_name: bool = False


class Session:
    """One thread at a time."""

    def __init__(self, project: Project, log: Log) -> None:
        self.project, self.log, self.snapshots = project, log, Snapshots(project)
        self.runner = Runner(project)
        self.states: dict[str, MovieState] = {}

    def overview(self) -> dict[str, Any]:
        snapshot, decisions = self.snapshots.latest(), self.log.read()
        contents = set(snapshot.videos["sha256"].tolist())
        orphans = sum(face.sha256 not in contents for one in decisions for face in one.faces + one.refusals)
        return {"movies": snapshot.movies, "orphans": orphans, **self._unapplied(decisions)}

    def progress(self, movie: str) -> dict[str, int]:
        """Of a movie that need not stay open."""
        state = self._latest(movie)
        state.sync(self.log.read())
        return state.progress()

    def state(self, movie: str, token: str | None) -> MovieState:
        """The movie as a tab knows it, with every decision on the disk. With no token, as the pipeline last left it."""
        if not (state := self.states.get(token or "")):
            state = self._latest(movie)
            others = [item for item in self.states.items() if item[0] != state.movie.token]
            self.states = dict([*others, (state.movie.token, state)][-OPEN_MOVIES:])
        if token and token != state.movie.token:
            raise UserError("The pipeline has found other faces since this page was opened. Reload it.")
        state.sync(self.log.read())
        return state

    def board(self, view: View, showing: Sequence[int] = ()) -> dict[str, Any]:
        """All that a movie's page shows. A queue of faces turns to those in `showing`."""
        state, history = self.state(view.movie, view.token), self.log.history()
        queues = decided_questions(state.verdicts, view.reviewer)
        sizes = {name: sum(len(question.faces) for question in queue) for name, queue in queues.items()}
        sizes |= {"open": len(state.movie.ids) - len(state.verdicts)}
        sizes |= {"someone": len(state.someones), "answered": len(answered(state))}
        if view.queue == "open":
            refused = [state.movie.number[name] for name, label in state.joined.answers.refused if label == UNKNOWN]
            queues["open"] = open_questions(state.joined.evidence, state.identities, refused)
        own = [decision for decision in history if _is_own(decision, view)]
        last, redo = next(reversed(in_force(own)), None), next_redo(own)
        of_faces = view.queue in queues
        return {
            **(face_board(state, view, queues[view.queue], showing) if of_faces else caption_board(state, view)),
            "token": state.movie.token,
            "queue": view.queue,
            "order": view.order,
            "knows": [decision.id for decision in state.cast_changes],
            "queues": sizes,
            "cast": state.cast(),
            "progress": state.progress(),
            **self._unapplied(in_force(history)),
            "undo": last and {"id": last.id, "text": _summary(last)},
            "redo": redo and {"id": redo.id},
        }

    def label(self, view: View, faces: list[int], label: str, refused: list[int]) -> dict[str, Any]:
        """The faces in `refused` do not have the label."""
        state = self._state_of(view, [*faces, *refused])
        refusals = [mark for face in refused for mark in state.movie.mark(face, {0: label})]
        marked = state.mark(faces, label, view.reviewer)
        return self._save(view, faces=marked, refusals=refusals, settles=_settles(view, state, faces))

    def divide(self, view: View, face: int, starts: dict[int, str]) -> dict[str, Any]:
        state = self._state_of(view, [face])
        return self._save(view, faces=state.movie.mark(face, starts), settles=_settles(view, state, [face]))

    def answer(self, view: View, answers: list[MentionAnswer]) -> dict[str, Any]:
        state = self._state_of(view, [answer.face for answer in answers if answer.face is not None])
        return self._save(view, **_mentions_and_faces(state, answers, view.reviewer))

    def foresee(self, view: View, answers: list[MentionAnswer]) -> dict[str, Any]:
        """The `question` that would follow these answers. Nothing is saved, but to give them next takes no time."""
        state = self._state_of(view, [answer.face for answer in answers if answer.face is not None])
        said = _mentions_and_faces(state, answers, view.reviewer)
        state.sync([*self.log.read(), self.log.draft(view.reviewer, state.movie.name, knows=view.knows, **said)])
        try:
            return {"question": caption_board(state, view)["question"]}
        finally:
            state.sync(self.log.read())

    def recast(self, view: View, character: str, becomes: str | None) -> dict[str, Any]:
        """Rename a character, merge them into another, or with no new name remove them."""
        state = self._state_of(view, [])
        if character == becomes or character not in [member["name"] for member in state.cast()]:
            raise UserError(f"{character} has that name already, or is no longer in the cast.")
        change = CastChange(
            character=character, becomes=becomes, sha256=min(state.movie.videos["sha256"], default=None)
        )
        return self._save(view, cast=change)

    def undo(self, view: View, name: str) -> dict[str, Any]:
        """Take back one's own decision and show what it was about; or take back an undo."""
        state = self._state_of(view, [])
        own = [decision for decision in self.log.history() if _is_own(decision, view)]
        if not (target := next((one for one in (*in_force(own), next_redo(own)) if one and one.id == name), None)):
            return self.board(view) | {"saved": "That was done already"}
        faces, waiting = state.faces_of(name), _someones(state)
        self.log.append(view.reviewer, target.movie, undoes=name)
        reopened = _someones(self.state(view.movie, view.token)) - waiting
        about = next((decision for decision in own if decision.id == target.undoes), target)
        told = f"{'Redone' if target.undoes else 'Undone'}: {_summary(about)}"
        return self.board(view.model_copy(update={"question": min(reopened, default=None)}), faces) | {"saved": told}

    def close(self) -> None:
        self.runner.close()
        self.snapshots.close()

    def _state_of(self, view: View, faces: list[int]) -> MovieState:
        if not view.token:
            raise UserError("A decision must come with the token of the movie that it is about.")
        state = self.state(view.movie, view.token)
        state.movie.check(faces)
        return state

    def _save(self, view: View, **said: Any) -> dict[str, Any]:
        movie = self.states[view.token or ""].movie.name
        decision = self.log.append(view.reviewer, movie, knows=view.knows, **said)
        onward = view if view.queue == "someone" or not decision.faces else view.model_copy(update={"question": None})
        return self.board(onward) | {"saved": _summary(decision)}

    def _latest(self, name: str) -> MovieState:
        snapshot = self.snapshots.latest()
        if name not in snapshot.movies:
            raise UserError(f"The source has no movie called {name}.")
        current = (one for one in self.states.values() if one.movie.snapshot is snapshot and one.movie.name == name)
        return next(current, None) or MovieState(Movie(snapshot, name))

    def _unapplied(self, decisions: list[Decision]) -> dict[str, Any]:
        """How many decisions and undos no run has read, and whether the last run stopped before it applied its own."""
        pending = len(self.snapshots.latest().ingested ^ {decision.id for decision in decisions})
        return {"pending": pending, "unfinished": is_unfinished(self.project)}


def _mentions_and_faces(state: MovieState, answers: list[MentionAnswer], reviewer: str) -> dict[str, Any]:
    """The fields of a `Decision`. A name for a SOMEONE is also the name of the face that is meant."""
    names = {
        one.face: one.character
        for one in answers
        if one.face is not None and one.character and one.character not in (UNKNOWN, WRONG)
        if one.pointed or bears_name(state, one.face, one.clip, one.character, one.beside_name)
    }
    new = {face: name for face, name in names.items() if not _has_label(state, face, name)}
    words = (answer.model_dump(exclude={"face", "pointed", "beside_name"}) for answer in answers)
    return {
        "mentions": [state.movie.mention(**one) for one in words],
        "faces": [mark for face, name in new.items() for mark in state.mark([face], name, reviewer)],
    }


def _settles(view: View, state: MovieState, faces: list[int]) -> bool:
    """From the queue of disagreements, the player reaches other faces too. A word on those is one vote."""
    return view.queue == "disputed" and any(face in state.verdicts and state.verdicts[face].disputed for face in faces)


def _has_label(state: MovieState, face: int, label: str) -> bool:
    return face in state.verdicts and any(part.label == label for part in state.verdicts[face].parts)


def _is_own(decision: Decision, view: View) -> bool:
    return decision.movie == view.movie and reviewer_key(decision.reviewer) == reviewer_key(view.reviewer)


def _someones(state: MovieState) -> set[str]:
    return {question_id(*row) for row in state.someones[["clip", "caption", "start"]].to_numpy().tolist()}


def _summary(decision: Decision) -> str:
    if change := decision.cast:
        return f"{change.character} {f'is now {change.becomes}' if change.becomes else 'has left the cast'}"
    if len(decision.mentions) > 1:
        return f"{sum(not mention.refused for mention in decision.mentions)} SOMEONEs named"
    if decision.mentions:
        (mention,) = decision.mentions
        if not mention.person or mention.character == WRONG:
            return f"“{mention.words}” is not a mention"
        who = "stays as it is" if mention.character in (None, UNKNOWN) else f"is {mention.character}"
        return f"“{mention.words}” {who}{', with the face' * bool(decision.faces)}"
    labels = list(dict.fromkeys(face.label for face in decision.faces))
    count = f"{len(decision.faces):,} face{'s' * (len(decision.faces) != 1)}"
    others = " and others" if len(labels) > LABELS_TOLD else ""
    left_out = f", {len(decision.refusals)} left out" if decision.refusals else ""
    return f"{count} as {' and '.join(labels[:LABELS_TOLD])}{others}{left_out}"
