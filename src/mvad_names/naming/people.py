"""The people in view in each clip: its trajectories, joined by who they are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from mvad_names.identity.infer import Identities, identify
from mvad_names.naming.movies import Movie
from mvad_names.tables.naming import UNKNOWN, WRONG

LIKELY = 0.5
"""From this chance on, a face is one person with the character's other faces in the clip."""
MOUTH_RANGE = 0.01, 0.2
"""A mouth that changes less shows noise, and one that changes more a passing hand or a turn of the head."""
UNSEEN_MENTIONS = 0.5
"""Each character counts as mentioned this often before any caption."""


@dataclass(frozen=True)
class People:
    table: pd.DataFrame
    """A row for each clip and person, the most prominent first.

    It has `clip`, `rank`, `presence`'s numbers, `mouth`, `motion`, `she`, and the chance of being a `stranger`.
    """
    faces: pd.DataFrame
    """The rows of `presence`, each with its `person`: a row number of `table`."""
    characters: pd.Index
    frequency: NDArray[np.float64]
    """Each character's share of the mentions."""
    called_she: NDArray[np.float64]
    """The chance that a pronoun for each character is `she`."""
    identity: NDArray[np.float32]
    """(people, characters)."""
    refused: NDArray[np.bool_]
    """(people, characters): a reviewer said that they are not that character, or are outside the cast."""


def people_in_view(movie: Movie, known: pd.DataFrame, identities: Identities | None = None) -> People:
    """Who is in view, as far as the `known` mentions tell. `identities`, if at hand, are those of the whole movie."""
    evidence = movie.evidence if identities else movie.evidence.told(known)
    identities = identities or identify(evidence, movie.answers)
    chances = pd.DataFrame(identities.chances, evidence.trajectories, identities.labels)
    faces = movie.presence
    decided = faces["label"].fillna(faces["trajectory"].map(dict(movie.answers.decided)).astype("str"))
    false = np.where(decided.isna(), faces["trajectory"].map(chances[WRONG]) > LIKELY, decided == WRONG).astype(bool)
    faces, decided = faces[~false], decided[~false]
    names = {*identities.characters, *known["character"].dropna(), *decided.dropna()} - {UNKNOWN}
    characters = pd.Index(sorted(names), dtype="str")
    row = chances.index.get_indexer(pd.Index(faces["trajectory"]))
    identity = chances.reindex(columns=characters, fill_value=0).to_numpy(np.float32)[row]
    final = decided.notna().to_numpy()
    identity[final] = characters.get_indexer(pd.Index(decided[final]))[:, None] == np.arange(len(characters))

    # A character's clusters are one person. Any other cluster is a person of its own.
    sure, character = np.nonzero(identity > LIKELY)
    who = evidence.cluster[row]
    who[sure] = -1 - character
    clip, clips = pd.factorize(faces["clip"])
    person = faces.assign(code=clip, who=who).groupby(["code", "who"]).ngroup().to_numpy(np.intp)
    prominence, share = faces["prominence"].to_numpy(), faces["share"].to_numpy()
    clip_of = np.zeros(person.max(initial=-1) + 1, np.intp)
    clip_of[person] = clip
    order = np.lexsort((-np.bincount(person, prominence), clip_of))
    person, clip_of = np.argsort(order)[person], clip_of[order]

    stay = np.bincount(person, share)
    mean = sparse.csr_array((share / stay[person], (person, np.arange(len(faces)))), shape=(len(order), len(faces)))
    moves = movie.movement.reindex(faces["trajectory"], columns=["mouth", "motion"]).astype(float)
    moves = moves.reset_index(drop=True)
    moves = moves.fillna(moves.groupby(clip).transform("mean")).fillna(0)
    identity = mean.astype(np.float32) @ identity
    table = pd.DataFrame(
        {
            "clip": clips.take(clip_of),
            "rank": np.arange(len(order)) - np.searchsorted(clip_of, clip_of),
            "share": stay.clip(max=1),
            "prominence": np.bincount(person, prominence),
            **{column: mean @ faces[column].to_numpy() for column in ("size", "side", "clear", "when")},
            **{column: mean @ moves[column].to_numpy() for column in moves.columns},
            "she": mean @ evidence.she[row],
            "stranger": 1 - identity.sum(axis=1).clip(0, 1),
        }
    )
    counts = known["character"].value_counts().reindex(characters, fill_value=0).to_numpy() + UNSEEN_MENTIONS
    faces, refused = faces.assign(person=person), np.zeros(identity.shape, bool)
    if movie.answers.refused:
        said = pd.DataFrame(list(movie.answers.refused), columns=["trajectory", "name"])
        said = said[said["name"].isin(characters)].merge(faces, on="trajectory", validate="m:m")
        refused[said["person"], characters.get_indexer(pd.Index(said["name"]))] = True
    guests = [trajectory for trajectory, label in movie.answers.decided.items() if label == UNKNOWN]
    refused[faces["person"][faces["trajectory"].isin(guests)]] = True
    return People(table, faces, characters, counts / counts.sum(), evidence.called_she(characters), identity, refused)


def movement(tracks: pd.DataFrame) -> pd.DataFrame:
    """`Movie.movement`, from rows of `ACTIONS`."""
    change, (least, most) = tracks["mouth"], MOUTH_RANGE
    return (
        tracks.assign(mouth=np.log((change + least) / (change + most)))
        .groupby("trajectory")[["mouth", "motion"]]
        .mean()
    )
