"""Where one shot ends and the next begins, judged on thumbnails. Also flashes, and the black bars around a picture."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mvad_names.boxes import Boxes
from mvad_names.video.reader import Frame

Floats = NDArray[np.float32]

WIDTH, HEIGHT = 64, 36  # of a thumbnail
BAR_LUMA = 24  # black bars are no brighter, noise included
BLANK_CONTRAST = 1.0  # grey levels of standard deviation
AHEAD = 4  # frames read ahead, which is also the longest flash
FLASH_LUMA = 12  # grey levels that a flash adds
# A change between two frames is measured in standard deviations of the picture; unrelated pictures give about 1.
FAINT_CUT, PLAIN_CUT = 0.33, 0.6  # subtitles and credits that appear stay under the first
DISSOLVE_REACH = 24  # frames to either side


@dataclass
class Glance:
    """A frame, and what its thumbnail told."""

    frame: Frame
    thumbnail: NDArray[np.uint8]
    picture: Boxes  # the frame less its black bars
    pattern: Floats  # the picture at half the thumbnail's size, with no brightness or contrast
    brightness: float
    blank: bool
    change: float = 0.0  # from the frame before
    cut: bool = False  # a new shot starts here
    flash: bool = False


class CutFinder:
    """Hard cuts are known as the frames go by, dissolves only afterwards."""

    def __init__(self) -> None:
        self._cuts: list[int] = []
        self._indices: list[int] = []
        self._thumbnails: list[NDArray[np.uint8]] = []
        self._bars = np.array([WIDTH, HEIGHT]) * 3 // 8  # columns and rows; they only ever shrink

    def scan(self, frames: Iterable[Frame]) -> Iterator[Glance]:
        glances = self._glances(frames)
        ahead = deque(islice(glances, AHEAD + 1))
        changes: deque[float] = deque(maxlen=AHEAD)
        last = None
        while ahead:
            now = ahead.popleft()
            if last is not None and not now.flash:
                _mark_flash(last, [now, *ahead])
            if not now.flash:
                if last is not None and last.frame.index + 1 == now.frame.index:
                    now.cut = now.blank != last.blank or _stands_out(now.change, [*changes, *(g.change for g in ahead)])
                    changes.append(now.change)
                if now.cut:
                    self._cuts.append(now.frame.index)
                self._indices.append(now.frame.index)
                self._thumbnails.append(now.thumbnail)
                last = now
            yield now
            ahead.extend(islice(glances, 1))

    def cuts(self) -> list[int]:
        """The first frame of each new shot so far. A dissolve is cut where the new picture takes over."""
        columns, rows = self._bars
        pictures = np.array(self._thumbnails).reshape(-1, HEIGHT, WIDTH)
        pictures = pictures[:, rows : HEIGHT - rows, columns : WIDTH - columns]
        shots = pairwise([0, *np.searchsorted(self._indices, self._cuts), len(pictures)])
        soft = [start + middle for start, stop in shots if stop > start for middle in _dissolves(pictures[start:stop])]
        return sorted([*self._cuts, *(self._indices[middle] for middle in soft)])

    def _glances(self, frames: Iterable[Frame]) -> Iterator[Glance]:
        last = None
        for frame in frames:
            glance = self._glance(frame)
            if last is not None:
                glance.change = _change(last, glance)
            yield (last := glance)

    def _glance(self, frame: Frame) -> Glance:
        thumbnail = _halve(frame.glimpse((2 * WIDTH, 2 * HEIGHT)))
        if self._bars.any():
            lit = thumbnail > BAR_LUMA
            for axis in (0, 1):
                line = np.asarray(lit.any(axis=axis))
                if line.any():
                    self._bars[axis] = min(self._bars[axis], line.argmax(), line[::-1].argmax())
        columns, rows = self._bars.tolist()
        width, height = frame.size
        x, y = max(columns - 0.5, 0) * width / WIDTH, max(rows - 0.5, 0) * height / HEIGHT
        # The line next to a bar is part bar.
        columns, rows = columns + (columns > 0), rows + (rows > 0)
        inside = thumbnail[rows : HEIGHT - rows, columns : WIDTH - columns]
        small = cv2.resize(inside, (WIDTH // 2, HEIGHT // 2)).astype(np.float32)
        brightness, contrast = (value.item() for value in cv2.meanStdDev(small))
        pattern = (small - brightness) / (contrast + BLANK_CONTRAST)
        picture = np.array([x, y, width - x, height - y])
        return Glance(frame, thumbnail, picture, pattern, brightness, contrast < BLANK_CONTRAST)


def _halve(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def _change(before: Glance, after: Glance) -> float:
    return cv2.norm(before.pattern, after.pattern, cv2.NORM_L2) / (2 * before.pattern.size) ** 0.5


def _stands_out(change: float, neighbours: list[float]) -> bool:
    """A cut is a change well above those around it, the largest of which may be another cut."""
    *_, usual, largest = sorted([0.0, 0.0, *neighbours])
    return change > max(PLAIN_CUT, 1.6 * usual) or change > max(FAINT_CUT, 2.5 * usual, 1.2 * largest)


def _mark_flash(before: Glance, coming: list[Glance]) -> None:
    """A flash is a few bright frames, after which the picture is as it was."""
    for count, glance in enumerate(coming):
        if glance.brightness < before.brightness + FLASH_LUMA:
            if count and _change(before, glance) < FAINT_CUT + 0.05 * count:
                for lit in coming[:count]:
                    lit.flash = True
            return


class _Blend(NamedTuple):
    """How each picture compares with the two that lie a fixed number of frames before and after it."""

    unlike: Floats  # 1 less the correlation of those two
    error: Floats  # its distance from their mean, over theirs from each other
    energies: Floats  # (3, n): of the earlier, itself and the later

    @classmethod
    def of(cls, pictures: Floats, reach: int) -> _Blend:
        energy, near, far = (
            np.vecdot(pictures[: len(pictures) - lag], pictures[lag:]) for lag in (0, reach, 2 * reach)
        )
        first, middle, last = energies = np.array([energy[: -2 * reach], energy[reach:-reach], energy[2 * reach :]]) + 1
        off = middle - near[:-reach] - near[reach:] + (first + last + 2 * far) / 4
        error = np.sqrt(off.clip(min=0) / (first + last - 2 * far).clip(min=1))
        return cls(1 - far / np.sqrt(first * last), error, energies)


def _dissolves(pictures: NDArray[np.uint8]) -> list[int]:
    """The middle of each dissolve: a picture that is the mean of two unlike ones, and has less detail than they.

    Slow motion also passes through its mean, but loses no detail; a change of focus leaves the ends alike.
    """
    outlines = np.array([_halve(_halve(picture)).ravel() for picture in pictures], np.float32)
    outlines -= outlines.mean(axis=1, keepdims=True)
    details = np.array([cv2.Laplacian(picture, cv2.CV_32F).ravel() for picture in pictures])
    weights = np.zeros(len(pictures))
    for reach in (reach for reach in (2, 4, 8, 16, DISSOLVE_REACH) if 2 * reach < len(pictures)):
        outline, detail = _Blend.of(outlines, reach), _Blend.of(details, reach)
        ends, middle = detail.energies[::2], detail.energies[1]
        whole = (outline.unlike > 0.25) & (outline.error < 0.4) & (middle < 0.72 * ends.mean(axis=0))
        # Two shots of one set differ only in part. That is told from motion only if the blend is nearly exact.
        part = (detail.unlike > 0.15) & (detail.error < 0.17) & (middle < 0.93 * ends.min(axis=0))
        # A fade has a faint end, and is cut where the picture vanishes.
        fade = 25 * outline.energies[::2].min(axis=0) < outline.energies[::2].max(axis=0)
        weights[reach:-reach] += np.where((whole | part) & ~fade, detail.unlike.clip(min=0), 0)
    found = np.flatnonzero(weights)
    runs = np.split(found, np.flatnonzero(np.diff(found) > 4) + 1)
    return [math.ceil(np.average(run, weights=weights[run])) for run in runs if len(run)]
