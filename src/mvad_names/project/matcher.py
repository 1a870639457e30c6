"""Reading what the matcher needs: the tracks that `actions` described, and their features."""

from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names.naming.matcher.scaling import Vectors
from mvad_names.naming.tracks import nearest_described
from mvad_names.tables.actions import ACTIONS, BACKGROUNDS
from mvad_names.tables.naming import CLIP_TRACKS, LABELS, WRONG
from mvad_names.tables.table import matrix
from mvad_names.tables.tracks import TRACKS

MOST_WRONG = 4000
"""Tracks without a person differ little, and each takes as much memory as an example."""


def described(root: Path, tracks: pd.DataFrame) -> pd.DataFrame:
    """Those of the clips' `tracks` that have features, or the nearest that have."""
    every = TRACKS.read(root, columns=["track", "trajectory", "first_frame"])
    return nearest_described(tracks, every[every["track"].isin(ACTIONS.read(root, columns=["track"])["track"])])


def described_tracks(root: Path) -> pd.DataFrame:
    """The rows of `CLIP_TRACKS` that have features and hold a face."""
    tracks = CLIP_TRACKS.read(root)
    return described(root, tracks[tracks["train_label"] != WRONG])


def read_features(root: Path, movie: str) -> pd.Series:
    """The vector of each of the movie's described tracks."""
    return ACTIONS.read(root, movie, ["track", "feature"]).set_index("track")["feature"]


def wrong_tracks(root: Path) -> Vectors:
    """The features of the tracks that review called `wrong`, or else of boxes that hold no person."""
    labels = LABELS.read(root, columns=["movie", "trajectory", "label"])
    movies = labels["movie"].unique()
    each = max(MOST_WRONG // max(len(movies), 1), 1)

    def some(rows: pd.DataFrame) -> list[Vectors]:
        return [np.array(feature) for feature in rows["feature"].iloc[:: len(rows) // each + 1]]

    reviewed = [
        feature
        for movie, wrong in labels[labels["label"] == WRONG].groupby("movie")
        for feature in some(
            ACTIONS.read(root, str(movie)).merge(wrong[["trajectory"]], on="trajectory", validate="m:1")
        )
    ]
    return matrix(pd.Series(reviewed or [row for movie in movies for row in some(BACKGROUNDS.read(root, movie))]))
