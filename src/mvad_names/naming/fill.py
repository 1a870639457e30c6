"""Naming bare mentions, from all that the movie's captions, portraits and review say."""

from collections import defaultdict

import pandas as pd

from mvad_names.captions.edit import replace_spans
from mvad_names.identity.infer import Identities
from mvad_names.naming.candidates import Candidates, find_candidates
from mvad_names.naming.decide import decide
from mvad_names.naming.movies import CAPTION, Movie
from mvad_names.naming.people import people_in_view


def name_mentions(
    movie: Movie,
    coefficients: pd.Series,
    confidence: float,
    identities: Identities | None = None,
    mentions: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """The bare ones of `mentions`, by default the movie's own, as rows of `NAMES`. A reviewer's answer is final.

    `identities` spare the time of finding the movie's again.
    """
    mentions = movie.mentions if mentions is None else mentions
    bare = mentions["character"].isna() & (mentions["origin"] != "review")
    known = movie.mentions.dropna(subset="character")
    people = people_in_view(movie, known, identities)
    return write_names(find_candidates(movie, mentions[bare], people, known, mentions), coefficients, confidence)


def write_names(candidates: Candidates, coefficients: pd.Series, confidence: float) -> pd.DataFrame:
    """As `decide`, with whether each name is sure enough to be `written`.

    It must rest on a face: a lead's name is likely for anybody seen from behind, and often wrong.
    To be written twice in a caption, it needs `confidence` for both together.
    """
    found = decide(candidates, coefficients)
    # Beside one face, each SOMEONE of "SOMEONE hugs SOMEONE" is likely to be that face, but both together are not.
    surest = found.sort_values("confidence", ascending=False, kind="stable")
    doubt = (1 - surest["confidence"]).groupby([surest[key] for key in ("clip", "caption", "character")]).cumsum()
    shown = found["trajectory"].notna() | (confidence == 0)
    return found.assign(written=shown & (doubt.clip(upper=1) <= 1 - confidence))


def fill_captions(captions: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """`captions` with each of `names` in the place of its mention."""
    spans = defaultdict(list)
    for *caption, start, end, name in names[[*CAPTION, "start", "end", "character"]].to_numpy(object):
        spans[*caption].append((start, end, name))
    rows = captions[[*CAPTION, "text"]].to_numpy(object)
    return captions.assign(text=[replace_spans(text, spans.get(tuple(caption), [])) for *caption, text in rows])
