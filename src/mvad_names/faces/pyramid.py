"""An image pyramid packed into one mosaic, so that P-Net sees every scale in a single pass."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mvad_names.boxes import Boxes
from mvad_names.faces.networks import PNET
from mvad_names.video.colour import Image

STEP = 2**-0.5  # from one level to the next
STRIDE = 2  # pixels between P-Net's windows
RIM = 2  # pixels added around a level, so that a window fits a face which the picture's edge cuts


class Layout(NamedTuple):
    shape: tuple[int, int]
    places: NDArray[np.int64]  # x, y, width and height of each level in the mosaic, less its rim
    levels: NDArray[np.int64]  # the level under each of P-Net's windows; -1 where a window lies on no single one


class Pyramid:
    """`images[0]` is the picture as given, at twice the scale of `images[2]`, the finest level that P-Net sees."""

    def __init__(self, picture: Image) -> None:
        height, width = picture.shape[:2]
        self.images = [picture, _shrink(picture, STEP)]
        while min(width, height) * STEP ** len(self.images) >= PNET.side - 2 * RIM:
            self.images.append(_shrink(self.images[-2], 0.5))
        self.scales = np.array([image.shape[1::-1] * 2 for image in self.images]) / [width, height, width, height]
        self._layout = _pack(tuple(image.shape[1::-1] for image in self.images[2:]))

    def mosaic(self) -> Image:
        canvas = np.zeros((*self._layout.shape, 3), np.uint8)
        for image, (x, y, width, height) in zip(self.images[2:], self._layout.places, strict=True):
            rimmed = cv2.copyMakeBorder(image, RIM, RIM, RIM, RIM, cv2.BORDER_REPLICATE)
            canvas[y - RIM : y + height + RIM, x - RIM : x + width + RIM] = rimmed
        return canvas

    def windows(self, chosen: NDArray[np.bool_]) -> tuple[tuple[NDArray[np.intp], ...], Boxes]:
        """Of the chosen windows of P-Net's map, those that lie on a level: their cells, and boxes in the picture."""
        rows, columns = cells = np.nonzero(chosen & (self._layout.levels >= 0))
        levels = self._layout.levels[cells]
        corners = STRIDE * np.stack([columns, rows], axis=1) - self._layout.places[levels, :2]
        return cells, np.hstack([corners, corners + PNET.side]) / self.scales[levels + 2]


def _shrink(image: Image, factor: float) -> Image:
    height, width = image.shape[:2]
    return np.asarray(cv2.resize(image, (max(round(width * factor), 1), max(round(height * factor), 1))))


@lru_cache(maxsize=32)
def _pack(sizes: tuple[tuple[int, int], ...]) -> Layout:
    """Each level takes the first free rectangle that holds it, or else a new row."""
    cells = [(-(-(w + 2 * RIM) // STRIDE) * STRIDE, -(-(h + 2 * RIM) // STRIDE) * STRIDE) for w, h in sizes]
    width, height = cells[0][0], 0
    free: list[tuple[int, int, int, int]] = []
    corners = []
    for w, h in cells:
        if space := next((space for space in free if w <= space[2] and h <= space[3]), None):
            free.remove(space)
        else:
            space, height = (0, height, width, h), height + h
        x, y, room_x, room_y = space
        free += [(x + w, y, room_x - w, h), (x, y + h, room_x, room_y - h)]
        corners.append((x, y))
    reach = PNET.side // STRIDE - 1
    levels = np.full((height // STRIDE - reach, width // STRIDE - reach), -1)
    for level, ((x, y), (w, h)) in enumerate(zip(corners, cells, strict=True)):
        levels[y // STRIDE : (y + h) // STRIDE - reach, x // STRIDE : (x + w) // STRIDE - reach] = level
    return Layout((height, width), np.hstack([np.add(corners, RIM), sizes]), levels)
