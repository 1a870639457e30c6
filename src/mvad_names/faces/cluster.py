"""Grouping a movie's trajectories by person: average linkage that never joins two faces of one frame."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.tables.table import matrix

Vectors = NDArray[np.float32]
Indices = NDArray[np.intp]

USUAL_CUT = 0.4
"""The cosine distance that suits FaceNet: half that between strangers."""
TIGHTEST_GUESS = 0.3
"""Two trajectories of one face are often this far apart."""
STRANGER_PERCENTILE = 5
LEAST_SHARE_OF_MEDIAN = 0.4
"""Mirrors and twins put one face in a frame twice, and must not drag the cut down to nothing."""
FEWEST_PAIRS, PAIRS_FOR_HALF_TRUST = 5, 20
MOST_AT_ONCE = 12_000
"""Clusters in one matrix of similarities, which then takes 576 MB."""
APART = -np.inf
"""The similarity of faces that share a frame. Averaging hands it on to the clusters that hold them."""


def cluster_movie(faces: pd.DataFrame, cut: float | None) -> tuple[pd.DataFrame, float]:
    """Add `cluster` and `distance` to one movie's trajectories with their embeddings. Also returns the cut."""
    vectors, pairs = matrix(faces["embedding"]), sharing_a_frame(faces)
    cut = calibrate(vectors, pairs) if cut is None else cut
    labels = cluster(vectors, pairs, cut)
    centres = _means(vectors, labels)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(min=1e-9)
    clusters = faces.assign(
        cluster=faces["movie"] + [f"/{label:03d}" for label in labels],
        distance=(1 - np.einsum("ij,ij->i", vectors, centres[labels])).clip(min=0).round(4),
    )
    return clusters, cut


def sharing_a_frame(trajectories: pd.DataFrame) -> Indices:
    """Pairs of row numbers, (n, 2), whose trajectories are on screen together and so are different people."""
    offset = pd.factorize(trajectories["video"])[0].astype(np.int64) << 32
    first, last = (offset + trajectories[end].to_numpy() for end in ("first_frame", "last_frame"))
    order = np.argsort(first, kind="stable")
    counts = np.searchsorted(first[order], last[order], side="right") - np.arange(len(order)) - 1
    earlier = np.repeat(np.arange(len(order)), counts)
    later = earlier + 1 + np.arange(len(earlier)) - np.repeat(counts.cumsum() - counts, counts)
    return np.column_stack([order[earlier], order[later]])


def calibrate(vectors: Vectors, pairs: Indices) -> float:
    """A cut that few known strangers come within. With few pairs of them it stays near the usual one."""
    if len(pairs) < FEWEST_PAIRS:
        return _guess_cut(vectors[:: len(vectors) // 1000 + 1])
    sample = pairs[:: len(pairs) // 20_000 + 1]
    distances = 1 - np.einsum("ij,ij->i", vectors[sample[:, 0]], vectors[sample[:, 1]])
    near, median = np.percentile(distances, [STRANGER_PERCENTILE, 50]).tolist()
    nearest = max(near, LEAST_SHARE_OF_MEDIAN * median)
    trust = len(pairs) / (len(pairs) + PAIRS_FOR_HALF_TRUST)
    return round(min(nearest, USUAL_CUT + trust * (nearest - USUAL_CUT)), 3)


def cluster(vectors: Vectors, pairs: Indices, cut: float, most_at_once: int = MOST_AT_ONCE) -> Indices:
    """A label for each unit vector, 0 for the largest cluster. No cluster holds both of a pair.

    Up to `most_at_once` vectors this is exact average linkage. Past that, they come in batches, each of which joins
    the largest clusters so far: time is then linear and memory flat.
    """
    labels, open_labels, done = np.arange(len(vectors)), np.arange(0), 0
    while done < len(vectors):
        batch = np.arange(done, min(done + most_at_once - len(open_labels), len(vectors)))
        names = np.sort(np.concatenate([open_labels, batch]))
        members = np.isin(labels, names)
        slots = np.where(members, np.searchsorted(names, labels), -1)
        apart = slots[pairs][members[pairs].all(axis=1)]
        roots = _average_linkage(_means(vectors[members], slots[members]), np.bincount(slots[members]), apart, cut)
        labels[members] = names[roots[slots[members]]]
        open_labels, done = _by_size(labels[members])[: most_at_once // 2], done + len(batch)
    ranks, largest_first = np.empty_like(labels), _by_size(labels)
    ranks[largest_first] = np.arange(len(largest_first))
    return ranks[labels]


def _guess_cut(vectors: Vectors) -> float:
    """With no known strangers, the faces that the usual cut parts stand in. One room and camera bring all closer."""
    labels = cluster(vectors, np.zeros((0, 2), np.intp), USUAL_CUT)
    apart = (1 - vectors @ vectors.T)[labels[:, None] != labels]
    return round(float(np.clip(np.median(apart) / 2, TIGHTEST_GUESS, USUAL_CUT)), 3) if len(apart) else USUAL_CUT


def _average_linkage(means: Vectors, sizes: Indices, apart: Indices, cut: float) -> Indices:
    """Merge groups by the nearest-neighbour chain, and return the group that each ends up in.

    The mean cosine between two groups is the dot product of their means. SciPy's linkage would do, but it cannot
    start from groups, and it takes twice the memory.
    """
    similarity = means @ means.T
    similarity[apart[:, 0], apart[:, 1]] = similarity[apart[:, 1], apart[:, 0]] = APART
    np.fill_diagonal(similarity, APART)
    weights, roots = sizes.astype(np.float32), np.arange(len(means))
    closed = np.zeros(len(means), np.float32)  # added to a row, it hides the groups that are merged or finished
    for seed in range(len(means)):
        chain: list[int] = []
        while chain or not closed[seed]:
            chain = chain or [seed]
            row = similarity[tip := chain[-1]] + closed
            nearest = int(row.argmax())
            if row[nearest] <= 1 - cut:
                closed[chain.pop()] = APART
            elif len(chain) == 1 or row[nearest] > row[chain[-2]]:
                chain.append(nearest)
            else:
                kept, chain = chain[-2], chain[:-2]
                share = weights[tip] / (weights[tip] + weights[kept])
                similarity[kept] = similarity[:, kept] = share * similarity[tip] + (1 - share) * similarity[kept]
                weights[kept] += weights[tip]
                roots[roots == tip], closed[tip] = kept, APART
    return roots


def _means(vectors: Vectors, labels: Indices) -> Vectors:
    sums = np.zeros((labels.max(initial=-1) + 1, vectors.shape[1]), np.float32)
    np.add.at(sums, labels, vectors)
    return (sums / np.bincount(labels)[:, None]).astype(np.float32)


def _by_size(labels: Indices) -> Indices:
    """The distinct labels, the commonest first; among equals, the one met first."""
    names, firsts, counts = np.unique(labels, return_index=True, return_counts=True)
    return names[np.lexsort([firsts, -counts])]
