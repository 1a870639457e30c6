"""Keeping a captioner to the turns of phrase that it was shown. From few captions it learns too little grammar."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mvad_names.entities.captioner.vocabulary import EOS, SOS, UNK

CONTEXT = 3  # words; with two, "SOMEONE and SOMEONE waves" would pass for ", and SOMEONE waves"


class Phrases:
    """Every run of four words in some sentences, which are word ids without [SOS] and [EOS]."""

    def __init__(self, sentences: Iterable[Sequence[int]]) -> None:
        self._next: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for sentence in sentences:
            if UNK not in sentence:  # it is never written, so a phrase could lead nowhere
                words = [SOS, *sentence, EOS]
                for place in range(1, len(words)):
                    self._next[tuple(words[:place][-CONTEXT:])].add(words[place])

    def after(self, words: Sequence[int]) -> list[int]:
        """The words that may follow these, which begin with [SOS]."""
        return list(self._next.get(tuple(words[-CONTEXT:]), [EOS]))
