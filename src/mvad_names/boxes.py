"""The one box convention: `x_min, y_min, x_max, y_max` on the last axis, in pixels of the upright stored frame."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Boxes = NDArray[np.float64]

FACE = ["x_min", "y_min", "x_max", "y_max"]
BODY = [f"body_{side}" for side in FACE]


def sizes(boxes: ArrayLike) -> NDArray[np.float64]:
    """Widths and heights, (..., 2)."""
    corners = np.asarray(boxes, dtype=float)
    return corners[..., 2:] - corners[..., :2]


def centres(boxes: ArrayLike) -> NDArray[np.float64]:
    corners = np.asarray(boxes, dtype=float)
    return (corners[..., :2] + corners[..., 2:]) / 2


def areas(boxes: ArrayLike) -> NDArray[np.float64]:
    return np.prod(sizes(boxes).clip(min=0), axis=-1)


def around(centre: ArrayLike, size: ArrayLike) -> Boxes:
    """Boxes from centres (..., 2) and sizes (..., 2); a size of (..., 1) gives squares."""
    half = np.asarray(size, dtype=float) / 2
    return np.concatenate([np.subtract(centre, half), np.add(centre, half)], axis=-1)


def clip(boxes: ArrayLike, width: float, height: float) -> Boxes:
    return np.clip(np.asarray(boxes, dtype=float), 0, [width, height, width, height])


def overlap(a: ArrayLike, b: ArrayLike) -> NDArray[np.float64]:
    """The area that two boxes share. Broadcasts: `overlap(a[:, None], b)` gives every pair."""
    first, second = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    extent = np.minimum(first[..., 2:], second[..., 2:]) - np.maximum(first[..., :2], second[..., :2])
    return np.prod(extent.clip(min=0), axis=-1, dtype=np.float64)


def iou(a: ArrayLike, b: ArrayLike) -> NDArray[np.float64]:
    """Intersection over union, 0 for empty boxes. Broadcasts like `overlap`."""
    shared = overlap(a, b)
    return shared / np.maximum(areas(a) + areas(b) - shared, 1e-9)


def body(faces: ArrayLike) -> Boxes:
    """The paper's body box: a square of three face heights, with the face centred in its top third.

    It stays square, so it may reach past the frame.
    """
    height = sizes(faces)[..., 1:]
    return around(centres(faces) + height * [0, 1], 3 * height)
