"""Learning the cues' weights from the training mentions, each judged as if it had never been seen.

A mention's own caption named the face beside it, and taught the matcher that face's track. Weights learnt on that would
trust both far too much, so the clips are dealt into folds, and each fold is judged by what the others taught.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mvad_names.naming.decision.cues import ask
from mvad_names.naming.decision.decide import Weights, fit_weights
from mvad_names.naming.movies import Movie, by_movie

FOLDS = 4
ENOUGH_MENTIONS = 2500
"""For some twenty weights. A large source holds out this many, in one fold, and keeps the rest for teaching."""


def deal(training: pd.DataFrame, seed: int) -> list[pd.DataFrame]:
    """The folds that are held out: rows of the `training` mentions, with those of a clip in one fold."""
    clip = training.groupby(["movie", "clip"]).ngroup().to_numpy(np.intp)
    folds = max(FOLDS, len(training) // ENOUGH_MENTIONS)
    fold = np.random.default_rng(seed).permutation(clip.max(initial=-1) + 1)[clip] % folds
    held = min(folds, round(ENOUGH_MENTIONS * folds / max(len(training), 1)))
    return [training[fold == index] for index in range(max(held, 1))]


def learn_weights(movies: Iterable[Movie], folds: list[pd.DataFrame], fits: list[pd.DataFrame]) -> Weights:
    """`fits` has each fold's rows of `FITS`, from a matcher that never saw the fold."""
    held = [(by_movie(fold), by_movie(scores)) for fold, scores in zip(folds, fits, strict=True)]
    lessons = []
    for movie in movies:
        training = movie.training_mentions
        for mentions_of, fits_of in held:
            hidden = training["clip"].isin(mentions_of(movie.name)["clip"])
            if hidden.any():
                asked = training[hidden]
                lessons.append(ask(movie, asked, training[~hidden], fits_of(movie.name), beside=asked))
    return fit_weights(lessons)
