"""Motion in a box, as a grid of histograms of optical flow and of its gradients (Dalal, Triggs and Schmid, 2006)."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

SIZE = 66  # pixels a side of the grey crops
GRID = 6  # cells a side
DIRECTIONS, BOUNDARY_DIRECTIONS = 8, 4

_STILL = 0.01  # box sides a second; slower flow is mostly noise
_CELL = np.arange(SIZE) * GRID // SIZE
_CELLS = (_CELL[:, None] * GRID + _CELL).ravel()


def optical_flow(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Where each pixel of a grey crop went, in pixels: (height, width, 2)."""
    return np.asarray(_estimator().calc(before, after, None))  # type: ignore[call-overload]


def histograms(before: NDArray[np.uint8], after: NDArray[np.uint8], seconds: float) -> NDArray[np.float32]:
    """The motion between two grey crops, `seconds` apart, in box sides a second: (cells, 16).

    A cell has the flow in 8 directions, then the gradients of its two components in 4 each. The gradients mark the
    edges of what moves, and a moving camera leaves them nearly unchanged.
    """
    flow = optical_flow(before, after) / np.float32(SIZE * seconds)
    across, down = cv2.split(flow)
    parts = [_by_direction(across, down, DIRECTIONS)]
    for component in (across, down):
        x, y = (cv2.Sobel(component, -1, *order, ksize=1, scale=SIZE / GRID / 2) for order in ((1, 0), (0, 1)))
        parts.append(_by_direction(x, y, BOUNDARY_DIRECTIONS))
    return np.hstack(parts, dtype=np.float32)


def summarise(track: NDArray[np.float32], context: NDArray[np.float32]) -> NDArray[np.float32]:
    """One vector from the `histograms` of a track and of the seconds around it, each (steps, cells, 16).

    The maxima keep a brief gesture that the mean would dilute, and the logarithm keeps fast motion from drowning slow.
    """
    flows = [steps[..., :DIRECTIONS].mean(axis=0) for steps in (track, context)]
    return np.log1p(np.concatenate([*flows, context.max(axis=0)], axis=None) / np.float32(_STILL))


def liveliness(context: NDArray[np.float32]) -> float:
    """How much the body's parts move against each other at most, as a log. The outer columns often hold a neighbour."""
    peaks = context[..., DIRECTIONS:].max(axis=0).reshape(GRID, GRID, -1)
    return float(np.log1p(peaks[:, 1:-1] / _STILL).mean())


def activity(track: NDArray[np.float32]) -> NDArray[np.float32]:
    """How much moves against its surroundings in each cell, (GRID, GRID)."""
    return np.asarray(track[..., DIRECTIONS:].mean(axis=(0, 2))).reshape(GRID, GRID)


@cache
def _estimator() -> cv2.DISOpticalFlow:
    estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    estimator.setFinestScale(0)  # the preset stops at a quarter of the size, where a hand is lost
    return estimator


def _by_direction(x: cv2.typing.MatLike, y: cv2.typing.MatLike, directions: int) -> NDArray[np.float64]:
    """Each cell's mean vector length by direction; a vector is shared between the two nearest."""
    length, angle = (values.ravel() for values in cv2.cartToPolar(x, y))
    position = angle * np.float32(directions / (2 * np.pi))
    lower = position.astype(np.intp)
    share = length * (position - lower)
    bins, shape = _CELLS * directions + lower % directions, (GRID * GRID, directions)
    near, far = (np.bincount(bins, part, np.prod(shape)).reshape(shape) for part in (length - share, share))
    return (near + np.roll(far, 1, axis=1)) / (SIZE / GRID) ** 2
