"""What tells whom a mention means. A cue is one function, with the prior of its coefficient.

A face cue takes `candidates.pair_up`'s rows, one for each mention and candidate, and gives a number for each. The
candidate "out of view" has nulls for all that describes a face, and a null counts as 0. A character cue takes a
`Story`, and gives (mentions, characters). The priors were chosen on one sitcom; see docs/benchmarks.md.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.identity.by_looks import by_pronoun
from mvad_names.naming.people import People

Floats = NDArray[np.floating]

NEIGHBOURS = {1: 1.0, 2: 0.6, 3: 0.35, 4: 0.2}
"""How much a clip so many places away counts."""
AT_REST = frozenset("be gaze hold keep lie listen lounge remain rest sit sleep stand stare wait watch wear".split())  # noqa: SIM905
"""Verbs that ask for no movement."""
NEARBY_GAIN = 4
"""A character in the very next clip is taken to be 1 + this times as likely as one who is nowhere near."""


class Cue(NamedTuple):
    """`prior` is the coefficient before training, in nats a unit, and `spread` by how much it may be off."""

    measure: Callable[[Any], Any]
    prior: float
    spread: float


@dataclass(frozen=True)
class Story:
    """`mentions` are to be named, from the `known` ones. Those `beside` count in their own clips alone."""

    clips: pd.DataFrame
    mentions: pd.DataFrame
    known: pd.DataFrame
    beside: pd.DataFrame
    people: People

    def character(self, mentions: pd.DataFrame) -> NDArray[np.intp]:
        return self.people.characters.get_indexer(pd.Index(mentions["character"]))


FACE_CUES: dict[str, Cue] = {}
CHARACTER_CUES: dict[str, Cue] = {}


def cue[F: Callable[[Any], Any]](
    kind: dict[str, Cue], prior: float, spread: float, speaking: float | None = None
) -> Callable[[F], F]:
    """With the prior `speaking`, a face cue has a coefficient of its own for people who speak.

    The camera cuts to a speaker, so what is learnt from dialogue does not hold for descriptions.
    """

    def register(measure: F) -> F:
        name = measure.__name__
        if speaking is None:
            kind[name] = Cue(measure, prior, spread)
        else:
            kind[name] = Cue(lambda pairs: measure(pairs) * ~pairs["speaks"], prior, spread)
            kind[f"{name}_speaking"] = Cue(lambda pairs: measure(pairs) * pairs["speaks"], speaking, spread)
        return measure

    return register


@cue(FACE_CUES, prior=1.4, spread=0.4)
def phrase(pairs: pd.DataFrame) -> pd.Series:
    return pairs["phrase_score"]


@cue(FACE_CUES, prior=0.4, spread=0.3)
def pronoun_looks(pairs: pd.DataFrame) -> Floats:
    """How well the person's looks go with the caption's "he" or "she"."""
    said = np.asarray(pairs["pronoun"].map({"he": 0, "she": 1}), float)
    return by_pronoun(pairs["she"].to_numpy(float), said)


@cue(FACE_CUES, prior=-3.0, spread=1.0, speaking=-2.5)
def out_of_view(pairs: pd.DataFrame) -> pd.Series:
    return pairs["place"] == 0


@cue(FACE_CUES, prior=0.7, spread=0.7)
def out_of_view_object(pairs: pd.DataFrame) -> pd.Series:
    return out_of_view(pairs) & (pairs["role"] != "subject")


@cue(FACE_CUES, prior=0.5, spread=1.0, speaking=1.5)
def time(pairs: pd.DataFrame) -> pd.Series:
    return _against_most(pairs, np.log(pairs["share"]))


@cue(FACE_CUES, prior=1.0, spread=1.0, speaking=1.5)
def size(pairs: pd.DataFrame) -> pd.Series:
    return _against_most(pairs, np.log(pairs["size"]))


@cue(FACE_CUES, prior=-0.8, spread=1.0, speaking=-1.2)
def side(pairs: pd.DataFrame) -> pd.Series:
    return pairs["side"] ** 2


@cue(FACE_CUES, prior=0.1, spread=0.6, speaking=0.5)
def clear(pairs: pd.DataFrame) -> pd.Series:
    return _against_most(pairs, pairs["clear"])


@cue(FACE_CUES, prior=1.5, spread=1.5)
def mouth(pairs: pd.DataFrame) -> pd.Series:
    return _against_most(pairs, pairs["mouth"]) * pairs["speaks"]


@cue(FACE_CUES, prior=1.0, spread=0.7)
def motion(pairs: pd.DataFrame) -> pd.Series:
    """Who does something moves more than the others in the clip."""
    acts = (pairs["role"] == "subject") & ~pairs["speaks"] & ~pairs["verb"].isin(AT_REST)
    return (pairs["motion"] - pairs.groupby("mention")["motion"].transform("mean")) * acts


@cue(FACE_CUES, prior=1.0, spread=1.0)
def order(pairs: pd.DataFrame) -> pd.Series:
    """From -1 to 1: whether people appear in the order in which the caption mentions them."""
    return (2 * pairs["turn"] - 1) * (2 * pairs["when"] - 1)


@cue(FACE_CUES, prior=-0.3, spread=0.4)
def prominent_object(pairs: pd.DataFrame) -> pd.Series:
    return _against_most(pairs, np.log(pairs["prominence"])) * (pairs["role"] != "subject")


@cue(FACE_CUES, prior=-1.0, spread=0.7)
def stranger(pairs: pd.DataFrame) -> pd.Series:
    return pairs["stranger"]


@cue(FACE_CUES, prior=0.7, spread=0.7)
def verb(pairs: pd.DataFrame) -> pd.Series:
    return pairs["verb_score"] * (pairs["role"] == "subject")


@cue(CHARACTER_CUES, prior=0.2, spread=0.2)
def frequency(story: Story) -> Floats:
    return np.log(story.people.frequency * len(story.people.characters))


@cue(CHARACTER_CUES, prior=0.05, spread=0.15)
def mentioned_nearby(story: Story) -> Floats:
    named = story.known.dropna(subset="character")
    return _nearby(story, named["clip"], np.eye(len(story.people.characters))[story.character(named)])


@cue(CHARACTER_CUES, prior=0.0, spread=0.15)
def seen_nearby(story: Story) -> Floats:
    return _nearby(story, story.people.table["clip"], story.people.identity)


@cue(CHARACTER_CUES, prior=0.8, spread=0.4)
def pronoun(story: Story) -> Floats:
    """The log of how much likelier each character makes the caption's own "he" or "she"."""
    she, said = story.people.called_she, story.mentions[["pronoun"]].to_numpy(object)
    return np.log(np.select([said == "she", said == "he"], [2 * she, 2 * (1 - she)], 1))


