"""Whom each mention might mean, with every cue measured."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.naming.cues import CHARACTER_CUES, FACE_CUES, Story
from mvad_names.naming.movies import Movie
from mvad_names.naming.people import People

MOST_PEOPLE = 12
"""Of a crowd, only the most prominent are weighed."""
SEEN_TWICE = 0.02
"""The odds that a character who is in view is also a stranger's face, or meant while out of view."""


@dataclass(frozen=True)
class Candidates:
    """M mentions of one movie, each with J places: "out of view", then the people in its clip, then padding."""

    mentions: pd.DataFrame
    people: People
    face_cues: NDArray[np.float32]
    """(M, J, face cues)."""
    identity: NDArray[np.float32]
    """(M, J, characters): who is in each place, supposing that it is a character. Padding has zeros."""
    stranger: NDArray[np.float32]
    """(M, J): the chance that the face is no character's."""
    character_cues: NDArray[np.float32]
    """(M, characters, character cues)."""
    trajectory: NDArray[np.object_]
    """(M, J): the trajectory that shows each person best; None out of view."""


def find_candidates(
    movie: Movie, mentions: pd.DataFrame, people: People, known: pd.DataFrame, beside: pd.DataFrame
) -> Candidates:
    """The candidates for `mentions`, whose own names are never read.

    Characters are known through the mentions in `known` alone, from which `people` must come too. `beside` holds
    all the mentions of the same clips, whose names, if any, count for all but themselves.
    """
    mentions = mentions.reset_index(drop=True)
    pairs = pair_up(movie, mentions.assign(turn=_turns(mentions, beside)), people)
    at, shape = (pairs["mention"], pairs["place"]), (len(mentions), pairs["place"].to_numpy().max(initial=0) + 1)
    face_cues = np.zeros((*shape, len(FACE_CUES)), np.float32)
    face_cues[at] = np.nan_to_num(np.column_stack([cue.measure(pairs) for cue in FACE_CUES.values()]))
    trajectory, stranger = np.full(shape, None, object), np.zeros(shape, np.float32)
    trajectory[at], stranger[at] = pairs["trajectory"].to_numpy(object, na_value=None), pairs["stranger"].fillna(0)

    seen = pairs[pairs["place"] > 0]
    identity = np.zeros((*shape, len(people.characters)), np.float32)
    identity[seen["mention"], seen["place"]] = people.identity[seen["person"].to_numpy(np.intp)]
    # A stranger, or someone out of view, may be any character who is not in view already.
    absent = people.frequency * (1 + SEEN_TWICE - identity.sum(axis=1).clip(max=1))
    identity[:, 0] = absent / absent.sum(axis=1, keepdims=True)
    identity += stranger[..., None] * identity[:, :1]

    story = Story(movie.clips, mentions, known, beside, people)
    character_cues = np.zeros((len(mentions), len(people.characters), len(CHARACTER_CUES)), np.float32)
    for index, cue in enumerate(CHARACTER_CUES.values()):
        character_cues[..., index] = cue.measure(story)
    return Candidates(mentions, people, face_cues, identity, stranger, character_cues, trajectory)


def pair_up(movie: Movie, mentions: pd.DataFrame, people: People) -> pd.DataFrame:
    """A row for each `mention` (a row number) and `place`: 0 for "out of view", then each person in its clip.

    It has the mention's `verb`, `role` and `turn`, the columns of `People.table`, and the `verb_score`.
    """
    own = mentions[["clip", "verb", "role", "turn"]].assign(mention=np.arange(len(mentions)))
    table = people.table.assign(person=np.arange(len(people.table)), place=people.table["rank"] + 1)
    pairs = own.merge(table[table["place"] <= MOST_PEOPLE], on="clip", validate="m:m")

    # One of a person's tracks shows the action, and nothing says which: the likelihoods are averaged.
    faces = people.faces[["clip", "trajectory", "person"]]
    tracks = movie.verb_scores.merge(faces, on=["clip", "trajectory"], validate="m:m").sort_values(
        "score", kind="stable"
    )
    acted = tracks.assign(odds=np.exp(tracks["score"])).groupby(["person", "verb"], as_index=False)
    acted = acted.agg(odds=("odds", "mean"), acting=("trajectory", "last"))
    pairs = pairs.merge(acted, how="left", on=["person", "verb"], validate="m:1")
    pairs = pairs.assign(verb_score=np.log(pairs["odds"]), trajectory=pairs["acting"].fillna(pairs["trajectory"]))
    return pd.concat([own.assign(place=0), pairs], ignore_index=True)


def _turns(mentions: pd.DataFrame, beside: pd.DataFrame) -> NDArray[np.float64]:
    """Each mention's place among its caption's, from 0 to 1; 0.5 for a lone one."""
    keys = ["clip", "caption", "start"]
    every = pd.concat([mentions[keys], beside[keys]]).drop_duplicates()
    starts = every.groupby(["clip", "caption"])["start"]
    return ((starts.rank() - 0.5) / starts.transform("size")).to_numpy()[: len(mentions)]
