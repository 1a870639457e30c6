"""The one inference of who each face is, from a movie's captions, its portraits and what reviewers have said."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from mvad_names.identity.by_captions import Floats, Sightings, doubt_swaps, infer
from mvad_names.identity.by_looks import Likeness, beyond
from mvad_names.identity.evidence import Answers, Evidence
from mvad_names.tables.naming import UNKNOWN, WRONG

CHARACTER_ODDS = 1.5
"""Before any evidence: the odds of a cluster being some character, against nobody."""
FACE_ODDS = 4.0
"""The odds of a character showing a face somewhere. They are shared among the clusters while none is likely."""
LIKELY = 0.5
DECIDED_PART = 5.0
"""Nats for the rest of a cluster of which nearly all was given one label; less for a smaller part."""
CERTAIN = 1e4
PASSES = 3
"""Captions name the large clusters, whose looks name the small ones, which explain further captions."""
TOSS_UP = 0.8
"""A name with this share of the likeliest label's chance is as good a guess."""


@dataclass(frozen=True)
class Identities:
    """For the trajectories of an `Evidence`, in its order."""

    labels: list[str]
    """The characters, `unknown` and `wrong`."""
    decided: NDArray[np.intp]
    """Each face's place in `labels`; -1 while it is open."""
    chances: Floats
    """(faces, labels). Rows sum to 1, and a decided face is certain."""

    @property
    def characters(self) -> list[str]:
        return self.labels[:-2]

    def leading(self, chances: Floats) -> NDArray[np.bool_]:
        """Which characters are about as likely as the best label, in each row of `chances`."""
        return chances[..., :-2] >= TOSS_UP * chances.max(axis=-1, keepdims=True)

    def toss_up(self, chances: Floats) -> list[str]:
        """The two or three characters that lead a row of chances about equally; none if one label stands out."""
        close = sorted(np.flatnonzero(self.leading(chances)), key=lambda place: -chances[place])[:3]
        return sorted(self.labels[place] for place in close) if len(close) > 1 else []


def identify(evidence: Evidence, answers: Answers) -> Identities:
    names, group, beliefs = _name_groups(evidence, answers.decided)
    chances = np.column_stack([beliefs[group], np.zeros(len(group))])
    decided = (group - len(evidence.clusters)).clip(min=-1)
    chances[decided >= 0] = np.eye(len(names) + 1)[decided[decided >= 0]]
    return Identities([*names, WRONG], decided, chances)


def _name_groups(evidence: Evidence, decided: dict[str, str]) -> tuple[pd.Index, NDArray[np.intp], Floats]:
    """The names, each trajectory's group and each group's beliefs.

    The groups are the clusters less their decided trajectories, then one for each name, then one for `wrong`.
    """
    rows = evidence.trajectories.get_indexer(pd.Index(list(decided), dtype=evidence.trajectories.dtype))
    rows, labels = rows[rows >= 0], np.array(list(decided.values()), object)[rows >= 0]
    characters = sorted({*evidence.mention_name, *evidence.portrait_name, *labels} - {UNKNOWN, WRONG})
    place = {name: index for index, name in enumerate([*characters, UNKNOWN, WRONG])}

    def numbered(names: NDArray[np.object_]) -> NDArray[np.intp]:
        return np.array([place[name] for name in names], np.intp)

    clusters, count, label = len(evidence.clusters), len(characters), numbered(labels)
    group = evidence.cluster.copy()
    group[rows] = clusters + label
    groups = clusters + count + 2
    faces = np.flatnonzero(group < groups - 1)
    members = _count(group[faces], faces, (groups, len(group)))
    likeness = Likeness.of(members, evidence.embeddings, evidence.cut)
    prominence = (evidence.prominence @ members.T).tocsr()[evidence.mention_clip]
    sightings = Sightings.of(prominence, numbered(evidence.mention_name), count)
    together = (members @ evidence.together @ members.T).tocsr()
    together = (sparse.triu(together, 1) + sparse.tril(together, -1)).tocsr()

    known = np.zeros((groups, count + 1))
    known[:, :-1] = portraits = likeness.to_portraits(evidence.portraits, numbered(evidence.portrait_name), count)
    votes = _count(evidence.cluster[rows], label.clip(max=count), (clusters, count + 1)).toarray()
    known[:clusters] += DECIDED_PART * votes / np.bincount(evidence.cluster, minlength=clusters)[:, None]
    known[clusters:] = -CERTAIN
    # The group of a name that nothing was given stays nobody, so that it does not hold the name against others.
    given = np.where(likeness.sizes[clusters:] > 0, np.arange(count + 2).clip(max=count), count)
    known[clusters + np.arange(count + 2), given] = 0

    usual = np.sqrt(sightings.frequency)
    odds = CHARACTER_ODDS * usual / usual.sum()
    beliefs = softmax(known + np.append(np.log(odds), 0), axis=1)
    if count:
        for _ in range(PASSES):
            likely = np.where(beliefs[:, :-1] > LIKELY, beliefs[:, :-1], 0)
            faceless = (1 - likely.sum(axis=0) + likely).clip(min=0)
            prior = known.copy()
            prior[:, :-1] += np.log(odds + FACE_ODDS * faceless / max(clusters, 1))
            prior[:, :-1] += beyond(likeness.to_named(likely), portraits)
            beliefs = infer(sightings, together, prior, beliefs)
        beliefs[:clusters] = doubt_swaps(sightings, known, beliefs)[:clusters]
    return pd.Index([*characters, UNKNOWN]), group, beliefs


def _count(row: NDArray[np.intp], column: NDArray[np.intp], shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(row)), (row, column)), shape=shape)
