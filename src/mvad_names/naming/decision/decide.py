"""The joint decision: each mention's chance of being each character, through each face or none.

P(face, character) is proportional to exp(face cues) x P(the face is the character) x exp(character cues). The hidden
mentions of one clip then bear on each other as named ones would.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit, softmax

from mvad_names.naming.decision.cues import CHARACTER_CUES, CUES, FACE_CUES, Cue, Questions, other_mentions

Weights = NDArray[np.float64]
"""One for each of `TERMS`, in its order."""

CALIBRATION = {"confidence_slope": Cue(1.0, 0.15), "confidence_shift": Cue(0.0, 0.2)}
"""Platt's scaling of the log-odds of the best guess."""
MOST_SHIFT = 0.3
"""A toss-up must stay one, though the training mentions may hold none to show it."""
TERMS = CUES | CALIBRATION
PRIOR = np.array([cue.prior for cue in TERMS.values()])
SPREAD = np.array([cue.spread for cue in TERMS.values()])
FACE, CHARACTER, SCALING = slice(len(FACE_CUES)), slice(len(FACE_CUES), len(CUES)), slice(len(CUES), None)
ROUNDS, SHARE_ROUNDS = 6, 50
TINY = 1e-30


def decide(questions: Questions, weights: Weights) -> pd.DataFrame:
    """The mentions with their likeliest character as `guess`, its `confidence`, and the `trajectory` that is meant."""
    found, nameless = _among_characters(questions, weights)
    calibrated = expit(np.polyval(weights[SCALING], _log_odds(found["confidence"].to_numpy())))
    return found.assign(confidence=calibrated * (1 - nameless))


def fit_weights(lessons: list[Questions]) -> Weights:
    """The likeliest weights given each cue's prior and the mentions' true names, which the cues must not have seen."""
    truths = [
        questions.people.characters.get_indexer(pd.Index(questions.mentions["character"])) for questions in lessons
    ]

    def cost(weights: Weights) -> tuple[float, Weights]:
        value, slope = np.sum(((weights - PRIOR) / SPREAD) ** 2) / 2, (weights - PRIOR) / SPREAD**2
        for questions, truth in zip(lessons, truths, strict=True):
            if not len(rows := np.flatnonzero(truth >= 0)):
                continue
            faces, named, scores = _scores(questions, weights)
            total, own = scores.sum(axis=1), scores[rows, truth[rows]]
            value -= np.log(own / total[rows]).sum()
            # The slope is what the model expects of each cue, less what it expects once told the name.
            by_face = faces * (questions.identity @ named[:, :, None].astype(np.float32))[..., 0] / total[:, None]
            by_face[rows] -= (
                faces[rows] * questions.identity[rows, :, truth[rows]] * (named[rows, truth[rows]] / own)[:, None]
            )
            by_character = scores / total[:, None]
            by_character[rows, truth[rows]] -= 1
            by_face[truth < 0] = by_character[truth < 0] = 0
            parts = (by_face, questions.face_cues), (by_character, questions.character_cues)
            slope[: len(CUES)] += np.concatenate([np.einsum("mi,mic->c", error, cues) for error, cues in parts])
        return float(value), slope

    bounds = np.column_stack([PRIOR - 8 * SPREAD, PRIOR + 8 * SPREAD])
    found = minimize(cost, PRIOR, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7})
    fitted: Weights = np.append(found.x[: len(CUES)], _calibrate(lessons, found.x))
    return fitted.round(3)


def _among_characters(questions: Questions, weights: Weights) -> tuple[pd.DataFrame, Weights]:
    """As `decide`, uncalibrated and supposing that each mention is of a known character; and the chance of none."""
    mentions, characters = questions.mentions, questions.people.characters
    if not len(characters) or not len(mentions):
        return mentions.assign(guess=None, confidence=0.0, trajectory=None), np.ones(len(mentions))
    faces, _, alone = _scores(questions, weights)
    chances = _together(mentions, alone / alone.sum(axis=1, keepdims=True), weights)
    rows, best = np.arange(len(mentions)), chances.argmax(axis=1)
    place = (faces * questions.identity[rows, :, best]).argmax(axis=1)
    found = mentions.assign(
        guess=characters.take(best), confidence=chances[rows, best], trajectory=questions.trajectory[rows, place]
    )
    return found, _nameless(questions, faces, weights)


