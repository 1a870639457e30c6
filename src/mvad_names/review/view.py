"""What a tab is looking at, and the stretch of a queue that it is sent."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from pydantic import BaseModel, NonNegativeInt

from mvad_names.decisions.records import Name

LISTED_AROUND = 30  # questions on each side of the one in front; a queue may hold thousands


class View(BaseModel):
    """`token` is that of the `Movie` to which its face numbers refer."""

    reviewer: Name
    movie: str
    token: str | None = None
    queue: Literal["open", "check", "disputed", "named", "someone", "answered"] = "open"
    order: Literal["doubt", "film", "sure"] = "doubt"
    """Of the queue `someone`: the least sure first, as in the film, or the sure ones a page at a time."""
    question: str | None = None
    position: NonNegativeInt = 0
    """Where in the queue to go on if `question` is gone, so that skipped questions stay skipped."""
    knows: list[str] = []
    """The cast changes that the tab has shown."""

    def place(self, questions: list[str]) -> int:
        if self.question in questions:
            return questions.index(self.question)
        return self.position if self.position < len(questions) else 0


def listing[T](questions: Sequence[T], at: int, row: Callable[[T], dict[str, Any]]) -> dict[str, Any]:
    """The rows around the question in front, and how many come `before` and `after` those."""
    before = max(at - LISTED_AROUND, 0)
    rows = [row(question) for question in questions[before : at + LISTED_AROUND]]
    return {"questions": rows, "position": at, "before": before, "after": len(questions) - before - len(rows)}
