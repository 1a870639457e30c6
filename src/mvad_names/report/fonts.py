"""Text on a picture: in OpenCV's own font, which looks the same everywhere, or else in one of the system's."""

import shutil
import subprocess
import unicodedata
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from mvad_names.video.colour import Image

Colour = tuple[int, int, int]

WEIGHT = 500


class _Setting(NamedTuple):
    """A text as its font wants it spelt."""

    spelt: str
    font: cv2.FontFace


def write(picture: Image, text: str, x: int, baseline: int, size: int, colour: Colour) -> None:
    spelt, font = _set(text)
    cv2.putText(picture, spelt, (x, baseline), colour, font, size, WEIGHT)


def advance(text: str, size: int) -> int:
    """The width of `text` in pixels."""
    spelt, font = _set(text)
    return size // 4 if text == " " else int(cv2.getTextSize((0, 0), spelt, (0, 0), font, size, WEIGHT)[2])


def missing_letters(text: str) -> set[str]:
    """The letters that will show as `?`, since no font has them."""
    return _missing(_set(text))


@cache
def _set(text: str) -> _Setting:
    # The built-in font has more accents than accented letters, and stacks them where it must.
    built_in = _Setting(unicodedata.normalize("NFD", text), _font("sans"))
    if not _missing(built_in) or not shutil.which("fc-match"):
        return built_in
    composed = unicodedata.normalize("NFC", text)
    pattern = "sans:bold:charset=" + " ".join(f"{ord(letter):x}" for letter in composed if not letter.isascii())
    file = subprocess.run(["fc-match", "--format=%{file}", pattern], capture_output=True, text=True).stdout
    return _Setting(composed, _font(file or "sans"))


@cache
def _font(name: str) -> cv2.FontFace:
    return cv2.FontFace(name)


def _missing(setting: _Setting) -> set[str]:
    """OpenCV does not say which letters a font has, but draws a question mark for the others."""
    spelt, font = setting
    marks = _shape("?", font), _shape("?", _font("sans"))
    return {letter for letter in spelt if not letter.isascii() and _shape(letter, font) in marks}


@cache
def _shape(letter: str, font: cv2.FontFace) -> bytes:
    picture = np.zeros((32, 32), np.uint8)
    cv2.putText(picture, letter, (8, 24), (255,), font, 16, WEIGHT)
    return picture.tobytes()
