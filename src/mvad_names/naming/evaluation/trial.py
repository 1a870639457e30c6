"""Hiding the names of a movie's val and test captions, and letting each method find them again."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names.naming.decision.cues import ask
from mvad_names.naming.decision.decide import Weights, decide
from mvad_names.naming.decision.people import People
from mvad_names.naming.evaluation.paper import assign_tracks, recognise
from mvad_names.naming.movies import Movie, by_movie, named_in, read_movies
from mvad_names.params.naming import Classifier
from mvad_names.tables.captions import CHARACTERS
from mvad_names.tables.naming import CLIP_TRACKS, LABELS


def hidden_mentions(movie: Movie, tracks: pd.DataFrame, characters: int) -> pd.DataFrame:
    """The named val and test mentions, with what they are grouped and scored by.

    `paper` marks the paper's subset, `mentions` counts those of the clip, and `chance` is that of a random one of the
    movie's `characters`. `tracks` are its rows of `CLIP_TRACKS`.
    """
    hidden = named_in(movie.mentions, "val", "test").reset_index(drop=True)
    named = tracks[["clip", "train_label"]].drop_duplicates().rename(columns={"train_label": "character"})
    in_view = hidden.merge(named.assign(found=1), how="left")["found"].notna()
    return hidden.assign(
        paper=in_view & hidden["verb"].notna(),
        mentions=hidden["clip"].map(movie.mentions["clip"].value_counts()),
        chance=1 / max(characters, movie.mentions["character"].nunique(), 1),
    )


def try_methods(
    movie: Movie, hidden: pd.DataFrame, labels: pd.Series, fits: pd.DataFrame, weights: Weights, classifier: Classifier
) -> pd.DataFrame:
    """A row for each hidden mention and `method`, with its `guess` and whether that was `right`.

    `labels` are the trajectories' training labels. The random method is not drawn: it is `right` by its chance.
    """
    known, asked = movie.training_mentions, hidden.drop(columns="character")
    # A bare SOMEONE in the same clip takes part in the joint decision, as it does in `name`.
    bare = movie.mentions[movie.mentions["character"].isna() & movie.mentions["clip"].isin(hidden["clip"])]
    questions = ask(movie, pd.concat([asked, bare.drop(columns="character")]), known, fits, beside=known[:0])
    default = decide(questions, weights)[: len(hidden)]
    commonest = next(iter(known["character"].mode()), None)
    guesses = {
        "default": default["guess"],
        "paper": recognise(movie, labels, assign_tracks(asked, fits, labels), classifier),
        "prominent": _prominent(asked, questions.people, commonest),
        "frequent": commonest,
        "random": None,
    }
    hidden = hidden.assign(people=hidden["clip"].map(questions.people.table["clip"].value_counts()).fillna(0))
    tried = pd.concat(
        [hidden.assign(method=method, guess=guess).astype({"guess": "str"}) for method, guess in guesses.items()]
    )
    return tried.assign(
        right=np.where(tried["method"] == "random", tried["chance"], tried["guess"] == tried["character"]),
        confidence=np.where(tried["method"] == "default", np.tile(default["confidence"], len(guesses)), np.nan),
    )


def _prominent(mentions: pd.DataFrame, people: People, otherwise: str | None) -> pd.Series:
    """A caption's first mention is the most prominent named face, its second the next, and so on."""
    person, character = np.nonzero(people.identity > 0.5)
    named = people.table.iloc[person][["clip"]].assign(guess=people.characters.take(character))
    named["place"] = named.groupby("clip").cumcount()
    count = mentions["clip"].map(named["clip"].value_counts()).fillna(1).astype(int)
    asked = mentions[["clip"]].assign(place=mentions.groupby(["clip", "caption"]).cumcount() % count)
    guess = asked.merge(named, how="left")["guess"]
    return guess.where(guess.notna(), otherwise)


def trials(root: Path) -> Iterator[tuple[Movie, pd.DataFrame, pd.Series]]:
    """Each movie that has names to hide, with its `hidden_mentions` and its trajectories' training labels."""
    tracks_of, labels_of = by_movie(CLIP_TRACKS.read(root)), by_movie(LABELS.read(root))
    characters = CHARACTERS.read(root)["movie"].value_counts()
    for movie in read_movies(root, labelled=True):
        hidden = hidden_mentions(movie, tracks_of(movie.name), int(characters.get(movie.name, 0)))
        if len(hidden):
            yield movie, hidden, labels_of(movie.name).set_index("trajectory")["train_label"]
