"""A matcher of tracks and verbs, over plain arrays: ridge regression, or the paper's network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from scipy.special import logsumexp

from mvad_names.models.trained import load_arrays, save_arrays
from mvad_names.naming.matcher.ridge import VERBS_APART, Ridge, train_ridge
from mvad_names.naming.matcher.sampling import Rows
from mvad_names.naming.matcher.scaling import Vectors
from mvad_names.params.naming import TrainParams
lazy from mvad_names.naming.matcher.descent import train_network
lazy from mvad_names.naming.matcher.network import Network

MATCHER_FILE = "train/matcher.safetensors"
SHARPNESS = 4.0
"""Nats for a squared distance of one margin."""
SCORE_LIMIT = 3.0
"""In nats: a verb may be wrongly parsed, or acted out of view."""


class Model(Protocol):
    def distances(self, tracks: Vectors, verb_vectors: Vectors) -> Vectors: ...

    def tensors(self) -> dict[str, Vectors]: ...


@dataclass(frozen=True)
class Matcher:
    model: Model
    margin: float
    """The squared distance that sets one verb apart from another."""
    known_verbs: Vectors
    """The vectors of the training verbs."""
    shares: Vectors
    """Their shares of the examples."""
    losses: Vectors
    """The loss at each step of training; ridge regression takes no steps."""

    def distances(self, tracks: Vectors, verb_vectors: Vectors) -> Vectors:
        """(tracks, verbs): the lowest of a row is the verb that the track looks most like."""
        return self.model.distances(tracks, verb_vectors)

    def score(self, tracks: Vectors, verb_vectors: Vectors, track: Rows, verb: Rows) -> tuple[Vectors, Vectors]:
        """For pairs of row numbers: the distance, and the log of how much likelier the track makes the verb.

        A track that is near every verb wins any contest of distances, and yet says nothing. The second discounts that.
        """
        distances = self.distances(tracks, np.concatenate([self.known_verbs, verb_vectors]))
        known, sharpness = len(self.known_verbs), np.float32(SHARPNESS / self.margin)
        usual = logsumexp(-sharpness * distances[:, :known], axis=1, b=self.shares)
        own = distances[track, known + verb]
        return own, (-sharpness * own - usual[track]).clip(-SCORE_LIMIT, SCORE_LIMIT)

    def save(self, path: Path) -> None:
        own = {"known_verbs": self.known_verbs, "shares": self.shares, "losses": self.losses}
        save_arrays(path, self.model.tensors() | own, model=type(self.model).__name__, margin=self.margin)

    @classmethod
    def load(cls, path: Path) -> Self:
        tensors, description = load_arrays(path)
        own = [tensors.pop(name) for name in ("known_verbs", "shares", "losses")]
        model = Ridge.of(tensors) if description["model"] == Ridge.__name__ else Network.of(tensors)
        return cls(model, description["margin"], *own)


def train_matcher(
    tracks: Vectors,
    verbs: Rows,
    verb_vectors: Vectors,
    wrong: Vectors,
    params: TrainParams,
    rows: Rows | None = None,
    mentions: Rows | None = None,
) -> Matcher:
    """Learn that each track shows its verb, a row number of `verb_vectors`. `wrong` tracks hold no person.

    Given `rows`, the examples are `tracks[rows]`. Those with one number in `mentions` are tracks of one mention, and
    count as one.
    """
    known, counts = np.unique(verbs, return_counts=True)
    if len(known) < 2:
        raise ValueError("a matcher needs examples of two verbs or more")
    each = np.arange(len(verbs))
    examples = tracks, each if rows is None else rows, verbs, each if mentions is None else mentions, verb_vectors
    known_verbs, shares = verb_vectors[known].astype(np.float32), (counts / counts.sum()).astype(np.float32)
    if params.matcher == "ridge":
        return Matcher(train_ridge(*examples), VERBS_APART, known_verbs, shares, np.zeros(0, np.float32))
    network, losses = train_network(*examples, wrong, params)
    return Matcher(network, params.loss_margin, known_verbs, shares, losses)
