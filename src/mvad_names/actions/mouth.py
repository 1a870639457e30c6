"""How much a mouth moves beyond the rest of its face: who is speaking, laughing or eating."""

import cv2
import numpy as np
from numpy.typing import NDArray

from mvad_names.actions.motion import optical_flow

SIZE = 48  # pixels a side of the grey crops
_RIGID, _MOUTH, _FACE = np.s_[8:28, 12:36], np.s_[30:45, 13:35], np.s_[8:44, 12:36]
_NOISE = 3  # grey levels; without it, a dark face's noise would count as speech
_GRID = np.stack([*np.mgrid[:SIZE, :SIZE][::-1], np.ones((SIZE, SIZE))], axis=-1).astype(np.float32)
_AFFINE_FIT = np.linalg.pinv(_GRID[_RIGID].reshape(-1, 3))


def face_square(body: NDArray[np.float32]) -> NDArray[np.float32]:
    """The square of one face height that holds the face: the middle third of the body box's top third."""
    width, height = (body[2:] - body[:2]) / 3
    return body + np.array([width, 0, -width, -2 * height], np.float32)


def change(before: NDArray[np.uint8], after: NDArray[np.uint8]) -> float:
    """Between two crops of a `face_square`, with eyes and nose aligned: the mouth's change over the face's contrast."""
    head = _AFFINE_FIT @ optical_flow(before, after)[_RIGID].reshape(-1, 2)
    x, y = cv2.split(_GRID[..., :2] + _GRID @ head)
    aligned = cv2.remap(after, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return float(np.mean(cv2.absdiff(aligned, before)[_MOUTH], dtype=float) / (before[_FACE].std() + _NOISE))
