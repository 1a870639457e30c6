"""The MIL tracker: Babenko, Yang and Belongie, "Visual tracking with online multiple instance learning", 2009.

It works on a window scaled so that the box is `SIDE` pixels square. Every Haar-like feature is then one column of a
matrix, and the features of all candidate places are one matrix product.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.faces.patches import resample
from mvad_names.video.colour import Image

Floats = NDArray[np.float32]

SIDE = 20
REACH = 8  # the search radius, in the window's pixels; negatives come from as far
BAG_RADIUS = 1.5  # the places this near the box form the positive bag
NEGATIVES = 48
FEATURES, SELECTED = 160, 32  # the paper has 250 and 50, for boxes with ten times the pixels
MEMORY = 0.85  # the paper's learning rate, gamma
RESELECT_EVERY = 8  # updates; the paper selects its weak classifiers on each, which costs more and measured no better
INERTIA = 0.5  # log odds for a shift of one pixel, squared; the paper's flat prior lets an occluder drag the box along
MIN_VARIANCE = 4.0  # in grey levels squared: a flat region must not make a feature infinitely sure

_DISTANCES = np.hypot(*np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1])
_BAG = np.argwhere(_DISTANCES <= BAG_RADIUS)
_RING = np.argwhere(_DISTANCES > 2 * BAG_RADIUS)


class MilTracker:
    """Follows one box of fixed size. The same images give the same boxes."""

    def __init__(self, grey: Image, box: Boxes) -> None:
        self._random = np.random.default_rng(0)
        self._updates = 0
        self._means, self._variances = np.zeros((2, 2, FEATURES), np.float32)  # row 0 the face, row 1 its surround
        self._selected = np.arange(SELECTED)
        self.learn(grey, box)

    def locate(self, grey: Image, near: Boxes) -> Boxes:
        """The place around `near` that the strong classifier rates highest."""
        values = _places(grey, near).reshape(-1, SIDE * SIDE) @ _haar_features()[:, self._selected]
        ratings = self._log_odds(values, self._selected).sum(axis=1).reshape(_DISTANCES.shape)
        row, column = np.unravel_index(np.argmax(ratings - INERTIA * _DISTANCES**2), ratings.shape)
        shift = np.array([_summit(ratings[row], int(column)), _summit(ratings[:, column], int(row))]) - REACH
        return near + np.tile(shift * boxes.sizes(near) / SIDE, 2)

    def learn(self, grey: Image, box: Boxes) -> None:
        """Update every weak classifier with a positive bag at `box` and with negatives around it."""
        rows, columns = np.vstack([_BAG, self._random.permutation(_RING)[:NEGATIVES]]).T
        values = _places(grey, box)[rows, columns].reshape(-1, SIDE * SIDE) @ _haar_features()
        memory = MEMORY if self._updates else 0.0
        for label, examples in enumerate(np.split(values, [len(_BAG)])):
            self._means[label] += (1 - memory) * (examples.mean(axis=0) - self._means[label])
            spread = np.square(examples - self._means[label]).mean(axis=0) + MIN_VARIANCE
            self._variances[label] += (1 - memory) * (spread - self._variances[label])
        if self._updates % RESELECT_EVERY == 0:
            self._selected = _boost(self._log_odds(values, np.arange(FEATURES)))
        self._updates += 1

    def _log_odds(self, values: Floats, features: NDArray[np.intp]) -> Floats:
        """The weak classifiers: the log ratio of two Gaussians, for values of (places, features)."""
        means, variances = self._means[:, None, features], self._variances[:, None, features]
        face, surround = np.square(values - means) / variances + np.log(variances)
        return np.clip((surround - face) / 2, -5, 5)  # bounded, so that a few covered features cannot outvote the rest


def _boost(log_odds: Floats) -> NDArray[np.intp]:
    """Online MILBoost: add, one at a time, the weak classifier that most raises the likelihood of the bags."""
    odds = np.exp(log_odds, dtype=np.float64)
    strong = np.ones((len(odds), 1))
    penalty = np.zeros(FEATURES)
    chosen = np.empty(SELECTED, np.intp)
    for rank in range(SELECTED):
        surprise = np.log1p(strong * odds)  # -log(1 - p) of each instance
        bag = -np.log(1e-12 - np.expm1(-surprise[: len(_BAG)].sum(axis=0)))  # noisy-OR
        chosen[rank] = best = np.argmin(bag + surprise[len(_BAG) :].sum(axis=0) / NEGATIVES + penalty)
        penalty[best] = np.inf
        strong = strong * odds[:, best, None]
    return chosen


def _places(grey: Image, box: Boxes) -> Floats:
    """The patch at each shift of the box, as (rows, columns, SIDE, SIDE)."""
    window = boxes.around(boxes.centres(box), boxes.sizes(box) * (1 + 2 * REACH / SIDE))
    return sliding_window_view(resample(grey, window, SIDE + 2 * REACH, samples=3).astype(np.float32), (SIDE, SIDE))


def _summit(ratings: Floats, best: int) -> float:
    """Where a parabola through the best rating and its neighbours peaks."""
    if not 0 < best < len(ratings) - 1:
        return best
    before, peak, after = ratings[best - 1 : best + 2].tolist()
    return best + min(max((after - before) / (2 * max(2 * peak - before - after, 1e-3)), -0.5), 0.5)


@cache
def _haar_features() -> Floats:
    """(pixels, FEATURES): each a weighted sum of the means of two to four random rectangles."""
    random = np.random.default_rng(0)
    features = np.zeros((FEATURES, SIDE, SIDE), np.float32)
    for feature in features:
        weights = random.uniform(-1, 1, random.integers(2, 5))
        for weight in weights - weights.mean():  # weights that sum to zero ignore a change of brightness
            height, width = random.integers(2, SIDE // 2 + 1, 2)
            top, left = random.integers(0, [SIDE - height + 1, SIDE - width + 1])
            feature[top : top + height, left : left + width] += weight / (height * width)
    return features.reshape(FEATURES, -1).T.copy()
