"""Naming bare mentions, from all that the movie's captions, portraits and review say."""

from collections import defaultdict

import numpy as np
import pandas as pd

from mvad_names.captions.edit import replace_spans
from mvad_names.naming.decision.cues import ask
from mvad_names.naming.decision.decide import Weights, decide
from mvad_names.naming.movies import Movie


def name_mentions(
    movie: Movie, mentions: pd.DataFrame, fits: pd.DataFrame, weights: Weights, confidence: float
) -> pd.DataFrame:
    """The bare ones of `mentions`, as rows of `NAMES`.

    A name needs `confidence` to be `written`. To be written twice in a caption, it needs that for both together.
    """
    bare = mentions["character"].isna()
    known = movie.mentions.dropna(subset="character")
    found = decide(ask(movie, mentions[bare], known, fits, beside=mentions[~bare]), weights)
    # Beside one face, each SOMEONE of "SOMEONE hugs SOMEONE" is likely to be that face, but both together are not.
    surest = found.sort_values("confidence", ascending=False, kind="stable")
    doubt = (1 - surest["confidence"]).groupby([surest[key] for key in ("clip", "caption", "guess")]).cumsum()
    return found.assign(character=found["guess"], written=doubt.clip(upper=1) <= 1 - confidence)


def named_in_review(mentions: pd.DataFrame, captions: pd.DataFrame) -> pd.DataFrame:
    """The mentions that a reviewer named, and whose caption still has SOMEONE or `[...]` there."""
    named = mentions[(mentions["origin"] == "review") & mentions["character"].notna()].merge(captions)
    blank = [
        text.startswith(("SOMEONE", "["), start) for text, start in zip(named["text"], named["start"], strict=True)
    ]
    return named[np.array(blank, bool)]


def fill_captions(captions: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """`captions` with each of `names` in the place of its mention."""
    spans = defaultdict(list)
    for *caption, start, end, name in names[["movie", "clip", "caption", "start", "end", "character"]].to_numpy(object):
        spans[*caption].append((start, end, name))
    rows = captions[["movie", "clip", "caption", "text"]].to_numpy(object)
    return captions.assign(text=[replace_spans(text, spans.get(tuple(caption), [])) for *caption, text in rows])