def _nameless(questions: Questions, faces: Weights, weights: Weights) -> Weights:
    """Each mention's chance of meaning someone whom no caption, portrait or reviewer has named.

    Named mentions never do, so they cannot teach how often a bare one does. That share is estimated from the mentions
    at hand, by expectation-maximisation: it is high if the faces that they point to are mostly strangers'.
    """
    cue = list(FACE_CUES).index("stranger")
    stranger = questions.face_cues[..., cue]
    if_character = (faces * questions.identity.any(axis=2)).sum(axis=1)  # any place but the padding
    if_nameless = faces[:, 0] + (faces * stranger * np.exp(-weights[cue] * stranger)).sum(axis=1)
    chances = np.zeros(len(faces))
    for _ in range(SHARE_ROUNDS):
        # As if each character, and one nameless person, had been meant once before.
        share = (chances.sum() + 1) / (len(chances) + len(questions.people.characters) + 1)
        chances = share * if_nameless / (share * if_nameless + (1 - share) * if_character + TINY)
    return chances


def _calibrate(lessons: list[Questions], weights: Weights) -> Weights:
    """The scaling under which the lessons' guesses are right as often as they claim."""
    # In a lesson each mention knew the names of the others in its clip. Here all are hidden, as in evaluation.
    keep = np.array([not name.startswith("twice") for name in CHARACTER_CUES])
    hidden = (replace(lesson, character_cues=lesson.character_cues * keep) for lesson in lessons)
    found = [_among_characters(lesson, weights)[0] for lesson in hidden]
    odds = np.concatenate([[], *(_log_odds(rows["confidence"].to_numpy()) for rows in found)])
    sign = np.concatenate([[], *(np.where(rows["guess"] == rows["character"], 1, -1) for rows in found)])

    def cost(scaling: Weights) -> float:
        straying = np.sum(((scaling - PRIOR[SCALING]) / SPREAD[SCALING]) ** 2) / 2
        return float(straying - log_expit(sign * np.polyval(scaling, odds)).sum())

    return minimize(cost, PRIOR[SCALING], bounds=[(0.1, 3), (None, MOST_SHIFT)]).x


def _log_odds(chances: Weights) -> Weights:
    return logit(chances.clip(1e-4, 1 - 1e-4))


def _scores(questions: Questions, weights: Weights) -> tuple[Weights, Weights, Weights]:
    """The factor of each face and of each character, and their product summed over the faces, (M, characters)."""
    faces = softmax(np.einsum("mjc,c->mj", questions.face_cues, weights[FACE]), axis=1)
    named = softmax(np.einsum("mkc,c->mk", questions.character_cues, weights[CHARACTER]), axis=1)
    return faces, named, np.einsum("mj,mjk->mk", faces, questions.identity) * named + TINY


def _together(mentions: pd.DataFrame, alone: Weights, weights: Weights) -> Weights:
    """Belief propagation between the mentions of each clip; exact where a clip has two."""
    pairs = other_mentions(mentions, mentions[["clip", "caption", "start"]].assign(other=np.arange(len(mentions))))
    to, sender = pairs["mention"].to_numpy(), pairs["other"].to_numpy()
    named = dict(zip(CHARACTER_CUES, weights[CHARACTER], strict=True))
    twice = np.expm1(np.where(pairs["same_caption"], named["twice_in_caption"], named["twice_in_clip"]))[:, None]
    reverse = np.empty(len(pairs), np.intp)
    reverse[np.lexsort((sender, to))] = np.lexsort((to, sender))

    scores, messages = np.log(alone), np.zeros((len(pairs), alone.shape[1]))
    for _ in range(ROUNDS if len(pairs) else 0):
        messages = np.log1p(twice * softmax(scores[sender] - messages[reverse], axis=1))
        scores = np.log(alone)
        np.add.at(scores, to, messages)
    return softmax(scores, axis=1)
