"""The matcher's view of the tracks: those that `actions` described, and their features."""

from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names.naming.matcher.scaling import Vectors
from mvad_names.tables.actions import ACTIONS, BACKGROUNDS
from mvad_names.tables.naming import CLIP_TRACKS, LABELS, WRONG
from mvad_names.tables.table import matrix
from mvad_names.tables.tracks import TRACKS

MOST_WRONG = 4000
"""Tracks without a person differ little, and each takes as much memory as an example."""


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
        for feature in some(ACTIONS.read(root, str(movie)).merge(wrong[["trajectory"]]))
    ]
    return matrix(pd.Series(reviewed or [row for movie in movies for row in some(BACKGROUNDS.read(root, movie))]))
