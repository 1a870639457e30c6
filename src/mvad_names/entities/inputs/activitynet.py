"""Reading ActivityNet Entities' annotation and split files."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter, ValidationError, model_validator

from mvad_names.entities.events import ENTITIES, FRAMES, HIDDEN, TESTING, TRAINING, VALIDATION, Annotation, Event, Word
from mvad_names.errors import UserError

SPLITS = (TRAINING, VALIDATION, TESTING, HIDDEN)
MAX_JSON_BYTES = 2**30  # a file is parsed whole, in several times its size of memory
MAX_TOKENS = 1000  # of a sentence, which bounds the parser's work


class _Segment(BaseModel):
    timestamps: tuple[FiniteFloat, FiniteFloat]
    tokens: Annotated[list[str], Field(max_length=MAX_TOKENS)] = []
    process_clss: list[list[str]] = []
    process_idx: list[list[int]] = []
    frame_ind: list[Annotated[int, Field(ge=0, lt=FRAMES)]] = []
    process_bnd_box: list[tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]] = []

    @model_validator(mode="after")
    def _lists_agree(self) -> Self:
        if [len(names) for names in self.process_clss] != [len(places) for places in self.process_idx]:
            raise ValueError("process_clss and process_idx differ in length")
        if {len(self.frame_ind), len(self.process_bnd_box)} not in ({0}, {len(self.process_clss)}):
            raise ValueError("frame_ind and process_bnd_box need one entry for each entry of process_clss")
        if any(not 0 <= place < len(self.tokens) for places in self.process_idx for place in places):
            raise ValueError("process_idx points past the tokens")
        return self

    def annotations(self) -> tuple[Annotation, ...]:
        words = [tuple(map(Word, *pair, strict=True)) for pair in zip(self.process_idx, self.process_clss, strict=True)]
        if not self.frame_ind:
            return tuple(map(Annotation, words))
        return tuple(map(Annotation, words, self.frame_ind, self.process_bnd_box, strict=True))


class _Video(BaseModel):
    duration: FiniteFloat | None = None
    segments: dict[str, _Segment]


class _File(BaseModel):
    vocab: list[str]
    annotations: dict[str, _Video]


@dataclass
class CaptionSet:
    """`durations` holds the seconds of each video, where the files state them."""

    events: list[Event] = field(default_factory=list)
    durations: dict[str, float] = field(default_factory=dict)
    classes: set[str] = field(default_factory=set)


def read_json[T](path: Path, shape: type[T]) -> T:
    """A user's JSON file, checked against `shape`."""
    try:
        if path.stat().st_size > MAX_JSON_BYTES:
            raise UserError(f"{path} is larger than {MAX_JSON_BYTES // 2**30} GB; divide it into several files.")
        return TypeAdapter(shape).validate_python(json.loads(path.read_bytes()))
    except ValidationError as error:
        first = error.errors()[0]
        where = " > ".join(map(str, first["loc"])) or "the top level"
        raise UserError(f"{path} is not in the expected format at {where}: {first['msg']}.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise UserError(f"{path} cannot be read as JSON ({error}); check pipelines/entities/params.yaml.") from None


def read_splits(path: Path) -> dict[str, str]:
    """The split of each video."""
    splits: dict[str, str] = {}
    for split, videos in read_json(path, dict[str, list[str]]).items():
        if split not in SPLITS:
            raise UserError(f"{path} has a split `{split}`; name the splits {', '.join(SPLITS)}.")
        for video in videos:
            if splits.setdefault(video, split) != split:
                raise UserError(f"{path} puts {video} in both {splits[video]} and {split}; keep it in one.")
    return splits


def read_entities(paths: Sequence[Path], splits: Mapping[str, str]) -> CaptionSet:
    """The events of all files, sorted. A video that no split lists gets the split ""."""
    found = CaptionSet()
    origins: dict[str, Path] = {}
    for path in paths:
        file = read_json(path, _File)
        found.classes.update(file.vocab)
        for video, entry in file.annotations.items():
            if video in origins:
                raise UserError(f"{video} is annotated in both {origins[video]} and {path}; keep it in one.")
            origins[video] = path
            if entry.duration:
                found.durations[video] = entry.duration
            for name, segment in entry.segments.items():
                # A few events of ActivityNet Captions end before they start.
                start, end = sorted(segment.timestamps)
                split, tokens = splits.get(video, ""), tuple(segment.tokens)
                found.events.append(Event(ENTITIES, video, name, split, start, end, tokens, segment.annotations()))
    found.events.sort(key=lambda event: event.id)
    return found
