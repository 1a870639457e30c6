"""The faces that are named together: those of one cluster of which reviewers said the same, or nothing.

A cluster that plainly holds both a "he" and a "she" is two people, however alike the face model finds them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from mvad_names.identity.evidence import Answers, Evidence

PLAIN = 2.0
"""The log-odds of `she`, either way, from which a face's looks leave little doubt."""


@dataclass(frozen=True)
class Groups:
    """T trajectories in G groups."""

    group: NDArray[np.intp]
    """(T,)."""
    members: sparse.csr_array
    """(G, T)."""
    cluster: NDArray[np.intp]
    decided: NDArray[np.intp]
    """(G,): the place of each group's label; -1 while it is open."""
    refused: NDArray[np.bool_]
    """(G, labels)."""

    @classmethod
    def of(cls, evidence: Evidence, answers: Answers, labels: pd.Index) -> Self:
        faces = len(evidence.cluster)
        decided, refused = np.full(faces, -1), np.zeros((faces, len(labels)), bool)
        rows, given = _places(answers.decided.items(), evidence.trajectories, labels)
        decided[rows] = given
        refused[_places(answers.refused, evidence.trajectories, labels)] = True
        refused[rows] = False

        said, some = decided + 1, refused.any(axis=1)
        said[some] = len(labels) + 1 + np.unique(refused[some], axis=0, return_inverse=True)[1]
        plain = np.sign(evidence.she) * (np.abs(evidence.she) > PLAIN)
        mostly = np.where(np.bincount(evidence.cluster, plain) > 0, 1, -1)
        keys = 2 * (said * faces + evidence.cluster) + (plain == -mostly[evidence.cluster])
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        members = sparse.csr_array((np.ones(faces), (group, np.arange(faces))), shape=(len(first), faces))
        return cls(group, members, evidence.cluster[first], decided[first], refused[first])


def _places(
    pairs: Iterable[tuple[str, str]], trajectories: pd.Index, labels: pd.Index
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Of the pairs of a trajectory and a label, those of which both are known."""
    said = np.array(list(pairs), object).reshape(-1, 2)
    rows, columns = trajectories.get_indexer(pd.Index(said[:, 0])), labels.get_indexer(pd.Index(said[:, 1]))
    known = (rows >= 0) & (columns >= 0)
    return rows[known], columns[known]
