"""The joint decision: each mention's chance of being each character, through each face or none.

P(face, character) is proportional to exp(face cues) x P(the face is the character) x exp(character cues). The hidden
mentions of one clip then bear on each other as named ones would.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from mvad_names.naming.candidates import KEYS, Candidates
from mvad_names.naming.cues import CHARACTER_CUES, FACE_CUES, other_mentions
from mvad_names.naming.people import LIKELY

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
    """The mentions with their likeliest `character`, its `confidence`, and the `trajectory` that is meant."""
    chances = joint_chances(candidates, coefficients)
    mentions, rows, places = candidates.mentions, np.arange(len(chances)), chances.sum(axis=2)
    # Nobody in view is meant only if that is likelier than all the faces together.
    places[places[:, 0] < LIKELY, 0] = 0
    if not len(characters := candidates.people.characters):
        return mentions.assign(character=None, confidence=0.0, trajectory=candidates.trajectory[rows, places.argmax(1)])
    best, odds = best_guess(chances)
    confidence = expit(coefficients["confidence_slope"] * odds + coefficients["confidence_shift"])
    confidence *= 1 - chances[..., -1].sum(axis=1)
    through = chances[rows, :, best].argmax(axis=1)
    # A lead who is refused the only face would else come back as meant while out of view.
    refused = (_pointing(candidates, coefficients) * candidates.ruled_out[rows, :, best]).sum(axis=1)
    confidence = np.where(through == 0, np.minimum(confidence, 1 - refused), confidence)
    # A likely name and its face go together, so that accepting the one may label the other.
    place = np.where(confidence > LIKELY, through, places.argmax(axis=1))
    return mentions.assign(
        character=characters.take(best), confidence=confidence, trajectory=candidates.trajectory[rows, place]
    )


def joint_chances(candidates: Candidates, coefficients: pd.Series) -> Floats:
    """(M, J, characters + 1): of each mention meaning the person in each place, and that being each character.

    The last column is a person whom no caption, portrait or reviewer has named. Named mentions never mean one, so
    they cannot show how often a bare one does.
    """
    faces, named = factors(candidates, coefficients)
    known = _normalised(faces[..., None] * candidates.identity * named[:, None])
    nameless = faces * candidates.stranger * _without_stranger_cue(candidates, coefficients)
    nameless[:, 0] = faces[:, 0]
    share = _nameless_share(known.sum(axis=(1, 2)), nameless.sum(axis=1), named.shape[1])
    alone = np.concatenate([(1 - share) * known, share * nameless[..., None]], axis=2)
    return _together(candidates.mentions, alone, coefficients)


def best_guess(chances: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The likeliest character by `joint_chances`, and its log-odds against the other characters."""
    named = chances[..., :-1].sum(axis=1) + TINY
    return named.argmax(axis=1), logit((named.max(axis=1) / named.sum(axis=1)).clip(1 - SUREST, SUREST))


def factors(candidates: Candidates, coefficients: pd.Series) -> tuple[Floats, Floats]:
    """exp(face cues), (M, J), and exp(character cues), (M, characters), each scaled so that none overflows."""
    faces = candidates.face_cues @ coefficients[list(FACE_CUES)].to_numpy()
    faces[:, 1:][pd.isna(candidates.trajectory[:, 1:])] = -np.inf
    named = candidates.character_cues @ coefficients[list(CHARACTER_CUES)].to_numpy()
    return softmax(faces, axis=1), np.exp(named - named.max(axis=1, keepdims=True, initial=-np.inf))


def _pointing(candidates: Candidates, coefficients: pd.Series) -> Floats:
    """(M, J): the chance of each place by the face cues alone, whoever stands there."""
    faces = factors(candidates, coefficients)[0] * _without_stranger_cue(candidates, coefficients)
    return faces / faces.sum(axis=1, keepdims=True)


def _without_stranger_cue(candidates: Candidates, coefficients: pd.Series) -> Floats:
    """(M, J): the factor that takes the cue against a stranger's face back out."""
    return np.exp(-coefficients["stranger"] * candidates.stranger)


def _nameless_share(if_character: Floats, if_nameless: Floats, characters: int) -> float:
    """By expectation-maximisation: it is high if the faces that the mentions point to are mostly strangers'."""
    chances = np.zeros(len(if_character))
    for _ in range(SHARE_ROUNDS):
        # As if each character, and one nameless person, had been meant once before.
        share = (chances.sum() + 1) / (len(chances) + characters + 1)
        chances = share * if_nameless / (share * if_nameless + (1 - share) * if_character + TINY)
    return float(share)


def _together(mentions: pd.DataFrame, alone: Floats, coefficients: pd.Series) -> Floats:
    """Belief propagation between the mentions of each clip; exact where a clip has two.

    Two mentions are of one person if they are of one face, whoever that is, or of one character.
    """
    chances = _normalised(alone)
    pairs = other_mentions(mentions, mentions[[*KEYS, "same"]].assign(other=np.arange(len(mentions))))
    to, sender = pairs["mention"].to_numpy(), pairs["other"].to_numpy()
    twice = np.expm1(np.where(pairs["apart"], coefficients["twice_in_caption"], coefficients["twice_in_clip"]))
    reverse = np.empty(len(pairs), np.intp)
    reverse[np.lexsort((sender, to))] = np.lexsort((to, sender))
    rows, firsts = np.unique(to, return_index=True)

    messages = np.ones((len(pairs), *alone.shape[1:]))
    for _ in range(ROUNDS if len(pairs) else 0):
        sent = _normalised(chances[sender] / messages[reverse])
        face, character = sent.sum(axis=2, keepdims=True), sent.sum(axis=1, keepdims=True)
        # Two who are out of view, or two who have no name, need not be one.
        face[:, 0] = character[..., -1] = sent[:, 0] = sent[..., -1] = 0
        messages = 1 + twice[:, None, None] * (face + character - sent)
        chances[rows] = _normalised(alone[rows] * np.multiply.reduceat(messages, firsts))
    return chances


def _normalised(chances: Floats) -> Floats:
    return chances / (chances.sum(axis=(1, 2), keepdims=True) + TINY)
