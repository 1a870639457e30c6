"""Hiding the names of a movie's val and test captions, and letting each method find them again."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.naming.candidates import find_candidates
from mvad_names.naming.evaluation.paper import assign_tracks, recognise
from mvad_names.naming.fill import write_names
from mvad_names.naming.movies import Movie, named_in
from mvad_names.naming.people import LIKELY, People, people_in_view
from mvad_names.params.naming import Classifier


class HeldOut(NamedTuple):
    movie: Movie
    hidden: pd.DataFrame
    """Its `hidden_mentions`."""
    labels: pd.Series
    """Its trajectories' training labels."""


def hidden_mentions(movie: Movie, tracks: pd.DataFrame, characters: int) -> pd.DataFrame:
    """The named val and test mentions, with what they are grouped and scored by.

    `paper` marks the paper's subset, `mentions` counts those of the clip, and `chance` is that of a random one of the
    movie's `characters`. `tracks` are its rows of `CLIP_TRACKS`.
    """
    hidden = named_in(movie.mentions, "val", "test").reset_index(drop=True)
    named = tracks[["clip", "train_label"]].drop_duplicates().rename(columns={"train_label": "character"})
    in_view = hidden.merge(named.assign(found=1), how="left", on=["clip", "character"], validate="m:1")["found"].notna()
    return hidden.assign(
        paper=in_view & hidden["verb"].notna(),
        mentions=hidden["clip"].map(movie.mentions["clip"].value_counts()),
        chance=1 / max(characters, movie.mentions["character"].nunique(), 1),
    )


def try_methods(held_out: HeldOut, coefficients: pd.Series, confidence: float, classifier: Classifier) -> pd.DataFrame:
    """A row for each hidden mention and `method`, with its `guess` and whether that was `right`.

    The default's guess is `written` (1 or 0) as `name` would at `confidence`. The random method is not drawn: it is
    `right` by its chance.
    """
    movie, hidden, labels = held_out
    known, blanked = movie.training_mentions, hidden.assign(character=None)
    people = people_in_view(movie, known)
    # A bare SOMEONE in the same clip takes part in the joint decision, as it does in `name`.
    bare = movie.mentions[movie.mentions["character"].isna() & movie.mentions["clip"].isin(hidden["clip"])]
    candidates = find_candidates(movie, pd.concat([blanked, bare]), people, known, beside=known[:0])
    default = write_names(candidates, coefficients, confidence)[: len(hidden)]
    commonest = next(iter(known["character"].mode()), None)
    guesses = {
        "default": default["character"],
        "paper": recognise(movie, labels, assign_tracks(blanked, movie.verb_scores, labels), classifier),
        "prominent": _prominent(blanked, people, commonest),
        "frequent": commonest,
        "random": None,
    }
    hidden = hidden.assign(people=hidden["clip"].map(people.table["clip"].value_counts()).fillna(0))
    tried = {method: hidden.assign(method=method, guess=guess) for method, guess in guesses.items()}
    tried["default"] = tried["default"].assign(**default[["confidence", "written"]].astype(float))
    rows = pd.concat(one.astype({"guess": "str"}) for one in tried.values())
    return rows.assign(right=np.where(rows["method"] == "random", rows["chance"], rows["guess"] == rows["character"]))


def _prominent(mentions: pd.DataFrame, people: People, otherwise: str | None) -> pd.Series:
    """A caption's first mention is the most prominent named face, its second the next, and so on."""
    person, character = np.nonzero(people.identity > LIKELY)
    named = people.table.iloc[person][["clip"]].assign(guess=people.characters.take(character))
    named["place"] = named.groupby("clip").cumcount()
    count = mentions["clip"].map(named["clip"].value_counts()).fillna(1).astype(int)
    places = mentions[["clip"]].assign(place=mentions.groupby(["clip", "caption"]).cumcount() % count)
    guess = places.merge(named, how="left", on=["clip", "place"], validate="m:1")["guess"]
    return guess.where(guess.notna(), otherwise)
