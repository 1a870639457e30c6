"""The joint decision: each mention's chance of being each character, through each face or none.

P(face, character) is proportional to exp(face cues) x P(the face is the character) x exp(character cues). The hidden
mentions of one clip then bear on each other as named ones would.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from mvad_names.naming.candidates import Candidates
from mvad_names.naming.cues import CHARACTER_CUES, FACE_CUES, other_mentions

Floats = NDArray[np.float64]

CALIBRATION = {"confidence_slope": (1.0, 0.15), "confidence_shift": (0.0, 0.2)}
"""The prior and spread of Platt's scaling of the best guess's log-odds."""
TERMS = pd.DataFrame.from_dict(
    {name: (cue.prior, cue.spread) for name, cue in (FACE_CUES | CHARACTER_CUES).items()} | CALIBRATION,
    orient="index",
    columns=["prior", "spread"],
)
"""All that has a coefficient. Coefficients are a Series with this index."""
PRIOR = TERMS["prior"]
ROUNDS, SHARE_ROUNDS = 6, 50
"""Of belief propagation, and of expectation-maximisation; both have settled by then."""
SUREST = 1 - 1e-4
TINY = 1e-30


def decide(candidates: Candidates, coefficients: pd.Series) -> pd.DataFrame:
    """The mentions with their likeliest character as `guess`, its `confidence`, and the `trajectory` that is meant."""
    found, nameless = among_characters(candidates, coefficients)
    odds = coefficients["confidence_slope"] * log_odds(found["confidence"]) + coefficients["confidence_shift"]
    return found.assign(confidence=expit(odds) * (1 - nameless))


def among_characters(candidates: Candidates, coefficients: pd.Series) -> tuple[pd.DataFrame, Floats]:
    """As `decide`, uncalibrated and supposing that each mention is of a known character; and the chance of none."""
    mentions, characters = candidates.mentions, candidates.people.characters
    if not len(characters) or not len(mentions):
        return mentions.assign(guess=None, confidence=0.0, trajectory=None), np.ones(len(mentions))
    faces, _, alone = factors(candidates, coefficients)
    chances = _together(mentions, alone / alone.sum(axis=1, keepdims=True), coefficients)
    rows, best = np.arange(len(mentions)), chances.argmax(axis=1)
    place = (faces * candidates.identity[rows, :, best]).argmax(axis=1)
    found = mentions.assign(
        guess=characters.take(best), confidence=chances[rows, best], trajectory=candidates.trajectory[rows, place]
    )
    return found, _nameless(candidates, faces, coefficients)


def factors(candidates: Candidates, coefficients: pd.Series) -> tuple[Floats, Floats, Floats]:
    """The factor of each face and of each character, and their product summed over the faces, (M, characters)."""
    faces = softmax(candidates.face_cues @ coefficients[list(FACE_CUES)].to_numpy(), axis=1)
    named = softmax(candidates.character_cues @ coefficients[list(CHARACTER_CUES)].to_numpy(), axis=1)
    return faces, named, np.einsum("mj,mjk->mk", faces, candidates.identity) * named + TINY


def log_odds(chances: pd.Series) -> Floats:
    return logit(chances.to_numpy().clip(1 - SUREST, SUREST))


def _nameless(candidates: Candidates, faces: Floats, coefficients: pd.Series) -> Floats:
    """Each mention's chance of meaning someone whom no caption, portrait or reviewer has named.

    Named mentions never do, so they cannot show how often a bare one does. That share is estimated from the mentions
    at hand, by expectation-maximisation: it is high if the faces that they point to are mostly strangers'.
    """
    stranger = candidates.stranger
    if_character = (faces * candidates.identity.any(axis=2)).sum(axis=1)  # any place but the padding
    if_nameless = faces[:, 0] + (faces * stranger * np.exp(-coefficients["stranger"] * stranger)).sum(axis=1)
    chances = np.zeros(len(faces))
    for _ in range(SHARE_ROUNDS):
        # As if each character, and one nameless person, had been meant once before.
        share = (chances.sum() + 1) / (len(chances) + len(candidates.people.characters) + 1)
        chances = share * if_nameless / (share * if_nameless + (1 - share) * if_character + TINY)
    return chances


def _together(mentions: pd.DataFrame, alone: Floats, coefficients: pd.Series) -> Floats:
    """Belief propagation between the mentions of each clip; exact where a clip has two."""
    pairs = other_mentions(mentions, mentions[["clip", "caption", "start"]].assign(other=np.arange(len(mentions))))
    to, sender = pairs["mention"].to_numpy(), pairs["other"].to_numpy()
    nats = np.where(pairs["same_caption"], coefficients["twice_in_caption"], coefficients["twice_in_clip"])
    reverse = np.empty(len(pairs), np.intp)
    reverse[np.lexsort((sender, to))] = np.lexsort((to, sender))

    scores, messages = np.log(alone), np.zeros((len(pairs), alone.shape[1]))
    for _ in range(ROUNDS if len(pairs) else 0):
        messages = np.log1p(np.expm1(nats)[:, None] * softmax(scores[sender] - messages[reverse], axis=1))
        scores = np.log(alone)
        np.add.at(scores, to, messages)
    return softmax(scores, axis=1)
