"""Learning the cues' coefficients from the training mentions, each judged as if it had never been seen.

A mention's own caption named the face beside it, and gave the matcher that face's track. Coefficients learnt on that
would trust both far too much, so the clips are dealt into folds, and each fold is judged by what the others showed.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_expit

from mvad_names.naming.candidates import Candidates, find_candidates
from mvad_names.naming.cues import CHARACTER_CUES
from mvad_names.naming.decide import CALIBRATION, PRIOR, TERMS, TINY, Floats, best_guess, factors, joint_chances
from mvad_names.naming.movies import Movie
from mvad_names.naming.people import people_in_view
from mvad_names.tables.rows import by_movie

FOLDS = 4
ENOUGH_MENTIONS = 2500
"""For some twenty coefficients. A large source holds out this many, in one fold, and learns faces from the rest."""
FURTHEST = 8
"""In spreads from its prior. It keeps the search's trial steps from overflowing."""
SLOPES, MOST_SHIFT = (0.1, 3), 0.3
"""The limits of Platt's scaling. A toss-up must stay one, though the training mentions may hold none to show it."""


def deal(training: pd.DataFrame, seed: int) -> list[pd.DataFrame]:
    """The folds that are held out: rows of the `training` mentions, with those of a clip in one fold."""
    clip = training.groupby(["movie", "clip"]).ngroup().to_numpy(np.intp)
    folds = max(FOLDS, len(training) // ENOUGH_MENTIONS)
    fold = np.random.default_rng(seed).permutation(clip.max(initial=-1) + 1)[clip] % folds
    held = min(folds, round(ENOUGH_MENTIONS * folds / max(len(training), 1)))
    return [training[fold == index] for index in range(max(held, 1))]


def learn_coefficients(movies: Iterable[Movie], folds: list[pd.DataFrame], scores: list[pd.DataFrame]) -> pd.Series:
    """`scores` has each fold's rows of `VERB_SCORES`, from a matcher that never saw the fold."""
    held = [(by_movie(fold), by_movie(own)) for fold, own in zip(folds, scores, strict=True)]
    examples = []
    for movie in movies:
        training = movie.training_mentions
        for mentions_of, scores_of in held:
            clips = mentions_of(movie.name)["clip"]
            if len(clips):
                hidden, known = training[training["clip"].isin(clips)], training[~training["clip"].isin(clips)]
                people = people_in_view(movie, known)
                scored, beside = replace(movie, verb_scores=scores_of(movie.name)), movie.mentions["clip"].isin(clips)
                examples.append(find_candidates(scored, hidden, people, known, movie.mentions[beside]))
    coefficients = _likeliest(examples)
    coefficients[list(CALIBRATION)] = _calibrate(examples, coefficients)
    return coefficients.round(3)


def _likeliest(examples: list[Candidates]) -> pd.Series:
    """The likeliest coefficients, given each cue's prior and the mentions' true names."""
    truths = [one.people.characters.get_indexer(pd.Index(one.mentions["character"])) for one in examples]
    prior, spread = TERMS.drop(list(CALIBRATION)).to_numpy().T
    names = TERMS.index.drop(list(CALIBRATION))

    def cost(values: Floats) -> tuple[float, Floats]:
        total, slope = np.sum(((values - prior) / spread) ** 2) / 2, (values - prior) / spread**2
        for candidates, truth in zip(examples, truths, strict=True):
            if (truth >= 0).any():
                own_cost, own_slope = _surprise(candidates, truth, pd.Series(values, names))
                total, slope = total + own_cost, slope + own_slope
        return float(total), slope

    bounds = np.column_stack([prior - FURTHEST * spread, prior + FURTHEST * spread])
    found = minimize(cost, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7})
    return pd.Series(found.x, names).reindex(TERMS.index).fillna(PRIOR)


def _surprise(candidates: Candidates, truth: np.ndarray, coefficients: pd.Series) -> tuple[float, Floats]:
    """The negative log-likelihood of the true characters (-1 for one who is not known), and its slope."""
    rows = np.flatnonzero(truth >= 0)
    faces, named = factors(candidates, coefficients)
    scores = np.einsum("mj,mjk->mk", faces, candidates.identity) * named + TINY
    total, own = scores.sum(axis=1), scores[rows, truth[rows]]
    # The slope is what the model expects of each cue, less what it expects once told the name.
    by_face = faces * (candidates.identity @ named[:, :, None].astype(np.float32))[..., 0] / total[:, None]
    by_face[rows] -= faces[rows] * candidates.identity[rows, :, truth[rows]] * (named[rows, truth[rows]] / own)[:, None]
    by_character = scores / total[:, None]
    by_character[rows, truth[rows]] -= 1
    by_face[truth < 0] = by_character[truth < 0] = 0
    parts = (by_face, candidates.face_cues), (by_character, candidates.character_cues)
    slope = np.concatenate([np.einsum("mi,mic->c", error, cues) for error, cues in parts])
    return -np.log(own / total[rows]).sum(), slope


def _calibrate(examples: list[Candidates], coefficients: pd.Series) -> Floats:
    """The scaling under which the examples' guesses are right as often as they claim."""
    # In an example each mention knew the names of the others in its clip. Here all are hidden, as in evaluation.
    keep = np.array([not name.startswith("twice") for name in CHARACTER_CUES])
    odds, sign = np.zeros((2, 0))
    for one in examples:
        if len(one.people.characters):
            best, own = best_guess(joint_chances(replace(one, character_cues=one.character_cues * keep), coefficients))
            right = one.people.characters.take(best) == one.mentions["character"].array
            odds, sign = np.append(odds, own), np.append(sign, np.where(right, 1, -1))
    prior, spread = TERMS.loc[list(CALIBRATION)].to_numpy().T

    def cost(scaling: Floats) -> float:
        return float(np.sum(((scaling - prior) / spread) ** 2) / 2 - log_expit(sign * np.polyval(scaling, odds)).sum())

    return minimize(cost, prior, bounds=[SLOPES, (None, MOST_SHIFT)]).x