@cue(CHARACTER_CUES, prior=-4.0, spread=1.5)
def twice_in_caption(story: Story) -> Floats:
    return _named_beside(story, apart=True)


@cue(CHARACTER_CUES, prior=0.0, spread=1.0)
def twice_in_clip(story: Story) -> Floats:
    return _named_beside(story, apart=False)


def other_mentions(mentions: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """The rows of `others` with each `mention` (a row number) in their clip but themselves.

    They are `apart` if they share a caption, and its words do not say that the later one is the `same` person.
    """
    own = mentions[["clip", "caption", "start", "same"]].assign(mention=np.arange(len(mentions)))
    pairs = own.merge(others, on="clip", suffixes=("_own", ""), validate="m:m")
    beside, later = pairs["caption_own"] == pairs["caption"], pairs["start"] - pairs["start_own"]
    return pairs.assign(apart=beside & ~np.where(later > 0, pairs["same"], pairs["same_own"]))[~beside | (later != 0)]


def _against_most(pairs: pd.DataFrame, values: Any) -> pd.Series:
    """Less the highest among each mention's candidates, so that a cue suits any kind of shot."""
    return values - values.groupby(pairs["mention"]).transform("max")


def _nearby(story: Story, clips: pd.Series, found: Floats) -> Floats:
    """How much each character is `found`, (clips, characters), in the clips before and after each mention's."""
    in_order, reach = pd.Index(story.clips.sort_values("position")["clip"]), max(NEIGHBOURS)
    by_clip = np.zeros((len(in_order) + 2 * reach, found.shape[1]), found.dtype)
    np.maximum.at(by_clip, in_order.get_indexer(pd.Index(clips)) + reach, found)
    at = in_order.get_indexer(pd.Index(story.mentions["clip"])) + reach
    around = np.sum([share * (by_clip[at - step] + by_clip[at + step]) for step, share in NEIGHBOURS.items()], axis=0)
    return np.log1p(NEARBY_GAIN * around)


def _named_beside(story: Story, apart: bool) -> Floats:
    """How often each character is named elsewhere in the mention's caption, or in the clip's other captions."""
    named = story.beside[story.character(story.beside) >= 0]
    pairs = other_mentions(story.mentions, named[["clip", "caption", "start", "same", "character"]])
    pairs = pairs[pairs["apart"] == apart]
    counts = np.zeros((len(story.mentions), len(story.people.characters)))
    np.add.at(counts, (pairs["mention"].to_numpy(), story.character(pairs)), 1)
    return counts
