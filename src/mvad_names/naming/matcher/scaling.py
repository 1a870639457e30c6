"""Giving all of a matcher's inputs one scale: appearance and motion come in units that differ tenfold."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def standard_scale(sample: Vectors) -> tuple[Vectors, Vectors]:
    """The mean to take from each column, and the factor that then gives it a spread of 1."""
    spread = sample.std(axis=0)
    # A column that hardly varied in training must not be blown up when it does.
    return sample.mean(axis=0), 1 / spread.clip(min=max(0.05 * float(np.median(spread)), 1e-3))
