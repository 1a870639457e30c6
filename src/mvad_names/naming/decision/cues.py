"""What tells who a mention means: cues about each face in view, and about each character."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.naming.decision.people import People, people_in_view
from mvad_names.naming.movies import Movie

Floats = NDArray[np.float32]

MOST_PEOPLE = 12
"""Of a crowd, only the most prominent are weighed."""
NEIGHBOURS = {1: 1.0, 2: 0.6, 3: 0.35, 4: 0.2}
"""How much a clip so many places away counts."""


class Cue(NamedTuple):
    """What is expected of a cue's weight before training, and by how much it may be off."""

    prior: float
    spread: float


FACE_CUES = {
    "out_of_view": Cue(-2.5, 1.0),
    "out_of_view_object": Cue(0.7, 0.7),
    "time": Cue(1.5, 1.0),
    "size": Cue(1.5, 1.0),
    "side": Cue(-1.2, 1.0),
    "clear": Cue(0.5, 0.6),
    "mouth": Cue(1.5, 1.5),
    "early": Cue(0.0, 0.5),
    "order": Cue(1.0, 1.0),
    "prominent_object": Cue(-0.3, 0.4),
    "stranger": Cue(-1.0, 0.7),
    "verb": Cue(0.7, 0.7),
}
CHARACTER_CUES = {
    "frequency": Cue(0.2, 0.2),
    "mentioned_nearby": Cue(0.05, 0.15),
    "seen_nearby": Cue(0.0, 0.15),
    "pronoun": Cue(0.8, 0.4),
    "twice_in_caption": Cue(-2.0, 1.0),
    "twice_in_clip": Cue(0.0, 1.0),
}
CUES = FACE_CUES | CHARACTER_CUES


@dataclass(frozen=True)
class Questions:
    """M mentions of one movie, each with J places: "out of view", then the people in its clip, then padding."""

    mentions: pd.DataFrame
    people: People
    face_cues: Floats
    """(M, J, face cues)."""
    identity: Floats
    """(M, J, characters): who the face in each place is. Padding has zeros."""
    character_cues: Floats
    """(M, characters, character cues)."""
    trajectory: NDArray[np.object_]
    """(M, J): the trajectory that shows each person best; None out of view."""


def ask(
    movie: Movie, mentions: pd.DataFrame, known: pd.DataFrame, fits: pd.DataFrame, beside: pd.DataFrame
) -> Questions:
    """The cues for `mentions`, whose own names are never read.

    Faces and characters are known through the mentions in `known` alone. `beside` holds named mentions in the same
    clips, which count for all but themselves. `fits` are the movie's rows of `FITS`.
    """
    mentions = mentions.reset_index(drop=True)
    people = people_in_view(movie, known)
    counts = known["character"].value_counts().reindex(people.characters, fill_value=0).to_numpy() + 0.5
    frequency = counts / counts.sum()

    pairs = _face_cues(mentions, people, fits)
    mention, place = pairs["mention"].to_numpy(), pairs["rank"].to_numpy() + 1
    shape = (len(mentions), place.max(initial=0) + 1)
    face_cues = np.zeros((*shape, len(FACE_CUES)), np.float32)
    face_cues[:, 0, 0], face_cues[:, 0, 1] = 1, mentions["role"] != "subject"
    face_cues[mention, place, 2:] = pairs[list(FACE_CUES)[2:]].to_numpy()
    trajectory = np.full(shape, None, object)
    trajectory[mention, place] = pairs["trajectory"].to_numpy(object)

    identity = np.zeros((*shape, len(frequency)), np.float32)
    identity[mention, place] = people.identity[pairs["person"].to_numpy()]
    # A stranger, or someone out of view, may be any character who is not in view already.
    absent = (frequency * (1.02 - identity.sum(axis=1).clip(max=1))).astype(np.float32)
    absent /= absent.sum(axis=1, keepdims=True)
    identity[:, 0] = absent
    identity[mention, place] += pairs["stranger"].to_numpy(np.float32)[:, None] * absent[mention]

    by_character = {
        "frequency": np.log(frequency * len(frequency)),
        **_nearby(movie.clips, mentions, known, people),
        "pronoun": _pronouns(mentions, known, people.characters),
        **_repeats(mentions, beside, people.characters),
    }
    character_cues = np.zeros((len(mentions), len(frequency), len(CHARACTER_CUES)), np.float32)
    for index, name in enumerate(CHARACTER_CUES):
        character_cues[..., index] = by_character[name]
    return Questions(mentions, people, face_cues, identity, character_cues, trajectory)


