"""Each face's likeliest labels: its cluster's proposal, weighed against the face's own looks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from mvad_names.naming.identity.evidence import Evidence
from mvad_names.naming.identity.propose import leading, propose
from mvad_names.tables.naming import UNKNOWN, WRONG

Faces = NDArray[np.intp]
Floats = NDArray[np.float64]

STRAY = 0.003
"""The chance that a face is one given other person, whatever its cluster is."""
FALSE_SHARE = 0.2
"""False faces for each stranger. Proposals do not tell the two apart."""
SURE = 0.7
"""A cluster this likely to be a character shows what they look like, until a reviewer says otherwise."""
EVEN, SLOPE, MOST_NATS = 0.64, 14.0, 7.0
"""Likeness says nothing at `EVEN`, and is worth `SLOPE` nats a unit, up to a limit."""
LEFT_OUT, BESIDE = -20.0, -5.0
"""Nats for a name that a reviewer withheld, and for that of another face in the frame: there are mirrors."""
MOST_LOOKS, SAMPLE = 300, 200


@dataclass(frozen=True)
class Guesses:
    """`labels` are the characters, `unknown` and `wrong`. `chances` is (faces, labels), and certain where decided."""

    labels: list[str]
    decided: Faces
    """Each face's place in `labels`; -1 while it is open."""
    chances: Floats

    def toss_up(self, chances: Floats) -> list[str]:
        """The two or three characters that lead a row of chances about equally; none if one label stands out."""
        close = sorted(np.flatnonzero(leading(chances, len(self.labels) - 2)), key=lambda n: -chances[n])[:3]
        return sorted(self.labels[n] for n in close) if len(close) > 1 else []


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
    believed = prior.argmax(axis=1)
    believed[(prior.max(axis=1) < SURE) | (believed == place[UNKNOWN])] = -1
    for label in rejected.keys() & place.keys():
        believed[rejected[label]] = -1
    nats = np.log(np.column_stack([prior, FALSE_SHARE * prior[:, -1]])[open_] + STRAY)
    nats += _looks(evidence, np.where(given >= 0, given, believed), open_, len(labels))

    scores = np.full((len(ids), len(labels)), -np.inf)
    scores[open_] = nats
    beside = evidence.together @ sparse.csr_array((np.ones(len(known)), (known, given[known])), shape=scores.shape)
    scores[:, :-2] += BESIDE * (beside.toarray()[:, :-2] > 0)
    for label in rejected.keys() & place.keys():
        scores[rejected[label], place[label]] += LEFT_OUT
    scores[rejected.get(UNKNOWN, []), -1] += LEFT_OUT / 3  # what is no stranger is mostly a character
    scores[known, given[known]] = 0
    return Guesses(labels, given, softmax(scores, axis=1))


def _looks(evidence: Evidence, label: Faces, asked: Faces, labels: int) -> Floats:
    """(asked, labels): the log-odds from likeness to the faces that have each label; 0 where none has.

    Likeness runs from 0 for strangers to 1 for a character's usual face, both measured on this movie.
    """
    shown = np.flatnonzero(label >= 0)
    if not len(shown) or not len(asked):
        return np.zeros((len(asked), labels))
    sample = shown[:: len(shown) // SAMPLE + 1]
    similarity = _similarity(evidence, label, np.concatenate([asked, sample]), labels)
    measured, own = similarity[len(asked) :, :-2], label[sample, None] == np.arange(labels - 2)
    alike = _usual(measured[own], 1 - evidence.cut)
    stranger = min(_usual(measured[~own], 0), alike - evidence.cut / 2 - 1e-3)
    likeness = (similarity[: len(asked)] - stranger) / (alike - stranger)
    nats = np.nan_to_num(SLOPE * (likeness - EVEN)).clip(max=MOST_NATS)
    nats[:, -2:] = nats[:, -2:].clip(min=0)  # strangers and false faces need not resemble the ones seen so far
    return nats


def _similarity(evidence: Evidence, label: Faces, asked: Faces, labels: int) -> Floats:
    """(asked, labels): the mean cosine to a label's other faces; NaN where there are none.

    A person has several looks (profile, night, disguise), which clustering kept apart. So this is halfway between
    the mean over all their faces and the mean over those of the nearest cluster. Strangers have only the latter.
    """
    vectors, shown = evidence.embeddings, np.flatnonzero(label >= 0)
    faces = vectors[asked]
    key = label * len(evidence.clusters) + evidence.cluster
    keys, look, sizes = np.unique(key[shown], return_inverse=True, return_counts=True)
    kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_LOOKS])

    def mean_cosine(group: Faces, groups: int, wanted: Faces | slice, own: NDArray[np.bool_]) -> Floats:
        members = sparse.csr_array((np.ones(len(shown), np.float32), (group, shown)), (groups, len(label)))[wanted]
        others = members.sum(axis=1) - own
        return (faces @ (members @ vectors).T - own) / np.where(others > 0, others, np.nan)

    overall = mean_cosine(label[shown], labels, slice(None), label[asked, None] == np.arange(labels))
    each = mean_cosine(look, len(keys), kept, key[asked, None] == keys[kept])
    present, firsts = np.unique(keys[kept] // len(evidence.clusters), return_index=True)
    nearest = overall.copy()
    nearest[:, present] = np.fmax(overall[:, present], np.fmax.reduceat(each, firsts, axis=1))
    nearest[:, :-2] = (nearest[:, :-2] + overall[:, :-2]) / 2
    return nearest


def _usual(values: Floats, default: float) -> float:
    return float(np.nanmedian([*values, default]))
