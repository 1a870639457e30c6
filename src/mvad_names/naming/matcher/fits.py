"""Applying matchers: how well each verb of a clip fits each of its tracks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names.naming.matcher.features import read_features
from mvad_names.naming.matcher.model import Matcher
from mvad_names.naming.movies import stack
from mvad_names.tables.naming import FITS
from mvad_names.tables.table import matrix

BLOCK = 2048
"""Pairs at a time. A track is measured against every verb, and a series has thousands of both."""


def fit_verbs(
    root: Path, matchers: Sequence[Matcher | None], mentions: pd.DataFrame, tracks: pd.DataFrame, verbs: pd.DataFrame
) -> list[pd.DataFrame]:
    """Each matcher's rows of `FITS`, in one pass over the movies' features; none where there is no matcher.

    `tracks` are `described` ones, and `verbs` are as `embed_verbs` gives.
    """
    pairs = mentions[["movie", "clip", "verb"]].dropna().drop_duplicates().merge(tracks)
    found: list[list[pd.DataFrame]] = [[] for _ in matchers]
    for movie, own in pairs[["movie", "clip", "verb", "trajectory", "track"]].groupby("movie"):
        features = read_features(root, str(movie))
        for _, block in own.groupby(np.arange(len(own)) // BLOCK):
            (track, shown), (verb, said) = pd.factorize(block["track"]), pd.factorize(block["verb"])
            inputs = matrix(features[shown]), verbs.loc[said].to_numpy()
            for rows, matcher in zip(found, matchers, strict=True):
                if matcher:
                    distance, fit = matcher.score(*inputs, track, verb)
                    rows.append(block.assign(distance=distance, fit=fit))
    return [stack(rows, FITS.empty()) for rows in found]
