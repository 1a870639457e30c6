"""Grouping a movie's trajectories by person: by face, costume and hair within a scene, and by face across scenes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from mvad_names.faces.linkage import Floats, Indices, link, link_vectors, means, ranked
from mvad_names.faces.scenes import find_scenes
from mvad_names.faces.strangers import WIDEST_CUT, Scale, calibrate, cosines, sharing_a_frame
from mvad_names.tables.table import matrix

# Within a scene, likeness is a sum. The face adds 0 between usual strangers, and 1 at the cut.
JOINED = 1.5  # above this sum two are one person. One camera and one light make strangers alike, so 1 is too little
PARTED = 1.0  # below it they are two, even if both resemble a third
OTHER_VIEW = 0.4  # added between a clear face and a full profile or a blur, whose vectors are never very close
FLAW_DOUBT, UNDECIDED = 0.4, 0.7  # a full profile or a blur draws the face's part this share of the way to this value
PRIOR_PAIRS = 10  # as how many pairs of strangers an expectation counts
FLAW_RIDGE = 3.0  # faces: with so many in full profile, half of what they share is put down to that
LEAST_MASS = 0.1  # added to a trajectory's quality, from 0 to 1, to give its say in a mean


class Cue(NamedTuple):
    """Vectors whose length, from 0 to 1, is how much of the person they show."""

    column: str
    stranger: float  # the cosine that is expected of two people in one scene
    gain: float  # what a cosine that is higher by 1 adds to the sum


CUES = Cue("costume", 0.55, 1.6), Cue("body", 0.8, 3.0)


def cluster_movie(faces: pd.DataFrame, cut: float | None) -> tuple[pd.DataFrame, float]:
    """Add `scene`, `cluster` and `distance` to one movie's trajectories. Also returns the cut.

    `faces` has the columns of `TRAJECTORIES` and `APPEARANCE`, the face's `embedding`, and SigLIP's of the `body`.
    """
    vectors = _without_flaws(matrix(faces["embedding"]), matrix(faces["flaws"]))
    masses, pairs = LEAST_MASS + faces["quality"].to_numpy(np.float32), sharing_a_frame(faces)
    scale = calibrate(vectors, pairs)
    if cut is not None:
        scale = Scale(max(scale.stranger, cut / WIDEST_CUT), cut)
    likeness, scenes = _Likeness(faces, vectors, scale, pairs), find_scenes(faces)
    members = [np.asarray(rows) for rows in pd.Series(scenes).groupby(scenes).indices.values() if len(rows) > 1]

    groups = np.arange(len(faces))
    for rows in members:
        groups[rows] = rows[link(likeness.among(rows), masses[rows], likeness.apart(rows), JOINED)]
    groups = ranked(groups)
    labels = link_vectors(*means(vectors, masses, groups), groups[pairs], scale.cut)[groups]
    typical = _cosine_to_centre(vectors, masses, labels)
    for rows in members:
        strays = rows[_strays(likeness.among(rows), groups[rows], labels[rows], typical[rows])]
        labels[strays] = len(faces) + groups[strays]
    labels = ranked(labels)
    clusters = faces.assign(
        scene=scenes,
        cluster=faces["movie"] + [f"/{label:03d}" for label in labels],
        distance=(1 - _cosine_to_centre(vectors, masses, labels)).clip(min=0).round(4),
    )
    return clusters, round(scale.cut, 3)


class _Likeness:
    """The sum over face and cues, for the trajectories of one scene."""

    def __init__(self, faces: pd.DataFrame, vectors: Floats, scale: Scale, pairs: Indices) -> None:
        self._faces, self._flaws, self._scale = vectors, matrix(faces["flaws"]), scale
        self._strangers = csr_array((np.ones(len(pairs), bool), pairs.T), shape=(len(faces), len(faces)))
        self._cues = []
        for cue in CUES:
            values = matrix(faces[cue.column])
            shown = np.linalg.norm(values, axis=1, keepdims=True)
            usual = _usual(cosines(values, pairs), cosines(shown, pairs), cue.stranger)
            self._cues.append((cue._replace(stranger=usual), values, shown))

    def apart(self, rows: Indices) -> Indices:
        return np.argwhere(self._strangers[rows][:, rows].toarray())

    def among(self, rows: Indices) -> Floats:
        """A cue counts as far as it is above that of the scene's own strangers, so uniforms join nobody."""
        distances = 1 - self._faces[rows] @ self._faces[rows].T
        total = (self._scale.stranger - distances) / max(self._scale.stranger - self._scale.cut, 1e-6)
        strangers = np.triu(total < 0)
        strangers[*self.apart(rows).T] = True
        worst = self._flaws[rows].max(axis=1)
        total += FLAW_DOUBT * np.maximum(worst[:, None], worst) * (UNDECIDED - total)
        total += OTHER_VIEW * np.linalg.norm(self._flaws[rows, None] - self._flaws[rows], axis=-1)
        for cue, values, shown in self._cues:
            alike, both = values[rows] @ values[rows].T, shown[rows] * shown[rows].T
            total += cue.gain * (alike - both * _usual(alike[strangers], both[strangers], cue.stranger))
        return total


def _usual(products: Floats, shown: Floats, expected: float) -> float:
    """The mean cosine of some pairs, drawn towards what is `expected` while they are few."""
    return float((products.sum() + PRIOR_PAIRS * expected) / (shown.sum() + PRIOR_PAIRS))


def _without_flaws(vectors: Floats, flaws: Floats) -> Floats:
    """To a face model all profiles look alike, and all blurs. Take out what a ridge regression on them explains."""
    centred = flaws - flaws.mean(axis=0)
    ridge = FLAW_RIDGE * np.eye(flaws.shape[1], dtype=np.float32)
    rest = vectors - flaws @ np.linalg.solve(centred.T @ centred + ridge, centred.T @ vectors)
    # Back to unit length along the ray from their mean. From the origin, the result would depend on how much a face
    # model gives all faces in common, which is what sets the scale of its distances.
    mean = rest.mean(axis=0)
    rays = _unit(rest - mean)
    along = rays @ mean
    return _unit(mean + rays * (np.sqrt(along**2 + max(1 - mean @ mean, 0)) - along)[:, None])


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)


def _strays(likeness: Floats, groups: Indices, labels: Indices, typical: Floats) -> Indices:
    """The rows of a scene whose group is unlike the one that holds the most typical face of their cluster there.

    They are taken out afterwards. As a rule of the linkage, one such pair would keep two halves of a person apart.
    """
    strays = np.zeros(len(groups), bool)
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        leader = groups[own[typical[own].argmax()]]
        for group in set(groups[own].tolist()) - {leader}:
            strays[groups == group] = likeness[groups == group][:, groups == leader].mean() < PARTED
    return np.flatnonzero(strays)


def _cosine_to_centre(vectors: Floats, masses: Floats, labels: Indices) -> Floats:
    centres, _ = means(vectors, masses, labels)
    return np.vecdot(vectors, centres[labels]) / np.linalg.norm(centres, axis=1).clip(min=1e-9)[labels]
