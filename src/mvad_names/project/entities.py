"""Where the entities pipeline finds its inputs and keeps its work in a project."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.entities.events import ENTITIES, Annotation, Event, Word
from mvad_names.files import digest, stamp_of
from mvad_names.params.entities import DatasetParams, DescribeParams, PretrainingSet
from mvad_names.project.layout import Project
from mvad_names.tables.entities import CONCEPTS, EventTables

FEATURES = "entities/features/features.npz"
STILLS = "entities/frames/frames.zip"
PRETRAINED = "entities/pretrain/umpm.safetensors"
CAPTIONER = "entities/finetune/umpm.safetensors"
GROUNDERS = "entities/mdetr"
MOVIE_FEATURES = "entities/movies/features.npz"
MOVIE_STILLS = "entities/movies/frames.zip"


def write_events(tables: EventTables, root: Path, events: Sequence[Event]) -> None:
    rows = [{"event": event.id, **vars(event), "tokens": list(event.tokens)} for event in events]
    tables.events.write(root, pd.DataFrame(rows))
    boxes = [
        (event.id, number, *word, annotation.frame, *(annotation.box or [None] * len(FACE)))
        for event in events
        for number, annotation in enumerate(event.annotations)
        for word in annotation.words
    ]
    tables.annotations.write(root, pd.DataFrame(boxes, columns=list(tables.annotations.columns), dtype=object))


def read_events(tables: EventTables, root: Path, *splits: str) -> list[Event]:
    """The events of the given splits, or all of them."""
    boxes: dict[str, dict[int, Annotation]] = defaultdict(dict)
    for event, number, place, name, frame, *box in tables.annotations.read(root).itertuples(index=False):
        blank = Annotation(()) if pd.isna(frame) else Annotation((), int(frame), tuple(box))
        known = boxes[event].get(number, blank)
        boxes[event][number] = known._replace(words=(*known.words, Word(place, name)))
    return [
        Event(movie, video, segment, split, _time(start), _time(end), tuple(tokens), tuple(boxes[event].values()))
        for event, movie, video, segment, split, start, end, tokens in tables.events.read(root).itertuples(index=False)
        if not splits or split in splits
    ]


def _time(seconds: float) -> float | None:
    return None if pd.isna(seconds) else float(seconds)


def read_concepts(root: Path) -> dict[str, list[str]]:
    """By window."""
    return {window: list(words) for window, words in CONCEPTS.read(root).itertuples(index=False)}


def demo_captions(project: Project) -> Path:
    """The demo's own pre-training set, beside its videos."""
    return project.demo / "pretraining" / "captions.csv"


def caption_files(project: Project, params: DatasetParams) -> dict[str, Path]:
    """The pre-training sets, by the name that their events carry as `movie`."""
    return {_set_name(number): project.resolve(entry.captions) for number, entry in enumerate(_sets(project, params))}


def video_folders(project: Project, params: DatasetParams) -> dict[str, Path]:
    """By caption set. A pre-training set with no folder of its own has the dataset's."""
    main = project.resolve(params.videos) if params.videos else project.source
    own = (project.resolve(entry.videos) if entry.videos else main for entry in _sets(project, params))
    return {ENTITIES: main, **{_set_name(number): folder for number, folder in enumerate(own)}}


def describer_name(project: Project, params: DescribeParams) -> str:
    """A folder's whole path, or else a name on the Hub."""
    return str(folder) if (folder := project.resolve(params.model)).is_dir() else params.model


def describer_files(project: Project, params: DescribeParams) -> str:
    """Changes with the files of a model that is a folder."""
    return digest([stamp_of(file) for file in sorted(project.resolve(params.model).glob("*.*"))])


def _sets(project: Project, params: DatasetParams) -> list[PretrainingSet]:
    if params.annotations != "auto" or not project.on_demo:
        return params.pretraining
    drawn = demo_captions(project)
    return [PretrainingSet(captions=str(drawn), videos=str(drawn.parent)), *params.pretraining]


def _set_name(number: int) -> str:
    return f"pretraining-{number + 1}"
