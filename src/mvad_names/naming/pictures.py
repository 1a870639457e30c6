"""How well words suit the picture of a person, by SigLIP 2's vectors of both. Nothing is trained."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logsumexp

from mvad_names.naming.movies import MENTION
from mvad_names.naming.phrases import NOUNS, PERSON
from mvad_names.tables.naming import PHRASE_SCORES, PRONOUN_SCORES
from mvad_names.tables.table import matrix

Embed = Callable[[Sequence[str]], NDArray[np.float32]]
"""Texts to unit vectors, (n, width)."""

PHRASE_NATS, NOUN_NATS = 55.0, 110.0
"""For a unit of cosine. The model's own scale is about 110; a phrase gets half, as a crop shows but part of it."""
PLAIN_PHRASES = 5
"""In the movie's mean phrase, "a person" counts as this many. A movie of one caption has a mean that way too."""
OTHER_MOMENT = 0.5
"""What a picture from before or after the clip counts. It shows the person's clothes, but not what they do."""
MOST_PICTURES = 2000
"""A sample of this many tells how well a phrase suits just anyone."""


def score_phrases(phrases: pd.DataFrame, presence: pd.DataFrame, persons: pd.DataFrame, embed: Embed) -> pd.DataFrame:
    """Rows of `PHRASE_SCORES`, from one movie's `PHRASES`, `presence` and `PERSONS`.

    Some pictures suit every sentence, so the mean phrase is taken from each. Some sentences suit every picture, so a
    score is relative to all the movie's people: one below 0 speaks for somebody who is out of view.
    """
    pairs = phrases.dropna(subset="phrase").merge(_pictures_of_clips(presence, persons), on="clip", validate="m:m")
    if not len(pairs):
        return PHRASE_SCORES.empty()
    phrase, texts = pd.factorize(pairs["phrase"], sort=True)
    vectors, images = embed([*texts, PERSON]), matrix(persons["embedding"])
    vectors = PHRASE_NATS * (vectors[:-1] - np.average(vectors, axis=0, weights=[1] * len(texts) + [PLAIN_PHRASES]))
    sample = images[:: len(images) // MOST_PICTURES + 1]
    anyone = logsumexp(vectors @ sample.T, axis=1) - np.log(len(sample))
    nats = np.einsum("pd,pd->p", vectors[phrase], images[pairs["picture"]]) - anyone[phrase]
    odds = np.exp(np.where(pairs["inside"], nats, OTHER_MOMENT * nats))
    by_face = pairs.assign(score=odds).groupby([*MENTION, "trajectory"])["score"].mean()
    return by_face.transform("log").reset_index()


def score_pronouns(persons: pd.DataFrame, embed: Embed) -> pd.DataFrame:
    """Rows of `PRONOUN_SCORES`, from one movie's `PERSONS`."""
    if not len(persons):
        return PRONOUN_SCORES.empty()
    woman, man = embed([NOUNS["she"], NOUNS["he"]])
    scores = persons.assign(she=NOUN_NATS * matrix(persons["embedding"]) @ (woman - man))
    return scores.groupby(["movie", "trajectory"])["she"].mean().reset_index()


def _pictures_of_clips(presence: pd.DataFrame, persons: pd.DataFrame) -> pd.DataFrame:
    """Each `clip` and `trajectory` with each `picture` (a row number of `persons`) `inside` it, or else the nearest."""
    stays = presence.groupby(["clip", "trajectory"], as_index=False).agg({"first_frame": "min", "last_frame": "max"})
    pictures = persons[["trajectory", "frame"]].assign(picture=np.arange(len(persons)))
    shown = stays.merge(pictures, on="trajectory", validate="m:m")
    away = (shown["frame"] - shown["frame"].clip(shown["first_frame"], shown["last_frame"])).abs()
    nearest = away == away.groupby([shown["clip"], shown["trajectory"]]).transform("min")
    return shown.assign(inside=away == 0).loc[nearest, ["clip", "trajectory", "picture", "inside"]]
