"""An event: a stretch of video, its sentence, and the boxes of the sentence's object words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from mvad_names.files import digest

FRAMES = 10  # an event is shown by the middles of this many equal parts
WIDTH = 720  # annotated boxes are in a frame resized to this width

ENTITIES = "entities"  # the caption set that has the boxes
TRAINING, VALIDATION, TESTING, HIDDEN = "training", "validation", "testing", "hidden_test"
PRETRAINING, UNCAPTIONED = "pretraining", "uncaptioned"


class Word(NamedTuple):
    """A token that names an object: its place in the sentence and its class."""

    place: int
    name: str


class Annotation(NamedTuple):
    """One box and the words that share it. A skeleton file withholds the frame and the box."""

    words: tuple[Word, ...]
    frame: int | None = None
    box: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Event:
    """`movie` is a caption set or a movie. `start` and `end` are seconds, or None for the whole video."""

    movie: str
    video: str
    segment: str
    split: str
    start: float | None = None
    end: float | None = None
    tokens: tuple[str, ...] = ()
    annotations: tuple[Annotation, ...] = ()

    @property
    def id(self) -> str:
        return f"{self.movie}/{self.video}/{self.segment}"

    @cached_property
    def window(self) -> str:
        """The same for all the sentences of one stretch of video."""
        return digest([self.movie, self.video, self.start, self.end])[:20]

    @property
    def words(self) -> list[Word]:
        """The annotated words in the sentence's order, each with the class that its first box gives it."""
        names: dict[int, str] = {}
        for annotation in self.annotations:
            for word in annotation.words:
                names.setdefault(word.place, word.name)
        return [Word(*word) for word in sorted(names.items())]

    @property
    def frames(self) -> list[int]:
        """Which of the ten frames hold a box."""
        return sorted({annotation.frame for annotation in self.annotations if annotation.frame is not None})


def annotated_sizes(videos: pd.DataFrame) -> dict[str, tuple[float, float]]:
    """By video id, the width and height of the frame that its annotated boxes are in."""
    videos = videos[videos["movie"] == ENTITIES]
    heights = WIDTH * videos["height"] / videos["width"]
    return {video: (WIDTH, height) for video, height in zip(videos["video"], heights, strict=True)}
