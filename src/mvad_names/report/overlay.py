"""Labelled boxes on a picture, and a caption in a bar below it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from mvad_names.boxes import Boxes
from mvad_names.report.fonts import Colour, advance, write
from mvad_names.video.colour import Image

WHITE, GREY, DARK = (245, 246, 250), (190, 195, 205), (17, 19, 24)
MAX_LINES = 4


class Words(NamedTuple):
    text: str
    colour: Colour = WHITE


Line = list[Words]


class Overlay:
    """Draws on pictures `width` pixels wide."""

    def __init__(self, width: int) -> None:
        self._width, self._size = width, max(round(width / 40), 12)
        self._leading = round(self._size * 1.4)

    def box(self, picture: Image, box: Boxes, label: str, colour: Colour, thin: bool = False) -> None:
        x_min, y_min, x_max, y_max = np.round(box).astype(int).tolist()
        cv2.rectangle(picture, (x_min, y_min), (x_max, y_max), colour, 1 if thin else max(self._size // 10, 2))
        if label:
            size = round(self._size * 0.8)
            width, height = advance(label, size) + size, round(size * 1.5)
            # On top of the box, but always inside the picture.
            left = max(min((x_min + x_max - width) // 2, self._width - width), 0)
            top = max(y_min - height, 0)
            cv2.rectangle(picture, (left, top), (left + width, top + height), colour, cv2.FILLED)
            write(picture, label, left + size // 2, top + round(size * 1.1), size, DARK)

    def wrap(self, caption: Sequence[Words]) -> list[Line]:
        """Break at white space alone, so that a name keeps the comma or the 's that follows it.

        A name stays whole, since its words may run from right to left.
        """
        words: list[Line] = [[]]
        for text, colour in caption:
            for part in re.findall(r"\s+|\S+", text) if colour == WHITE else [text]:
                if part.isspace():
                    words.append([])
                else:
                    words[-1].append(Words(part, colour))
        lines: list[Line] = []
        for word in filter(None, words):
            if lines and self._length(joined := [*lines[-1], Words(" "), *word]) <= self._width - 3 * self._size:
                lines[-1] = joined
            else:
                lines.append(word)
        return lines

    def bar(self, lines: Sequence[Line], room: int) -> Image:
        """A bar with room for so many lines, at most `MAX_LINES`. An ellipsis stands for those that do not fit."""
        room = min(room, MAX_LINES)
        if len(lines) > room:
            lines = [*lines[: room - 1], [*lines[room - 1], Words(" …")]]
        bar = np.full((2 * ((room + 1) * self._leading // 2) if room else 0, self._width, 3), DARK, np.uint8)
        top = (len(bar) - len(lines) * self._leading) // 2
        for number, line in enumerate(lines):
            x = max((self._width - self._length(line)) // 2, 0)
            for text, colour in line:
                write(bar, text, x, top + number * self._leading + round(self._size * 1.05), self._size, colour)
                x += advance(text, self._size)
        return bar

    def _length(self, line: Line) -> int:
        return sum(advance(words.text, self._size) for words in line)
