"""A movie's characters, and the ways in which each may be named."""

from collections import defaultdict
from collections.abc import Iterable

from mvad_names.captions.ids import fold
from mvad_names.captions.people import english
from mvad_names.captions.people.words import split_words

Key = tuple[str, ...]  # the keys of a name's words


def name_key(name: str) -> Key:
    key = tuple(word.key for word in split_words(name))
    return key[1:] if len(key) > 1 and key[0] == "the" else key


def untitled(key: Key) -> Key:
    """The name less the titles before it. The last word always stays: King is a surname too."""
    return key[next((i for i, word in enumerate(key) if word not in english.TITLES), len(key) - 1) :]


def sex_of(key: Key) -> str | None:
    """`he` or `she`, where a title tells."""
    titles = set(key[:-1])
    return "she" if titles & english.TITLES_OF_WOMEN else "he" if titles & english.TITLES_OF_MEN else None


class Roster:
    """Characters in the order of their billing. `forms` holds each one's name and aliases."""

    def __init__(self, cast: Iterable[tuple[str, str | None]] = ()) -> None:
        self.forms: dict[str, list[Key]] = {}
        self.words: dict[str, list[str]] = defaultdict(list)
        self.first_names: set[str] = set()
        self.in_lower_case: set[Key] = set()
        self._exact: dict[Key, list[str]] = defaultdict(list)
        self._spelt: dict[str, str] = {}
        for character, alias in cast:
            self.add(character, alias)

    def add(self, character: str, alias: str | None = None) -> str:
        """Returns the character as first spelt: THOM and Thom are one."""
        character = self._spelt.setdefault(fold(character), character)
        forms = self.forms.setdefault(character, [])
        for name in (alias or character).split("/"):  # "Dr. Jekyll / Mr. Hyde"
            key = name_key(name)
            if name.islower():
                self.in_lower_case.add(key)
            if not key or key in forms:
                continue
            forms.append(key)
            self._exact[key].append(character)
            if not any(word.owns for word in split_words(name)):  # "Mara's Doctor" is not Mara
                self.first_names.add(untitled(key)[0])
                for word in dict.fromkeys(key):
                    self.words[word].append(character)
            else:
                self.words.setdefault(key[0], [])
        return character

    def exactly(self, key: Key) -> list[str]:
        return self._exact.get(key, [])

    def holding(self, words: Key) -> list[str]:
        """The characters one of whose names has all these words."""
        holders = dict.fromkeys(self.words.get(words[0], ())) if words else ()
        return [character for character in holders if any(set(words) <= set(form) for form in self.forms[character])]

    def spelt(self, name: str) -> str | None:
        return self._spelt.get(fold(name))

    def adopt(self, names: Iterable[str]) -> dict[str, str]:
        """Names that are somebody's for sure, as in a tag: each is the one listed character that it fits, or new."""
        found = {}
        for name in names:
            key = name_key(name)
            fitting = self.exactly(key) or self.holding(key)
            if key and not self.exactly(key):
                fitting = [
                    one for one in fitting if set(key) & english.WIVES == set(self.forms[one][0]) & english.WIVES
                ]
            found[name] = self.spelt(name) or (fitting[0] if len(fitting) == 1 else None)
        return {name: character or self.add(name) for name, character in found.items()}
