"""A video's frames, with boxes, names and captions drawn in."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from mvad_names.boxes import FACE
from mvad_names.report.fonts import missing_letters
from mvad_names.report.marks import Marks
from mvad_names.report.overlay import Overlay
from mvad_names.video.colour import Image
from mvad_names.video.reader import Video
from mvad_names.video.writer import screen_size

LONGER_SIDE = (960, 1280)  # pixels: enough for sharp text, and no more than is quick to write


def letters_without_font(marks: Marks) -> set[str]:
    texts = {*marks.boxes["label"].unique(), *(words.text for cue in marks.cues for words in cue.words)}
    return {letter for text in texts for word in text.split() for letter in missing_letters(word)}


def draw(video: Video, first: int, last: int, marks: Marks) -> Iterator[Image]:
    stored = np.array([video.info.width, video.info.height])
    width, height = screen_size(video.info.height, stored[0] * video.info.pixel_aspect / stored[1], *LONGER_SIDE)
    boxes = marks.boxes[FACE].to_numpy(float) * np.tile([width, height] / stored, 2)
    styles = marks.boxes[["label", "colour", "thin"]].to_numpy()
    on_frame = marks.boxes.groupby("frame").indices

    overlay = Overlay(width)
    wrapped = [overlay.wrap(cue.words) for cue in marks.cues]
    starts, ends = np.array([(cue.start, cue.end) for cue in marks.cues]).reshape(-1, 2).T

    def showing(time: float) -> tuple[int, ...]:
        return tuple(np.flatnonzero((starts <= time) & (time < ends)).tolist())

    room = max((sum(len(wrapped[cue]) for cue in showing(start)) for start in starts), default=0)

    @lru_cache(maxsize=1)
    def bar(cues: tuple[int, ...]) -> Image:
        return overlay.bar([line for cue in cues for line in wrapped[cue]], room)

    for frame in video.frames(first, last + 1):
        picture = frame.rgb(width, height)
        for row in on_frame.get(frame.index, ()):
            overlay.box(picture, boxes[row], *styles[row])
        yield np.vstack([picture, bar(showing(frame.time))])
