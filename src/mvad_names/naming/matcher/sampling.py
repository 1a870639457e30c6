"""Drawing the batches of Eq. 2: a track, its verb, another verb, and another track with the same verb."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]


class Batch(NamedTuple):
    """Numbers of examples. `same_verb` is -1 where the verb has a single mention."""

    own: Rows
    other_verb: Rows
    same_verb: Rows


class Sampler:
    """Each mention is drawn equally often, however many tracks its character has. There are two verbs or more."""

    def __init__(self, verbs: Rows, mentions: Rows, random: np.random.Generator) -> None:
        self._random = random
        # Sorted by verb, "the same verb" is one range of mentions and "another verb" is the rest.
        self._order = np.lexsort((mentions, verbs))
        self._first = np.flatnonzero(np.diff(mentions[self._order], prepend=-1))
        self._tracks = np.diff(self._first, append=len(verbs))
        verb = verbs[self._order[self._first]]
        self._verb_start = np.searchsorted(verb, verb)
        self._verb_count = np.searchsorted(verb, verb, "right") - self._verb_start

    def __len__(self) -> int:
        return len(self._first)

    def draw(self, size: int) -> Batch:
        own = self._random.integers(len(self), size=size)
        start, count = self._verb_start[own], self._verb_count[own]
        other = self._random.integers(len(self) - count)
        other += count * (other >= start)
        same = start + (own - start + 1 + self._random.integers(np.maximum(count - 1, 1))) % count
        return Batch(self._example(own), self._example(other), np.where(count > 1, self._example(same), -1))

    def _example(self, mentions: Rows) -> Rows:
        return self._order[self._first[mentions] + self._random.integers(self._tracks[mentions])]
