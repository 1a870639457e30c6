"""The chance of each name for each group of faces, given the captions that they appear with.

A mention is of one of the faces in its clip, the prominent ones more often, or of someone out of view. So a group
is likely to be the character whose mentions nobody else explains. Beliefs are (groups, characters + 1); the last
column is "nobody that the captions name".
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

Floats = NDArray[np.float64]

OUT_OF_VIEW = 0.2
"""The share of mentions whose character shows no face."""
NOBODY_MEANT = 0.5
"""How often a face that is nobody is the one meant, against a character's face in its place."""
TWICE_IN_A_FRAME = 0.01
"""Mirrors, posters and clustering errors: the odds of one character being two faces in a frame."""
REPEATED = 0.5
"""What a name's later mentions beside one person count, against the first: neighbouring clips repeat one staging."""
ROUNDS = 6


@dataclass(frozen=True)
class Sightings:
    """Each mention with each group in its clip."""

    mention: NDArray[np.intp]
    group: NDArray[np.intp]
    attention: Floats
    """The chance that the mention is of this group, whoever that is."""
    character: NDArray[np.intp]
    """Of each mention."""
    frequency: Floats
    """Of each character: the chance of the name when the faces say nothing."""

    @classmethod
    def of(cls, prominence: sparse.csr_array, character: NDArray[np.intp], characters: int) -> Self:
        """`prominence` is (mentions, groups)."""
        seen = prominence.tocoo()
        mention, group = seen.coords
        # The root keeps a small face in the running: captions often speak of one.
        weight = np.sqrt(seen.data)
        attention = (1 - OUT_OF_VIEW) * weight / np.bincount(mention, weight)[mention]
        counts = np.bincount(character, minlength=characters)
        frequency = (counts / max(len(character), 1) + 1 / max(characters, 1)) / 2
        return cls(mention.astype(np.intp), group.astype(np.intp), attention, character, frequency)


def infer(sightings: Sightings, together: sparse.csr_array, prior: Floats, beliefs: Floats) -> Floats:
    """Belief propagation from `beliefs`. `prior` is in logs; `together` counts the times two groups share a frame."""
    groups, width = prior.shape
    mention, group, attention = sightings.mention, sightings.group, sightings.attention
    name = sightings.character[mention]
    frequency = sightings.frequency[name]
    rivals = together.copy()
    rivals.data = np.minimum(rivals.data, 4)
    for_name, for_nobody = np.zeros(len(group)), np.zeros(len(group))
    for _ in range(ROUNDS):
        # What each group would believe had it not heard this mention, so that no mention confirms itself.
        named, nobody = beliefs[group, name], beliefs[group, -1]
        rest = (1 - named - nobody).clip(min=0)
        named, nobody = named * np.exp(-for_name), nobody * np.exp(-for_nobody)
        explains = attention * (named + NOBODY_MEANT * frequency * nobody) / (named + nobody + rest)
        otherwise = OUT_OF_VIEW * frequency + np.bincount(mention, explains)[mention] - explains
        for_name = np.log1p(attention / otherwise)
        for_nobody = np.log1p(attention * NOBODY_MEANT * frequency / otherwise)

        scores = prior + np.bincount(group * width + name, for_name, groups * width).reshape(groups, width)
        scores[:, -1] += np.bincount(group, for_nobody, groups)
        # Only a name that a rival probably holds counts against it: many faint claims would add up to a false veto.
        scores[:, :-1] += rivals @ np.log1p((TWICE_IN_A_FRAME - 1) * beliefs[:, :-1] ** 2)
        beliefs = (beliefs + 2 * softmax(scores, axis=1)) / 3
    return softmax(scores, axis=1)


def doubt_swaps(sightings: Sightings, known: Floats, beliefs: Floats) -> Floats:
    """Share belief between two people as far as the evidence would fit with their names exchanged.

    Propagation settles on one answer even where two fit equally, as for a couple who are never seen apart.
    `known` is the evidence from portraits and review, in logs.
    """
    groups, characters = len(beliefs), beliefs.shape[1] - 1
    best = beliefs.argmax(axis=1)
    # A person is all the groups of one character, or one group that is nobody.
    person = np.where(best < characters, best, characters + np.arange(groups))
    people = characters + groups
    members = sparse.csr_array((np.ones(groups), (person, np.arange(groups))), shape=(people, groups))
    seen = sparse.coo_array(
        (sightings.attention, (sightings.mention, person[sightings.group])), (len(sightings.character), people)
    )
    seen.sum_duplicates()
    name, who = sightings.character[seen.coords[0]], seen.coords[1]
    # That one of a couple is always the larger face, and one name the commoner, is no reason to pair the two.
    usual = np.bincount(who, seen.data)[who] / np.bincount(who)[who]
    gain = np.log1p(seen.data / usual * (1 - OUT_OF_VIEW) / 2 / (OUT_OF_VIEW * sightings.frequency[name]))
    pair = who * characters + name
    counts = REPEATED + (1 - REPEATED) / np.bincount(pair)[pair]
    fit = np.bincount(pair, counts * gain, people * characters).reshape(people, characters)
    fit = fit + members @ (known[:, :-1] - known[:, -1:])

    # change[p, c]: what is gained if person p takes the name c, and the holder of c takes that of p.
    change = fit - np.diag(fit)
    change[:characters] += change[:characters].T.copy()
    held = members.sum(axis=1) > 0
    change[~held] = change[:, ~held[:characters]] = -np.inf
    np.fill_diagonal(change, -np.inf)
    odds = np.exp(change.clip(max=0))
    keeps = 1 / (1 + odds.sum(axis=0))
    takes = odds * keeps

    doubted = beliefs.copy()
    doubted[:, :-1] *= np.where(best[:, None] == np.arange(characters), keeps, 1)
    lost = 1 - doubted.sum(axis=1)
    # A character's lost belief goes to the names of those who could be it, and to nobody for the rest.
    instead = np.column_stack([takes[:characters].T, takes[characters:].sum(axis=0)])
    instead /= np.maximum(instead.sum(axis=1, keepdims=True), 1e-300)
    named = best < characters
    doubted[named] += lost[named, None] * instead[best[named]]
    claim = takes[person[~named]] * beliefs[~named, -1:]
    claim /= np.maximum(takes[person[~named]].sum(axis=1, keepdims=True), 1)
    doubted[~named, :-1] += claim
    doubted[~named, -1] -= claim.sum(axis=1)
    return doubted.clip(0, 1)
