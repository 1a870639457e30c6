"""The default matcher: ridge regression from a track's features to its verb's vector.

It needs far fewer examples than the paper's network, and its one setting is found by leave-one-out.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg
from threadpoolctl import threadpool_limits
lazy from sklearn.linear_model import RidgeCV
lazy from sklearn.utils import gen_batches

from mvad_names.naming.matcher.sampling import Rows
from mvad_names.naming.matcher.scaling import Vectors, standard_scale

PENALTIES = (0.3, 1, 3, 10, 30)
"""For each feature. The best is the ratio of noise to signal, so a sample of the mentions will do to find it."""
SAMPLE = 1500
BLOCK = 4096
VERB_WIDTH = 128
WHITENING = 0.3
"""At 0 all verbs would be equally far apart. More keeps "stroll" nearer to "walk", so a rare verb shares examples."""
VERBS_APART = 2.0
"""The squared distance of two unrelated verbs: whitened, they are of unit length and at right angles."""


@dataclass(frozen=True)
class Ridge:
    track_matrix: Vectors
    track_offset: Vectors
    verb_mean: Vectors
    verb_matrix: Vectors

    def distances(self, tracks: Vectors, verb_vectors: Vectors) -> Vectors:
        """(tracks, verbs): the squared distance from the verb that a track suggests."""
        with threadpool_limits(1):
            verbs = _project(verb_vectors, self.verb_mean, self.verb_matrix)
            suggested = tracks @ self.track_matrix + self.track_offset
            return np.square(suggested).sum(axis=1, keepdims=True) - 2 * suggested @ verbs.T + 1

    def tensors(self) -> dict[str, Vectors]:
        return vars(self)

    @classmethod
    def of(cls, tensors: dict[str, Vectors]) -> Self:
        return cls(**tensors)


def train_ridge(tracks: Vectors, rows: Rows, verbs: Rows, mentions: Rows, verb_vectors: Vectors) -> Ridge:
    """Each example is a row of `tracks`, a row of `verb_vectors` and the number of its mention."""
    _, first, mention, tracks_of = np.unique(mentions, return_index=True, return_inverse=True, return_counts=True)
    sample = first[:: len(first) // SAMPLE + 1]
    with threadpool_limits(1):  # the last digits depend on how sums are shared among threads
        verb_mean, verb_matrix = _whiten(verb_vectors[np.unique(verbs)])
        targets = _project(verb_vectors, verb_mean, verb_matrix)[verbs]
        mean, scale = standard_scale(tracks[rows[sample]])
        penalties = np.multiply(PENALTIES, len(scale))
        penalty = RidgeCV(penalties).fit((tracks[rows[sample]] - mean) * scale, targets[sample]).alpha_

        # The normal equations, summed in blocks: scikit-learn's `Ridge` would hold several copies of all the features.
        gram = np.diag(np.append(np.full(len(scale), penalty), 0).astype(np.float32))  # the last is the intercept's
        moments = np.zeros((len(gram), targets.shape[1]), np.float32)
        for block in gen_batches(len(rows), BLOCK):
            root_weight = np.sqrt(1 / tracks_of[mention[block]], dtype=np.float32)[:, None]
            inputs = np.hstack([(tracks[rows[block]] - mean) * scale * root_weight, root_weight])
            gram += inputs.T @ inputs
            moments += inputs.T @ (targets[block] * root_weight)
        solved = linalg.cho_solve(linalg.cho_factor(gram), moments)
        matrix = solved[:-1] * scale[:, None]
        parts = matrix, solved[-1] - mean @ matrix, verb_mean, verb_matrix
    return Ridge(*(np.ascontiguousarray(part, np.float32) for part in parts))


def _whiten(vectors: Vectors) -> tuple[Vectors, Vectors]:
    mean = vectors.mean(axis=0)
    _, sizes, axes = np.linalg.svd(vectors - mean, full_matrices=False)
    variances = sizes[:VERB_WIDTH] ** 2 + 1e-9
    return mean, axes[:VERB_WIDTH].T / np.sqrt(variances + WHITENING * np.average(variances, weights=variances))


def _project(vectors: Vectors, mean: Vectors, matrix: Vectors) -> Vectors:
    points = (vectors - mean) @ matrix
    return (points / np.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-6)).astype(np.float32)
