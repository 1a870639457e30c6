"""How far apart a movie's strangers are. All that is measured in face distance is measured against that."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.faces.linkage import Floats, Indices, link_vectors
from mvad_names.intervals import Intervals, overlapping

USUAL_CUT, TIGHTEST_CUT, WIDEST_CUT = 0.5, 0.4, 0.7
"""Shares of the distance between strangers. Mirrors put one face in a frame twice, and must not drag the cut to 0."""
NEAR_STRANGERS = 5  # percent: so many of the known strangers may lie within the cut
FEWEST_PAIRS, PAIRS_FOR_HALF_TRUST = 5, 10
FAR_PAIRS = 75  # a percentile of all distances that is between strangers, unless one person has 87% of the faces
NEAREST_STRANGERS = 0.55
"""A face model puts strangers nearly at right angles, 1. Even in one room they are further apart than this, so where
none are known, faces that are all closer are one person's."""
SAMPLED_PAIRS, SAMPLED_FACES = 20_000, 1000


class Scale(NamedTuple):
    """Cosine distances."""

    stranger: float  # between two people, as a rule
    cut: float  # within which two faces are taken for one person's


def sharing_a_frame(trajectories: pd.DataFrame) -> Indices:
    """Pairs of row numbers, (n, 2), whose trajectories are on screen together and so are different people."""
    spans = Intervals(trajectories["video"], trajectories["first_frame"], trajectories["last_frame"] + 1)
    pairs = np.column_stack(overlapping(spans, spans))
    return pairs[pairs[:, 0] < pairs[:, 1]]


def cosines(vectors: Floats, pairs: Indices) -> Floats:
    """Of an even sample of the pairs."""
    first, second = pairs[:: len(pairs) // SAMPLED_PAIRS + 1].T
    return np.vecdot(vectors[first], vectors[second])


def calibrate(vectors: Floats, pairs: Indices) -> Scale:
    """`pairs` are known strangers. The more there are, the more the cut follows the nearest of them."""
    distances = 1 - cosines(vectors, pairs)
    if len(pairs) < FEWEST_PAIRS:
        least = min(NEAREST_STRANGERS, max(distances.tolist(), default=NEAREST_STRANGERS))
        stranger = max(_between_clusters(vectors[:: len(vectors) // SAMPLED_FACES + 1]), least)
        return Scale(stranger, USUAL_CUT * stranger)
    near, stranger = np.percentile(distances, [NEAR_STRANGERS, 50]).tolist()
    measured = min(max(near, TIGHTEST_CUT * stranger), WIDEST_CUT * stranger)
    trust = len(pairs) / (len(pairs) + PAIRS_FOR_HALF_TRUST)
    return Scale(stranger, min(measured, trust * measured + (1 - trust) * USUAL_CUT * stranger))


def _between_clusters(vectors: Floats) -> float:
    """With no known strangers, the faces that a first clustering parts stand in."""
    distances = 1 - vectors @ vectors.T
    first_cut = USUAL_CUT * float(np.percentile(distances, FAR_PAIRS))
    labels = link_vectors(vectors, np.ones(len(vectors), np.float32), np.zeros((0, 2), np.intp), first_cut)
    parted = distances[labels[:, None] != labels]
    return float(np.median(parted)) if len(parted) else 0.0
