"""Applying matchers: how well each verb of a clip suits each of its tracks."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from mvad_names.naming.matcher.model import Matcher
from mvad_names.tables.naming import VERB_SCORES
from mvad_names.tables.rows import stack
from mvad_names.tables.table import matrix

BLOCK = 2048
"""Pairs at a time. A track is measured against every verb, and a series has thousands of both."""


def score_verbs(
    features_of: Callable[[str], pd.Series],
    matchers: Sequence[Matcher | None],
    mentions: pd.DataFrame,
    tracks: pd.DataFrame,
    verbs: pd.DataFrame,
) -> list[pd.DataFrame]:
    """Each matcher's rows of `VERB_SCORES`, in one pass over the movies' features; none where there is no matcher.

    `features_of` a movie are by track, and cover `tracks`. `verbs` are as `embed_verbs` gives.
    """
    pairs = (
        mentions[["movie", "clip", "verb"]]
        .dropna()
        .drop_duplicates()
        .merge(tracks, on=["movie", "clip"], validate="m:m")
    )
    found: list[list[pd.DataFrame]] = [[] for _ in matchers]
    for movie, own in pairs[["movie", "clip", "verb", "trajectory", "track"]].groupby("movie"):
        features = features_of(str(movie))
        for _, block in own.groupby(np.arange(len(own)) // BLOCK):
            (track, shown), (verb, said) = pd.factorize(block["track"]), pd.factorize(block["verb"])
            inputs = matrix(features[shown]), verbs.loc[said].to_numpy()
            for rows, matcher in zip(found, matchers, strict=True):
                if matcher:
                    distance, score = matcher.score(*inputs, track, verb)
                    rows.append(block.assign(distance=distance, score=score))
    return [stack(rows, VERB_SCORES.empty()) for rows in found]
