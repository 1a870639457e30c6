"""The matcher's input, from the tables: which described tracks are in a clip with which verbs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.naming.identity.labels import link
from mvad_names.naming.matcher.model import Matcher, train_matcher
from mvad_names.naming.matcher.verbs import verb_vectors
from mvad_names.naming.movies import MENTION
from mvad_names.params.naming import TrainParams
from mvad_names.tables.actions import ACTIONS, BACKGROUNDS
from mvad_names.tables.naming import CLIP_TRACKS, FITS, LABELS, WRONG
from mvad_names.tables.table import matrix
from mvad_names.tables.tracks import TRACKS

MATCHER_FILE = "train/matcher.safetensors"
FEWEST_MENTIONS = 10
MOST_WRONG = 4000
"""Tracks without a person differ little, and each takes as much memory as an example."""


@dataclass(frozen=True)
class Examples:
    """`tracks` has a row for each clip and described track, with its `row` in `features`."""

    tracks: pd.DataFrame
    features: NDArray[np.float32]
    verbs: pd.Index
    vectors: NDArray[np.float32]

    @classmethod
    def read(cls, root: Path, tracks: pd.DataFrame, mentions: pd.DataFrame, glove: Path | None) -> Self:
        """`tracks` are rows of `CLIP_TRACKS`. Those in a clip with a verb are kept."""
        spoken = mentions.dropna(subset="verb")
        tracks = tracks.merge(spoken[["movie", "clip"]].drop_duplicates())
        wanted = pd.Index(tracks["track"].unique(), name="track")
        features = np.zeros((0, 0), np.float32)
        for movie in tracks["movie"].unique():
            described = ACTIONS.read(root, movie, ["track", "feature"])
            rows = wanted.get_indexer(pd.Index(described["track"]))
            if (rows >= 0).any():
                block = matrix(described["feature"][rows >= 0])
                features = features if features.size else np.zeros((len(wanted), block.shape[1]), np.float32)
                features[rows[rows >= 0]] = block
        verbs = pd.Index(sorted(spoken["verb"].unique()))
        tracks = tracks.assign(row=wanted.get_indexer(pd.Index(tracks["track"])))
        return cls(tracks, features, verbs, verb_vectors(list(verbs), glove))

    def train(self, mentions: pd.DataFrame, wrong: NDArray[np.float32], params: TrainParams) -> Matcher | None:
        """A matcher from these named mentions; None if they hold fewer than two verbs."""
        pairs = training_pairs(mentions, self.tracks).merge(self.tracks[["track", "row"]].drop_duplicates())
        if pairs["verb"].nunique() < 2:
            return None
        verbs = self.verbs.get_indexer(pd.Index(pairs["verb"]))
        numbers = np.asarray(pairs.groupby(MENTION).ngroup(), np.intp)
        return train_matcher(self.features, verbs, self.vectors, wrong, params, pairs["row"].to_numpy(), numbers)

    def fits(self, matcher: Matcher | None, mentions: pd.DataFrame) -> pd.DataFrame:
        """Rows of `FITS` for the verbs of these mentions."""
        pairs = mentions[["movie", "clip", "verb"]].dropna().drop_duplicates().merge(self.tracks)
        if matcher is None or not len(pairs):
            return FITS.empty()
        scored = []
        for _, movie in pairs.groupby("movie"):
            rows, track = np.unique(movie["row"], return_inverse=True)
            verbs, verb = np.unique(self.verbs.get_indexer(pd.Index(movie["verb"])), return_inverse=True)
            distance, fit = matcher.score(self.features[rows], self.vectors[verbs], track, verb)
            scored.append(movie.assign(distance=distance, fit=fit)[list(FITS.columns)])
        return pd.concat(scored, ignore_index=True)


def described(root: Path, tracks: pd.DataFrame) -> pd.DataFrame:
    """Those of the clips' `tracks` that `actions` has features for.

    It describes only some. Where a clip is too short to hold one of a trajectory's, the nearest stands in.
    """
    have = ACTIONS.read(root, columns=["track"]).merge(
        TRACKS.read(root, columns=["track", "trajectory", "first_frame"])
    )
    if not len(have) or not len(tracks):
        return tracks[:0]
    nearest = pd.merge_asof(
        tracks.drop(columns="track").sort_values("first_frame"),
        have.assign(described=have["first_frame"]).sort_values("first_frame"),
        on="first_frame",
        by="trajectory",
        direction="nearest",
    ).dropna(subset="track")
    away, face = (nearest["described"] - nearest["first_frame"]).abs(), ["movie", "clip", "trajectory"]
    nearest = nearest[away == away.groupby([nearest[column] for column in face]).transform("min")]
    return nearest.sort_values([*face, "described", "first_frame"]).drop_duplicates([*face, "track"], ignore_index=True)


def described_tracks(root: Path) -> pd.DataFrame:
    """The rows of `CLIP_TRACKS` that have features and hold a face."""
    tracks = CLIP_TRACKS.read(root)
    return described(root, tracks[tracks["train_label"] != WRONG])


def training_pairs(mentions: pd.DataFrame, tracks: pd.DataFrame) -> pd.DataFrame:
    """Each mention that does something, with each track of its character. The subject of a passive does nothing."""
    acting = mentions[(mentions["role"] == "subject") & mentions["verb"].notna()]
    return link(acting, tracks, "train_label")


def why_untrainable(pairs: pd.DataFrame) -> str | None:
    count = len(pairs.drop_duplicates(MENTION))
    if count < FEWEST_MENTIONS:
        return f"it needs {FEWEST_MENTIONS} training mentions with a verb and a named track, and there are {count}"
    if pairs["verb"].nunique() < 2:
        return f'the training captions have the one verb "{pairs["verb"].iloc[0]}"'
    return None


def wrong_tracks(root: Path) -> NDArray[np.float32]:
    """The features of the tracks that review called `wrong`, or else of boxes that hold no person."""
    labels = LABELS.read(root, columns=["movie", "trajectory", "label"])
    movies = labels["movie"].unique()
    each = max(MOST_WRONG // max(len(movies), 1), 1)

    def some(rows: pd.DataFrame) -> list[NDArray[np.float32]]:
        return [np.array(feature) for feature in rows["feature"].iloc[:: len(rows) // each + 1]]

    reviewed = [
        feature
        for movie, wrong in labels[labels["label"] == WRONG].groupby("movie")
        for feature in some(ACTIONS.read(root, str(movie)).merge(wrong[["trajectory"]]))
    ]
    return matrix(pd.Series(reviewed or [row for movie in movies for row in some(BACKGROUNDS.read(root, movie))]))
