"""The people in view in each clip: its trajectories, joined by who they are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from mvad_names.naming.identity.propose import identify
from mvad_names.naming.movies import Movie
from mvad_names.tables.naming import UNKNOWN, WRONG


@dataclass(frozen=True)
class People:
    table: pd.DataFrame
    """A row for each clip and person, the most prominent first: `clip`, `rank`, `mouth` and `presence`'s numbers."""
    faces: pd.DataFrame
    """The rows of `presence`, each with its `person`: a row number of `table`."""
    characters: pd.Index
    identity: NDArray[np.float32]
    """(people, characters). What a row lacks to 1 is the chance of a stranger."""


def people_in_view(movie: Movie, known: pd.DataFrame) -> People:
    """Who is in view, as far as the `known` mentions, the portraits and review tell."""
    chances = identify(movie.evidence.told(known), movie.decided)
    faces = movie.presence
    decided = faces["piece"].fillna(faces["trajectory"].map(dict(movie.decided)).astype("str"))
    faces, decided = faces[decided != WRONG], decided[decided != WRONG]
    names = {*chances.columns, *known["character"].dropna(), *decided.dropna()} - {UNKNOWN}
    characters = pd.Index(sorted(names), dtype="str")
    row = chances.index.get_indexer(pd.Index(faces["trajectory"]))
    identity = chances.reindex(columns=characters, fill_value=0).to_numpy(np.float32)[row]
    final = decided.notna().to_numpy()
    identity[final] = characters.get_indexer(pd.Index(decided[final]))[:, None] == np.arange(len(characters))

    # A character's clusters are one person. Any other cluster is a person of its own.
    sure, character = np.nonzero(identity > 0.5)
    who = movie.evidence.cluster[row]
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
    mouth = pd.Series(movie.mouths.reindex(faces["trajectory"]).to_numpy(float))
    table = pd.DataFrame(
        {
            "clip": clips.take(clip_of),
            "rank": np.arange(len(order)) - np.searchsorted(clip_of, clip_of),
            "share": stay.clip(max=1),
            "prominence": np.bincount(person, prominence),
            **{column: mean @ faces[column].to_numpy() for column in ("size", "side", "clear", "when")},
            "mouth": mean @ mouth.fillna(mouth.groupby(clip).transform("mean")).fillna(0).to_numpy(),
        }
    )
    return People(table, faces.assign(person=person), characters, mean.astype(np.float32) @ identity)
