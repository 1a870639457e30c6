"""The captioner's words, whose embeddings are learned from scratch."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

SPECIAL = ("[PAD]", "[SOS]", "[EOS]", "[MASK]", "[UNK]")
PAD, SOS, EOS, MASK, UNK = range(len(SPECIAL))
MAX_WORDS = 20_000  # the commonest; this bounds the output layer


def commonest(words: Iterable[str], most: int) -> list[str]:
    counts = Counter(words)
    return sorted(counts, key=lambda word: (-counts[word], word))[:most]


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: number for number, word in enumerate(self.words)}

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> Self:
        return cls([*SPECIAL, *commonest((word.lower() for words in sentences for word in words if word), MAX_WORDS)])

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, words: Iterable[str]) -> list[int]:
        return [self._ids.get(word.lower(), UNK) for word in words if word]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.words[number] for number in ids if number >= len(SPECIAL)]
