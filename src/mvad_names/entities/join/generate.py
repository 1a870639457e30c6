"""Sentences about a movie's clips from a pretrained model: one for each main person, or else one for the scene."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import batched, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.cache import Result
from mvad_names.entities.events import Event
from mvad_names.entities.inputs.windows import Map, evenly, frames_in, map_windows
from mvad_names.entities.join.views import View
from mvad_names.models.describer import Tokens, describer
from mvad_names.tables.entities import SENTENCES
from mvad_names.video.frame import Frame
from mvad_names.video.reader import Video

# Each is a question and the start of its answer. Made to begin with the clothes, the model keeps to one person.
PERSON = "Describe the person in one short sentence.", "A person in"
SCENE = "Describe the scene in one short sentence.", "The scene shows"
SIDE = 512  # pixels, at most, of what the model is shown
BATCH = 8  # sentences: on a CPU, a word of each takes hardly longer than one word does
JOINTS = {",", ".", "and", "as", "while", "that", "which", "with", "in", "on", "near", "next", "behind", "beside"}
JOINTS |= {"against", "under", "down", "through"}
"""The words before which a sentence may end."""
VERBS = {"is", "stands", "sits", "holds", "looks", "walks"}
SPECULATION = re.compile(r"\b(?:possibl|probabl|likely|perhaps|appear|seem|suggest|indicat|text\b|image|video)")


class Work(NamedTuple):
    """For one clip. `stamp` changes with the files of a `model` that is a folder."""

    model: str
    stamp: object
    frames: int
    views: list[View]


def generate_sentences(
    work: Mapping[Event, Work], videos: pd.DataFrame, folders: Mapping[str, Path], min_chance: float, parallel_map: Map
) -> pd.DataFrame:
    """Rows of `SENTENCES`."""
    sentences = []
    for event, rows in map_windows(describe_views, work, work.__getitem__, videos, folders, parallel_map):
        for row in rows.to_dict("records"):
            tokens = list(zip(row["tokens"], row["chances"], strict=True))
            scene = pd.isna(row["trajectory"])
            if text := (scene_sentence if scene else person_sentence)(tokens, min_chance):
                sentences.append((event.id, row["trajectory"], row["frame"], text))
    return pd.DataFrame(sentences, columns=list(SENTENCES.columns))


def describe_views(path: Path, clips: Sequence[tuple[float | None, float | None, Work]]) -> Result:
    """A row for each view, with the model's tokens and their chances."""
    with Video(path) as video:
        views = [
            (window, view) for window, clip in enumerate(clips) for view in clip[2].views or [_scene(video, *clip)]
        ]
        wanted, pictures = defaultdict(list), defaultdict(list)
        for number, (_, view) in enumerate(views):
            for index, box in zip(view.frames, view.boxes, strict=True):
                wanted[index].append((number, box))
        for frame in video.at(wanted):
            for number, box in wanted[frame.index]:
                pictures[number].append(_picture(frame, box, video.info.pixel_aspect))
    found: dict[int, Tokens] = {}
    for prompt in (PERSON, SCENE):
        numbers = [number for number, (_, view) in enumerate(views) if bool(view.trajectory) == (prompt == PERSON)]
        for batch in batched(numbers, BATCH, strict=False):
            answers = describer(clips[0][2].model)([pictures[number] for number in batch], *prompt)
            found.update(zip(batch, answers, strict=True))
    rows = [
        (window, view.trajectory, view.frames[0], [text for text, _ in tokens], [chance for _, chance in tokens])
        for (window, view), (_, tokens) in zip(views, sorted(found.items()), strict=True)
    ]
    return {"rows": pd.DataFrame(rows, columns=["window", "trajectory", "frame", "tokens", "chances"])}


def person_sentence(tokens: Tokens, min_chance: float) -> str:
    """From what follows "A person in". Empty if the model is sure of neither the clothes nor the action."""
    verb = next((place for place in range(len(tokens)) if _word_at(tokens, place) in VERBS), None)
    if verb is None:
        clothes = _sure(tokens, min_chance)
        return clothes and f"SOMEONE is in {clothes}."
    clothes, action = _sure([*tokens[:verb], (".", 1)], min_chance), _sure(tokens[verb:], min_chance)
    if action and action != "is":
        return f"SOMEONE, in {clothes}, {action}." if clothes else f"SOMEONE {action}."
    return clothes and f"SOMEONE is in {clothes}."


def scene_sentence(tokens: Tokens, min_chance: float) -> str:
    """From what follows "The scene shows"."""
    text = _sure(tokens, min_chance)
    return text and f"{text[0].upper()}{text[1:]}."


def _sure(tokens: Tokens, min_chance: float) -> str:
    """The phrases before the first that the model doubts. That is where it begins to make things up."""

    def is_sure(phrase: Tokens) -> bool:
        return min(chance for _, chance in phrase) >= min_chance and not SPECULATION.search(_text(phrase))

    kept = [token for phrase in takewhile(is_sure, _phrases(tokens)) for token in phrase]
    return _text(kept).strip(" ,")


def _phrases(tokens: Tokens) -> Iterator[Tokens]:
    """Less a last one that the limit on tokens cut short."""
    first = 0
    for place in range(1, len(tokens)):
        if _word_at(tokens, place) in JOINTS and _word_at(tokens, place - 1) not in {*JOINTS, "is"}:
            yield tokens[first:place]
            first = place


def _word_at(tokens: Tokens, place: int) -> str | None:
    """The word or mark that begins at a token, which may be a whole word or only its first part."""
    word = re.match(r" (\w+)|([,.])", _text(tokens[place:]))
    return word and (word[1] or word[2])


def _text(tokens: Tokens) -> str:
    return "".join(text for text, _ in tokens)


def _scene(video: Video, start: float | None, end: float | None, work: Work) -> View:
    frames = frames_in(video.times, start, end)
    shown = [frames[place] for place in evenly(len(frames), work.frames)]
    return View(None, shown, [[0, 0, video.info.width, video.info.height]] * len(shown))


def _picture(frame: Frame, box: list[int], pixel_aspect: float) -> NDArray[np.uint8]:
    width, height = (box[2] - box[0]) * pixel_aspect, box[3] - box[1]
    scale = min(SIDE / max(width, height, 1), 1)
    return frame.crop(box, (max(round(scale * width), 1), max(round(scale * height), 1)))