def _face_cues(mentions: pd.DataFrame, people: People, fits: pd.DataFrame) -> pd.DataFrame:
    """A row for each mention and person in its clip. Sizes and times are relative, so they suit any kind of shot."""
    table = people.table.assign(
        person=np.arange(len(people.table)), stranger=1 - people.identity.sum(axis=1).clip(0, 1)
    )
    most = table.groupby("clip")[["share", "size", "prominence", "clear", "mouth"]].transform("max")
    shown = people.faces.sort_values("prominence", kind="stable").drop_duplicates("person", keep="last")
    table = table.assign(
        time=np.log(table["share"] / most["share"]),
        size=np.log(table["size"] / most["size"]),
        prominence=np.log(table["prominence"] / most["prominence"]),
        clear=table["clear"] - most["clear"],
        mouth=table["mouth"] - most["mouth"],
        side=table["side"] ** 2,
        early=0.5 - table["when"],
        trajectory=shown.sort_values("person")["trajectory"].array,
    )
    asked = mentions[["clip", "verb", "turn"]].assign(
        mention=np.arange(len(mentions)), acts=mentions["role"] == "subject"
    )
    pairs = asked.merge(table[table["rank"] < MOST_PEOPLE], on="clip")

    # One of a person's tracks shows the action, and nothing says which: the likelihoods are averaged.
    tracks = fits.merge(people.faces[["clip", "trajectory", "person"]]).sort_values("fit", kind="stable")
    acted = tracks.assign(odds=np.exp(tracks["fit"])).groupby(["person", "verb"], as_index=False)
    pairs = pairs.merge(acted.agg(odds=("odds", "mean"), acting=("trajectory", "last")), how="left")
    return pairs.assign(
        verb=np.log(pairs["odds"].fillna(1)) * pairs["acts"],
        order=4 * (pairs["turn"] - 0.5) * (pairs["when"] - 0.5),
        prominent_object=pairs["prominence"] * ~pairs["acts"],
        trajectory=pairs["acting"].fillna(pairs["trajectory"]),
    )


def _nearby(clips: pd.DataFrame, mentions: pd.DataFrame, known: pd.DataFrame, people: People) -> dict[str, Floats]:
    """How much each character is mentioned, and seen, in the clips before and after."""
    story = pd.Index(clips.sort_values("position")["clip"])
    at = story.get_indexer(pd.Index(mentions["clip"]))
    mentioned, seen = np.zeros((2, len(story) + 2 * len(NEIGHBOURS), len(people.characters)), np.float32)
    named = known.dropna(subset="character")
    character = people.characters.get_indexer(pd.Index(named["character"]))
    mentioned[story.get_indexer(pd.Index(named["clip"])) + len(NEIGHBOURS), character] = 1
    np.maximum.at(seen, story.get_indexer(pd.Index(people.table["clip"])) + len(NEIGHBOURS), people.identity)
    around = [(at + len(NEIGHBOURS) + side * step, weight) for step, weight in NEIGHBOURS.items() for side in (-1, 1)]
    return {
        name: np.log1p(4 * sum(weight * values[rows] for rows, weight in around))
        for name, values in (("mentioned_nearby", mentioned), ("seen_nearby", seen))
    }


def _pronouns(mentions: pd.DataFrame, known: pd.DataFrame, characters: pd.Index) -> Floats:
    """The log of how much likelier each character makes the caption's own "he" or "she"."""
    pronouns = pd.Index(["he", "she"])
    counts = np.full((len(pronouns), len(characters)), 0.3)
    told = known.dropna(subset=["character", "pronoun"])
    np.add.at(
        counts,
        (pronouns.get_indexer(pd.Index(told["pronoun"])), characters.get_indexer(pd.Index(told["character"]))),
        1,
    )
    # The last row, of zeros, is where a mention without a pronoun lands.
    odds = np.vstack([np.log(2 * counts / counts.sum(axis=0)), np.zeros(len(characters))])
    return odds[pronouns.get_indexer(pd.Index(mentions["pronoun"]))].astype(np.float32)


def _repeats(mentions: pd.DataFrame, beside: pd.DataFrame, characters: pd.Index) -> dict[str, Floats]:
    """How often each character is named elsewhere in the mention's caption, and in the clip's other captions."""
    named = beside.loc[beside["character"].isin(characters), ["clip", "caption", "start", "character"]]
    pairs = other_mentions(mentions, named)
    counts = np.zeros((2, len(mentions), len(characters)), np.float32)
    where = (~pairs["same_caption"].to_numpy()).astype(int)
    np.add.at(counts, (where, pairs["mention"].to_numpy(), characters.get_indexer(pd.Index(pairs["character"]))), 1)
    return {"twice_in_caption": counts[0], "twice_in_clip": counts[1]}


def other_mentions(mentions: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """The rows of `others` with each `mention` (a row number) in their clip but themselves, and `same_caption`."""
    own = mentions[["clip", "caption", "start"]].assign(mention=np.arange(len(mentions)))
    pairs = own.merge(others, on="clip", suffixes=("_own", ""))
    pairs["same_caption"] = pairs["caption_own"] == pairs["caption"]
    return pairs[~pairs["same_caption"] | (pairs["start_own"] != pairs["start"])]
