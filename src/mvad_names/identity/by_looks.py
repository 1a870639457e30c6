"""What a face's looks say of its name: its likeness to each character's portraits and to faces already named."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

Floats = NDArray[np.float64]

# Likeness runs from 0 (two strangers) to 1 (as alike as clustering asks). It says nothing at EVEN, and is worth SLOPE
# nats a unit, within limits: a disguise may hide a character, and an extra may resemble one.
EVEN, SLOPE, LEAST, MOST = 0.55, 9.0, -3.5, 6.0
STRANGER_SAMPLE = 200
"""So many of the largest groups show how alike two people are."""
USUAL_SLACK = 0.15
"""By how much a cosine may fall short of the usual one within a group, and still be as alike as can be."""
NONE = 1e-3
"""Stands in for no faces at all, where their number divides."""
MISREAD = 0.03
"""The share of people whose looks suggest the other pronoun, however surely."""
STRAY = 0.01
"""The odds that clustering put a face with another person's."""


@dataclass(frozen=True)
class Likeness:
    """For G groups of trajectories. The dot product of two mean embeddings is their members' mean similarity."""

    means: NDArray[np.float32]
    sizes: Floats
    stranger: float
    alike: float

    @classmethod
    def of(cls, members: sparse.csr_array, embeddings: NDArray[np.float32], cut: float) -> Likeness:
        """`members` is (G, trajectories)."""
        sizes = members.sum(axis=1)
        means = (members.astype(np.float32) @ embeddings) / np.maximum(sizes, 1).astype(np.float32)[:, None]
        largest = means[np.argsort(-sizes, kind="stable")[: min(STRANGER_SAMPLE, np.count_nonzero(sizes))]]
        pairs = (largest @ largest.T)[np.triu_indices(len(largest), 1)]
        # Most pairs of groups are two people. The bound is for a movie whose few groups are all one person.
        stranger = min(float(np.median(pairs)) if len(pairs) else 0.0, 1 - 1.5 * cut - 1e-3)
        many = sizes > 1
        within = (sizes * np.square(means).sum(axis=1) - 1)[many] / (sizes[many] - 1)
        # Where a person's faces hardly vary, a likeness that only just reaches the cut is a lookalike's.
        usual = float(np.average(within, weights=sizes[many])) if many.any() else 0
        return cls(means, sizes, stranger, max(1 - cut, usual - USUAL_SLACK))

    def to_portraits(self, portraits: NDArray[np.float32], character: NDArray[np.intp], characters: int) -> Floats:
        """(G, characters): the log-odds from each character's nearest portrait; 0 for one who has none."""
        nearest = np.full((characters, len(self.means)), -np.inf)
        if len(portraits) and self.means.shape[1]:
            np.maximum.at(nearest, character, portraits @ self.means.T)
        return np.where(np.isfinite(nearest), self._log_odds(nearest), 0).T

    def to_named(self, sure: Floats) -> Floats:
        """(G, characters): the log-odds from the other groups that are likely to be each character."""
        faces = sure * self.sizes[:, None]
        others = faces.sum(axis=0) - faces
        own = np.einsum("gd,gd->g", self.means, self.means)[:, None]
        similarity = self.means @ (self.means.T @ faces.astype(np.float32)) - own * faces
        odds = np.exp(self._log_odds(similarity / np.maximum(others, NONE)))
        # The others may be wrongly named themselves, and a few stray faces are no yardstick for many.
        trust = np.minimum(sure.sum(axis=0) - sure, 1) * np.minimum(2 * others / np.maximum(self.sizes, 1)[:, None], 1)
        return np.log1p(trust.clip(0, 1) * (odds - 1))

    def to_nearest(self, chosen: NDArray[np.bool_]) -> Floats:
        """(G,): the log-odds from the nearest of the `chosen` groups; 0 where none is alike."""
        return self._log_odds((self.means @ self.means[chosen].T).max(axis=1, initial=-1)).clip(min=0)

    def strays(self, embeddings: NDArray[np.float32], group: NDArray[np.intp], sure: Floats) -> Floats:
        """(trajectories, characters): the odds that a face is a character, against being its group's person.

        Only likeness to the character counts. A face that is like nobody, as one in profile, stays with its group.
        """
        sizes, length = self.sizes[group], np.einsum("td,td->t", embeddings, embeddings)
        with_own = np.einsum("td,td->t", embeddings, self.means[group])
        to_own = self._log_odds((sizes * with_own - length) / np.maximum(sizes - 1, 1))
        faces = (sure * self.sizes[:, None]).astype(np.float32)
        similarity = embeddings @ (self.means.T @ faces) - sure[group] * length[:, None]
        to_named = self._log_odds(similarity / np.maximum(faces.sum(axis=0) - sure[group], NONE))
        return STRAY * np.expm1(to_named.clip(min=0)) * ((sizes > 1) / np.exp(to_own))[:, None]

    def _log_odds(self, similarity: Floats) -> Floats:
        likeness = (similarity - self.stranger) / (self.alike - self.stranger)
        return (SLOPE * (likeness - EVEN)).clip(LEAST, MOST)


def by_pronoun(she: Floats, called_she: Floats) -> Floats:
    """The nats for looks whose log-odds of `she` are these, going with one who has that chance of being called so."""
    seems = MISREAD + (1 - 2 * MISREAD) * expit(she)
    return np.log(2 * (seems * called_she + (1 - seems) * (1 - called_she)))


def beyond(named: Floats, portraits: Floats) -> Floats:
    """What likeness to named faces adds to likeness to portraits. Where they agree, they count once."""
    return np.where(named * portraits > 0, np.sign(named) * (np.abs(named) - np.abs(portraits)).clip(min=0), named)
