"""Showing the pretrained model the views of one video's clips."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.cache import Result
from mvad_names.entities.describe.views import View
from mvad_names.entities.inputs.windows import evenly, frames_in
from mvad_names.models.describer import Tokens, describer
from mvad_names.video.frame import Frame
from mvad_names.video.reader import Video

# Each is a question and the start of its answer. Made to begin with the clothes, the model keeps to one person.
PERSON = "Describe the person in one short sentence.", "A person in"
SCENE = "Describe the scene in one short sentence.", "The scene shows"
SIDE = 512  # pixels, at most, of what the model is shown
BATCH = 8  # sentences: on a CPU, a word of each takes hardly longer than one word does


class ClipViews(NamedTuple):
    """With no `views`, the scene is shown on so many `frames`. `stamp` changes with the files of a `model` folder."""

    model: str
    stamp: object
    frames: int
    views: list[View]


def describe_views(path: Path, clips: Sequence[tuple[float | None, float | None, ClipViews]]) -> Result:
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


def _scene(video: Video, start: float | None, end: float | None, clip: ClipViews) -> View:
    frames = frames_in(video.times, start, end)
    shown = [frames[place] for place in evenly(len(frames), clip.frames)]
    return View(None, shown, [[0, 0, video.info.width, video.info.height]] * len(shown))


def _picture(frame: Frame, box: list[int], pixel_aspect: float) -> NDArray[np.uint8]:
    width, height = (box[2] - box[0]) * pixel_aspect, box[3] - box[1]
    scale = min(SIDE / max(width, height, 1), 1)
    return frame.crop(box, (max(round(scale * width), 1), max(round(scale * height), 1)))
