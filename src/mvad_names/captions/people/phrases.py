"""The phrases of a movie's captions that may be names, each with all its uses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mvad_names.captions.people import english
from mvad_names.captions.people.lexicon import Lexicon
from mvad_names.captions.people.roster import Key, Roster
from mvad_names.captions.people.usage import Use, use_of, verb_after
from mvad_names.captions.people.words import Word

MAX_NAME_WORDS = 8
APART = 5  # uses of each word alone for one of the two together, from which they are two people
_AFTER_PARTICLE = re.compile(rf"^(?:d|l|{'|'.join(sorted(english.PARTICLES))})['\u2019-]")  # d'Artagnan, al-Rashid
_SHAPE = re.compile(r"[A-Z]-[a-z]|(?i:t-shirt|v-neck|x-ray|u-turn)")  # a capital that is no name's


class Phrases:
    """`uses` holds each phrase's occurrences; `lower_case` counts how often a word is written small."""

    def __init__(self, captions: Sequence[Sequence[Word]], roster: Roster, lexicon: Lexicon) -> None:
        self._roster, self._lexicon = roster, lexicon
        self.lower_case: Counter[str] = Counter()
        self._capital: Counter[str] = Counter()
        self._acts: set[str] = set()
        cased = list(map(_is_cased, captions))
        for words, has_case in zip(captions, cased, strict=True):
            for index, word in enumerate(words):
                if has_case and word.text.islower():
                    self.lower_case[word.key] += 1
                elif not word.quoted and (has_case or word.opens):
                    self._capital[word.key] += not word.opens
                    if verb_after(words, index + 1, lexicon) in english.HUMAN_VERBS:
                        self._acts.add(word.key)

        runs = [list(self._runs(words, has_case)) for words, has_case in zip(captions, cased, strict=True)]
        self._found: dict[Key, list[int]] = defaultdict(list)
        for number, (words, spans) in enumerate(zip(captions, runs, strict=True)):
            for first, stop in spans:
                self._found[tuple(word.key for word in words[first:stop])].append(number)
        self.uses: dict[Key, list[Use]] = defaultdict(list)
        for number, (words, spans) in enumerate(zip(captions, runs, strict=True)):
            for first, stop in (part for span in spans for part in self._part(words, *span)):
                key = tuple(word.key for word in words[first:stop])
                self.uses[key].append(use_of(number, words, first, stop, cased[number], lexicon))

    def _runs(self, words: Sequence[Word], cased: bool) -> Iterator[tuple[int, int]]:
        """Stretches of words that may belong to a name. A listed name is taken whole, whatever its words."""
        first = index = 0
        while index < len(words):
            length = self._listed_length(words, index) or int(self._may_be_name(words, index, cased))
            if not length or not words[index].joined:
                if index > first:
                    yield first, index
                first = index + (not length)
            index += length or 1
        if index > first:
            yield first, index

    def _listed_length(self, words: Sequence[Word], first: int) -> int:
        if words[first].key not in self._roster.words or words[first].tag is not None or words[first].quoted:
            return 0
        for stop in range(min(first + MAX_NAME_WORDS, len(words)), first, -1):
            phrase = words[first:stop]
            key = tuple(word.key for word in phrase)
            if self._roster.exactly(key) and all(word.joined and word.tag is None for word in phrase[1:]):
                small = phrase[0].text.islower() and all(map(self._lexicon.is_word, key))
                if not small or key in self._roster.in_lower_case:
                    return stop - first
        return 0

    def _may_be_name(self, words: Sequence[Word], index: int, cased: bool) -> bool:
        word, lexicon = words[index], self._lexicon
        key = word.key
        if word.tag is not None or word.quoted or key.isdigit() or _SHAPE.match(word.text):
            return False
        following = words[index + 1] if index + 1 < len(words) and words[index + 1].joined else None
        if cased and not _AFTER_PARTICLE.sub("", word.text)[0].isupper():
            if key in english.PARTICLES:
                return bool(word.joined and following and following.text.istitle() and words[index - 1].text.istitle())
            return key in self._roster.words and not lexicon.is_word(key) and key not in english.TITLES
        if not lexicon.is_word(key) or (key in english.TITLES and cased) or key in english.ABBREVIATIONS:
            return True
        verb = verb_after(words, index + 1, lexicon)
        if lexicon.is_function_word(key):  # Will and May are names too
            named = key in self._acts or key in self._roster.words or (cased and not word.opens)
            no_auxiliary = cased or bool(verb) or not following
            return named and key in ("will", "may") and no_auxiliary
        if lexicon.sounds_like_name(key) and key not in self.lower_case:
            return cased or bool(verb) or key in self._roster.words or key in self._acts
        if not cased:
            return key in self._acts or (key in self._roster.words and bool(verb or word.owns))
        if not word.opens:  # a stray capital on a verb, "Mara Walks", is no surname
            stray = word.joined and words[index - 1].text.istitle() and lexicon.is_present_verb(key)
            return not stray or self._capital[key] > self.lower_case[key] + 1 or key in self._roster.words or bool(verb)
        # Before a name, the first word of a sentence is more often "Holding" or "Young" than a first name.
        if following and following.text[0].isupper():
            return self._capital[key] > self.lower_case[key]
        return True

    def _part(self, words: Sequence[Word], first: int, stop: int) -> Iterator[tuple[int, int]]:
        """Cut a run between two people, who stand side by side in "Mara hands Tom Pip's hat"."""
        key = tuple(word.key for word in words[first:stop])
        pairs = () if self._roster.exactly(key) else pairwise(key)
        return pairwise([first, *(index for index, pair in enumerate(pairs, first + 1) if self._are_two(*pair)), stop])

    def _are_two(self, one: str, other: str) -> bool:
        roster = self._roster
        if one in english.TITLES or one == other or roster.holding((one, other)):
            return one == other
        if one in roster.words and other in roster.first_names:
            return True
        # Describers keep to one name for a person, and never use two of them apart in one caption.
        alone, other_alone = self._found.get((one,), []), self._found.get((other,), [])
        together = len(self._found.get((one, other), ()))
        return bool(set(alone) & set(other_alone)) or min(len(alone), len(other_alone)) >= APART * max(together, 1)


def _is_cased(words: Sequence[Word]) -> bool:
    text = "".join(word.text for word in words if word.tag is None)
    return not text.isupper() and not (text.islower() and all(word.tag is None for word in words))
