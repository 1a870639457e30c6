"""Whom each mention might mean, with every cue measured."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.naming.cues import CHARACTER_CUES, FACE_CUES, Story
from mvad_names.naming.movies import Movie
from mvad_names.naming.people import People
from mvad_names.naming.phrases import SPEECH

KEYS = ["clip", "caption", "start"]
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
    ruled_out: NDArray[np.bool_]
    """(M, J, characters): review says that the face is not that character."""


def find_candidates(
    movie: Movie, mentions: pd.DataFrame, people: People, known: pd.DataFrame, beside: pd.DataFrame
) -> Candidates:
    """The candidates for `mentions`, whose own names are never read.

    Characters are known through the mentions in `known` alone, from which `people` must come too. `beside` holds
    all the mentions of the same clips, whose names, if any, count for all but themselves. A mention cannot
    have the name in its column `refused`, if there is one.
    """
    mentions, beside = (_with_phrases(rows, movie.phrases) for rows in (mentions, beside))
    pairs = pair_up(movie, mentions.assign(turn=_turns(mentions, beside)), people)
    at, shape = (pairs["mention"], pairs["place"]), (len(mentions), pairs["place"].to_numpy().max(initial=0) + 1)
    face_cues = np.zeros((*shape, len(FACE_CUES)), np.float32)
    face_cues[at] = np.nan_to_num(np.column_stack([cue.measure(pairs) for cue in FACE_CUES.values()]))
    trajectory, stranger = np.full(shape, None, object), np.zeros(shape, np.float32)
    trajectory[at] = pairs["trajectory"].to_numpy(object, na_value=None)  # type: ignore[call-overload]
    stranger[at] = pairs["stranger"].fillna(0)

    seen = pairs[pairs["place"] > 0]
    identity = np.zeros((*shape, len(people.characters)), np.float32)
    at, person = (seen["mention"], seen["place"]), seen["person"].to_numpy(np.intp)
    identity[at] = people.identity[person]
    # A stranger, or someone out of view, may be any character who is not in view already.
    absent = people.frequency * (1 + SEEN_TWICE - identity.sum(axis=1).clip(max=1))
    identity[:, 0] = absent / absent.sum(axis=1, keepdims=True)
    ruled_out = np.zeros(identity.shape, bool)
    ruled_out[at] = people.refused[person]
    identity[at] += stranger[at][:, None] * identity[seen["mention"], 0] * ~ruled_out[at]
    if "refused" in mentions:
        identity *= (mentions[["refused"]].to_numpy(object) != people.characters.to_numpy(object))[:, None]

    story = Story(movie.clips, mentions, known, beside, people)
    character_cues = np.zeros((len(mentions), len(people.characters), len(CHARACTER_CUES)), np.float32)
    for index, cue in enumerate(CHARACTER_CUES.values()):
        character_cues[..., index] = cue.measure(story)
    return Candidates(mentions, people, face_cues, identity, stranger, character_cues, trajectory, ruled_out)


def pair_up(movie: Movie, mentions: pd.DataFrame, people: People) -> pd.DataFrame:
    """A row for each `mention` (a row number) and `place`: 0 for "out of view", then each person in its clip.

    It has the mention's `role`, `pronoun`, `turn` and `speaks`, the columns of `People.table`, the `phrase_score`
    and the `verb_score`. `trajectory` is the person's face that suits the mention best.
    """
    own = mentions[[*KEYS, "verb", "role", "pronoun", "turn"]].assign(
        mention=np.arange(len(mentions)), speaks=mentions["verb"].isin(SPEECH)
    )
    faces = own.merge(people.faces[["clip", "trajectory", "person", "prominence"]], on="clip", validate="m:m")
    # One of a person's tracks or crops shows what is said, and nothing tells which: the likelihoods are averaged.
    by_verb = ["clip", "verb", "trajectory"]
    verbs = movie.verb_scores.assign(odds=np.exp(movie.verb_scores["score"])).groupby(by_verb)["odds"].mean()
    phrases = np.exp(movie.phrase_scores.set_index([*KEYS, "trajectory"])["score"])
    weight = faces["prominence"] / faces.groupby(["mention", "person"])["prominence"].transform("sum")
    verb, phrase = (_look_up(odds, faces) for odds in (verbs, phrases))
    # The face that is shown leans further to the prominent one: a scrap of a few frames is a poor box to review.
    faces = faces.assign(verb_score=weight * verb, phrase_score=weight * phrase, suits=weight**2 * verb * phrase)
    persons = faces.sort_values("suits", kind="stable").groupby(["mention", "person"])
    found = np.log(persons[["verb_score", "phrase_score"]].sum()).assign(trajectory=persons["trajectory"].last())

    pairs = found.reset_index().join(people.table.drop(columns="clip"), on="person", validate="m:1")
    pairs = pairs.merge(own, on="mention", validate="m:1")
    pairs = pairs[pairs["rank"] < MOST_PEOPLE].assign(place=pd.col("rank") + 1)
    return pd.concat([own.assign(place=0), pairs], ignore_index=True)


def _look_up(odds: pd.Series, faces: pd.DataFrame) -> NDArray[np.float64]:
    """1 for a face that has none."""
    return odds.reindex(pd.MultiIndex.from_frame(faces[odds.index.names]), fill_value=1).to_numpy(float)


def _with_phrases(mentions: pd.DataFrame, phrases: pd.DataFrame) -> pd.DataFrame:
    mentions = mentions.reset_index(drop=True)
    own = mentions[KEYS].merge(phrases, how="left", on=KEYS, validate="m:1")
    return mentions.assign(same=own["same"].eq(True), pronoun=mentions["pronoun"].astype("str").fillna(own["pronoun"]))


def _turns(mentions: pd.DataFrame, beside: pd.DataFrame) -> NDArray[np.float64]:
    """Each mention's place among its caption's, from 0 to 1; 0.5 for a lone one."""
    every = pd.concat([mentions[KEYS], beside[KEYS]]).drop_duplicates()
    starts = every.groupby(["clip", "caption"])["start"]
    return ((starts.rank() - 0.5) / starts.transform("size")).to_numpy()[: len(mentions)]
