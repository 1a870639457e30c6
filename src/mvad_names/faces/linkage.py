"""Average linkage that starts from groups, and never joins a pair that is known to be two people."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

MOST_AT_ONCE = 12_000
"""Clusters in one matrix of similarities, which then takes 576 MB."""
APART = -np.inf
"""The similarity of such a pair. Averaging hands it on to the clusters that hold them."""


def link_vectors(
    vectors: Floats, masses: Floats, apart: Indices, cut: float, most_at_once: int = MOST_AT_ONCE
) -> Indices:
    """A label for each row, which is the mean of a group's unit vectors and counts as its mass.

    The mean cosine between two groups is the dot product of their means, and merging stops at the cosine distance
    `cut`. Up to `most_at_once` rows this is exact. Past that, they come in batches, each of which joins the largest
    clusters so far: time is then linear and memory flat.
    """
    labels, open_labels, done = np.arange(len(vectors)), np.arange(0), 0
    while done < len(vectors):
        batch = np.arange(done, min(done + most_at_once - len(open_labels), len(vectors)))
        names = np.sort(np.concatenate([open_labels, batch]))
        members = np.isin(labels, names)
        slots = np.where(members, np.searchsorted(names, labels), -1)
        centres, totals = means(vectors[members], masses[members], slots[members])
        roots = link(centres @ centres.T, totals, slots[apart][members[apart].all(axis=1)], 1 - cut)
        labels[members] = names[roots[slots[members]]]
        open_labels, done = _by_size(labels[members])[: most_at_once // 2], done + len(batch)
    return ranked(labels)


def link(similarity: Floats, masses: Floats, apart: Indices, least: float) -> Indices:
    """Merge groups that are more than `least` alike, and return the one that each ends up in. Overwrites `similarity`.

    This is the nearest-neighbour chain. SciPy's cannot start from groups, and it takes twice the memory.
    """
    similarity[apart[:, 0], apart[:, 1]] = similarity[apart[:, 1], apart[:, 0]] = APART
    np.fill_diagonal(similarity, APART)
    masses, roots = masses.astype(np.float32), np.arange(len(masses))
    closed = np.zeros(len(roots), np.float32)  # added to a row, it hides the groups that are merged or finished
    for seed in range(len(roots)):
        chain: list[int] = []
        while chain or not closed[seed]:
            chain = chain or [seed]
            row = similarity[tip := chain[-1]] + closed
            nearest = int(row.argmax())
            if row[nearest] <= least:
                closed[chain.pop()] = APART
            elif len(chain) == 1 or row[nearest] > row[chain[-2]]:
                chain.append(nearest)
            else:
                kept, chain = chain[-2], chain[:-2]
                share = masses[tip] / (masses[tip] + masses[kept])
                similarity[kept] = similarity[:, kept] = share * similarity[tip] + (1 - share) * similarity[kept]
                masses[kept] += masses[tip]
                roots[roots == tip], closed[tip] = kept, APART
    return roots


def means(vectors: Floats, masses: Floats, labels: Indices) -> tuple[Floats, Floats]:
    """Each label's centre of mass, and its mass. The labels run from 0, with none missing."""
    totals = np.bincount(labels, masses).astype(np.float32)
    sums = np.zeros((len(totals), vectors.shape[1]), np.float32)
    np.add.at(sums, labels, vectors * masses[:, None])
    return sums / totals[:, None], totals


def ranked(labels: Indices) -> Indices:
    """The same groups, numbered from 0 by falling size."""
    order = _by_size(labels)
    ranks = np.empty(labels.max(initial=0) + 1, np.intp)
    ranks[order] = np.arange(len(order))
    return ranks[labels]


def _by_size(labels: Indices) -> Indices:
    """The distinct labels, the commonest first; among equals, the one met first."""
    names, firsts, counts = np.unique(labels, return_index=True, return_counts=True)
    return names[np.lexsort([firsts, -counts])]
