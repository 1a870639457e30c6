"""Small fixed-size copies of a box's pixels, and how much two of them differ."""

import cv2
import numpy as np
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.video.colour import Image

SIDE = 16


def resample(image: Image, box: Boxes, side: int, samples: int = 1) -> Image:
    """The box as a square of `side` pixels, each the mean of `samples` squared readings. The image's edge repeats.

    Unlike cutting and resizing, this is exact to a fraction of a pixel and costs the same for any size of box.
    """
    left, top, right, bottom = box.tolist()
    fine = side * samples
    across, down = (right - left) / fine, (bottom - top) / fine
    source = np.array([[across, 0, left + across / 2 - 0.5], [0, down, top + down / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(image, source, (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(patch if samples == 1 else cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA))


def appearance(grey: Image, box: Boxes) -> Image:
    return resample(grey, box, SIDE, samples=2)


def pixel_change(before: Image, after: Image) -> float:
    """The paper's pixel-wise difference: its mean, from 0 to 255."""
    return cv2.norm(before, after, cv2.NORM_L1) / before.size


def likeness(a: Image, b: Image | NDArray[np.float32]) -> float:
    """The correlation of two patches, which a change of lighting leaves near 1."""
    first, second = (np.subtract(patch.ravel(), cv2.mean(patch)[0], dtype=np.float32) for patch in (a, b))
    return float(first @ second) / (float((first @ first) * (second @ second)) ** 0.5 + 1)


def best_likeness(patch: Image, grey: Image, box: Boxes) -> float:
    """The highest correlation of `patch` with any place up to a quarter of the box away."""
    window = resample(grey, boxes.around(boxes.centres(box), 1.5 * boxes.sizes(box)), 3 * SIDE, samples=2)
    return float(cv2.matchTemplate(window, cv2.resize(patch, None, fx=2, fy=2), cv2.TM_CCOEFF_NORMED).max())
