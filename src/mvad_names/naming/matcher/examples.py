"""What a matcher learns from: the verb of each named mention, with the tracks of its character."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from mvad_names.naming.matcher.model import Matcher, train_matcher
from mvad_names.naming.matcher.scaling import Vectors
from mvad_names.naming.movies import MENTION
from mvad_names.naming.tracks import link
from mvad_names.params.naming import TrainParams
from mvad_names.tables.table import matrix

FEWEST_MENTIONS = 10
"""With fewer, a matcher learns the faces and the rooms, not the verbs."""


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


@dataclass(frozen=True)
class Examples:
    """`pairs` are `training_pairs`, each with its track's `row` in `features`. `verbs` are as `embed_verbs` gives."""

    pairs: pd.DataFrame
    features: Vectors
    verbs: pd.DataFrame
    wrong: Vectors

    @classmethod
    def of(
        cls, pairs: pd.DataFrame, features_of: Callable[[str], pd.Series], verbs: pd.DataFrame, wrong: Vectors
    ) -> Self:
        row, tracks = pd.factorize(pairs["track"])
        features = np.zeros((0, 0), np.float32)
        for movie, own in pairs.assign(row=row).groupby("movie"):
            block = matrix(features_of(str(movie))[own["track"]])
            # Filled in place, since joining the movies' blocks would take twice the memory.
            features = features if features.size else np.zeros((len(tracks), block.shape[1]), np.float32)
            features[own["row"]] = block
        return cls(pairs.assign(row=row), features, verbs, wrong)

    def train(self, params: TrainParams, without: pd.DataFrame | None = None) -> Matcher | None:
        """A matcher that never saw the clips of `without`; None if that leaves fewer than two verbs."""
        pairs = self.pairs
        if without is not None:
            pairs = pairs.merge(without[["movie", "clip"]], how="left_anti", on=["movie", "clip"], validate="m:m")
        if pairs["verb"].nunique() < 2:
            return None
        verbs = self.verbs.index.get_indexer(pd.Index(pairs["verb"]))
        rows, mentions = pairs["row"].to_numpy(), np.asarray(pairs.groupby(MENTION).ngroup(), np.intp)
        return train_matcher(self.features, verbs, self.verbs.to_numpy(), self.wrong, params, rows, mentions)
