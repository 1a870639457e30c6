"""The paper's method (sections 4.1 and 4.2): Kuhn-Munkres gives each verb a track, and a classifier names its face."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
lazy from sklearn.ensemble import AdaBoostClassifier
lazy from sklearn.neighbors import KNeighborsClassifier
lazy from sklearn.svm import SVC
lazy from sklearn.tree import DecisionTreeClassifier

from mvad_names.naming.movies import Movie
from mvad_names.params.naming import Classifier
from mvad_names.tables.naming import UNKNOWN, WRONG

NEIGHBOURS, TREES = 5, 30
LARGEST_KD_TREE = 2000
"""In faces. In 512 dimensions a tree rules out little, and a matrix product finds the same neighbours far sooner."""
TREE_DEPTH = 3
"""The paper gives none. Thirty stumps, the usual default, cannot tell more than a few characters apart."""


def assign_tracks(mentions: pd.DataFrame, scores: pd.DataFrame, labels: pd.Series) -> pd.Series:
    """The trajectory of each of a movie's mentions; null without a verb, or where the tracks ran out.

    `labels` are the trajectories' training labels. The paper's dataset holds characters' tracks only, so any others
    are set aside in a clip that has some.
    """
    verbs = mentions[["clip", "verb"]].assign(mention=np.arange(len(mentions)))
    pairs = verbs.merge(scores.dropna(subset="distance"), on=["clip", "verb"], validate="m:m")
    named = ~pairs["trajectory"].map(labels).isin([UNKNOWN, WRONG])
    pairs = pairs[named | ~named.groupby(pairs["clip"]).transform("any")]
    mention, track = pairs["mention"].to_numpy(), pd.factorize(pairs["track"], sort=True)[0]
    distance, trajectory = pairs["distance"].to_numpy(), pairs["trajectory"].to_numpy(object)
    chosen = np.full(len(mentions), None, object)
    for rows in map(np.asarray, pairs.groupby("clip").indices.values()):
        # Every verb of a clip is paired with every track of it.
        grid = rows[np.lexsort((track[rows], mention[rows]))].reshape(len(set(mention[rows])), -1)
        best = grid[linear_sum_assignment(distance[grid])]
        chosen[mention[best]] = trajectory[best]
    return pd.Series(chosen, mentions.index, "str")


def recognise(movie: Movie, labels: pd.Series, trajectories: pd.Series, classifier: Classifier) -> pd.Series:
    """The character of each of `trajectories`, by a classifier of the named faces in the training clips."""
    shown = movie.presence.merge(movie.mentions[["clip", "split"]].drop_duplicates(), on="clip", validate="m:1")
    training = (shown["split"] == "train").groupby(shown["trajectory"]).all()
    names = labels.reindex(training.index[training])
    names = names[~names.isin([UNKNOWN, WRONG])]
    wanted = pd.Index(trajectories.dropna().unique())
    if not len(names) or not len(wanted):
        return pd.Series(None, trajectories.index, "str")
    faces, unnamed = (
        movie.evidence.embeddings[movie.evidence.trajectories.get_indexer(i)] for i in (names.index, wanted)
    )
    return trajectories.map(pd.Series(classify(faces, names.to_numpy(object), unnamed, classifier), wanted, "str"))


def classify(
    faces: NDArray[np.float32], names: NDArray[np.object_], unnamed: NDArray[np.float32], classifier: Classifier
) -> NDArray[np.object_]:
    if len(set(names)) == 1:
        return np.repeat(names[:1], len(unnamed))
    if classifier == "knn":
        search = "kd_tree" if len(faces) <= LARGEST_KD_TREE else "brute"
        model = KNeighborsClassifier(min(NEIGHBOURS, len(faces)), algorithm=search)
    elif classifier == "svm":
        model = SVC()  # the paper names no kernel; this one is RBF
    else:
        model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=TREE_DEPTH), n_estimators=TREES, random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # a small movie has few faces a character
        found: NDArray[np.object_] = model.fit(faces, names).predict(unnamed)
    return found
