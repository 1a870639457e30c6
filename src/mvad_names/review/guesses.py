"""Each face's likeliest labels: its cluster's proposal, weighed against the face's own looks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from mvad_names.naming.evidence import Evidence
from mvad_names.naming.propose import propose
from mvad_names.tables.naming import WRONG

Faces = NDArray[np.intp]
Floats = NDArray[np.float64]

STRAY = 0.003
"""The chance that a face is one given other person, whatever its cluster is."""
SURE = 0.7
"""A cluster this likely to be a character shows what they look like, until a reviewer says otherwise."""
MOST_LOOKS = 400
MOST_NATS = 7.0
RULED_OUT = -20.0


@dataclass(frozen=True)
class Guesses:
    """`labels` are the characters, `unknown` and `wrong`. `chances` is (faces, labels), and certain where decided."""

    labels: list[str]
    decided: Faces
    """Each face's place in `labels`; -1 while it is open."""
    chances: Floats


def guess(evidence: Evidence, decided: Mapping[int, str], rejected: Mapping[str, list[int]]) -> Guesses:
    """`rejected` holds, for a label, the faces that a reviewer left out when giving it."""
    ids = evidence.trajectories.tolist()
    proposals = propose(evidence, {ids[face]: label for face, label in decided.items()})
    labels = [*proposals.columns, WRONG]
    place = {label: number for number, label in enumerate(labels)}
    given = np.full(len(ids), -1)
    given[list(decided)] = [place[label] for label in decided.values()]
    known, open_ = np.flatnonzero(given >= 0), np.flatnonzero(given < 0)

    prior = proposals.to_numpy()[evidence.cluster]
    believed = np.where(
        (prior.max(axis=1) >= SURE) & (prior.argmax(axis=1) < len(labels) - 2), prior.argmax(axis=1), -1
    )
    for label in rejected.keys() & place.keys():
        believed[rejected[label]] = -1
    nats = np.log(np.column_stack([prior, prior[:, -1] / 5])[open_] + STRAY)
    nats += _looks(evidence, np.where(given >= 0, given, believed), open_, len(labels))

    scores = np.full((len(ids), len(labels)), -np.inf)
    scores[open_] = nats
    beside = evidence.together @ sparse.csr_array((np.ones(len(known)), (known, given[known])), shape=scores.shape)
    scores[:, :-2] += RULED_OUT / 4 * (beside.toarray()[:, :-2] > 0)  # short of certain: there are mirrors
    for label in rejected.keys() & place.keys():
        scores[rejected[label], place[label]] += RULED_OUT
    scores[known, given[known]] = 0
    return Guesses(labels, given, softmax(scores, axis=1))


def _looks(evidence: Evidence, label: Faces, asked: Faces, labels: int) -> Floats:
    """(asked, labels): the log-odds from likeness to the faces that have each label; 0 where none has.

    A person has several looks (profile, night, disguise), which clustering kept apart. So a face is compared with
    all of a label's faces, and with those of each cluster on their own.
    """
    nats = np.zeros((len(asked), labels))
    shown = np.flatnonzero(label >= 0)
    if not len(shown) or not len(asked):
        return nats
    vectors = evidence.embeddings
    look, keys = pd.factorize(label[shown] * len(evidence.clusters) + evidence.cluster[shown], sort=True)
    look_label, sizes = keys // len(evidence.clusters), np.bincount(look)
    sums = sparse.csr_array((np.ones(len(shown), np.float32), (look, shown)), (len(keys), len(label))) @ vectors
    totals = sparse.csr_array((np.ones(len(keys), np.float32), (look_label, np.arange(len(keys)))), (labels, len(keys)))
    counts = np.bincount(label[shown], minlength=labels)

    # An open face that is only believed to be someone is no evidence for itself.
    own = label[asked, None] == np.arange(labels)
    others = counts - own
    overall = (vectors[asked] @ (totals @ sums).T - own) / np.maximum(others, 1)
    kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_LOOKS])
    own_look = (label[asked] * len(evidence.clusters) + evidence.cluster[asked])[:, None] == keys[kept]
    each = (vectors[asked] @ sums[kept].T - own_look) / np.maximum(sizes[kept] - own_look, 1).astype(np.float32)
    present, firsts = np.unique(look_label[kept], return_index=True)
    nearest = overall.copy()
    nearest[:, present] = np.maximum.reduceat(each, firsts, axis=1)

    stranger = float(np.mean(vectors, axis=0) @ np.mean(vectors, axis=0))
    alike = 1 - evidence.cut
    stranger = min(stranger, alike - evidence.cut / 2 - 1e-3)
    likeness = ((overall + nearest) / 2 - stranger) / (alike - stranger)
    nats = (SLOPE * (likeness - EVEN)).clip(-MOST_NATS, MOST_NATS) * (others > 0)
    # Strangers and false faces need not resemble the ones seen so far.
    nats[:, -2:] = (SLOPE * ((nearest[:, -2:] - stranger) / (alike - stranger) - EVEN_LOOK)).clip(0, MOST_NATS)
    return nats


SLOPE, EVEN, EVEN_LOOK = 10.0, 0.5, 0.7
