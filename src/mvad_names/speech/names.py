"""Spelling names as the cast does. Only another spelling of the same sounds is changed: Tom to Thom, but never Tim."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

lazy from spacy.lang.en.stop_words import STOP_WORDS

WORD = re.compile(r"[^\W\d_]+")
# English spellings of one sound. The usual phonetic codes will not do: they drop the vowel that tells Jane from John.
SAME_SOUNDS = {
    "ph": "f",
    "ch(?=[rl])|c(?![eiyh])|q": "k",
    "c(?!h)|z": "s",
    "(?<![cs])h(?![aeiouy])|(?<=[tr])h": "",
    "^geo(?=f)": "je",
    "(?<![aeiou])(?:ie|ey)$|ee|y": "i",
    "oei$": "oe",
    r"(.)\1": r"\1",
    # In a longer name, a last e is silent, and a vowel between consonants is too faint to tell.
    r"^([^aeiou]*[aeiou]+[^aeiou]+[aeiou].*[^aeiou])e$": r"\1",
    r"(?:(?<=[aeiou][^aeiou])|(?<=[aeiou][^aeiou]{2}))[aeiou](?=[^aeiou])": "",
}


class Speller:
    def __init__(self, names: Sequence[str]) -> None:
        self._spellings: dict[str, set[str]] = defaultdict(set)
        for word in WORD.findall(" ".join(names)):
            if not word.islower():
                self._spellings[_sounds(word)].add(word.title() if word.isupper() and len(word) > 2 else word)
        # Whisper writes "Mrs. Hall" whatever the cast does.
        self._titled = {name.replace(" ", ". ", 1): name for name in names if re.match("(?:Mrs?|Ms|Dr) ", name)}

    def __call__(self, text: str) -> str:
        text = WORD.sub(lambda word: self._spelt(word[0]), text)
        for written, name in self._titled.items():
            text = text.replace(written, name)
        return text

    def _spelt(self, word: str) -> str:
        """A word that two names sound like stays as it is, and so does the "An" that is no Ann."""
        spellings = self._spellings.get(_sounds(word), set()) if word[0].isupper() else set()
        if len(spellings) != 1 or word in spellings or word.lower() in STOP_WORDS:
            return word
        return next(iter(spellings))


def _sounds(word: str) -> str:
    word = "".join(letter for letter in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(letter))
    for spelling, sound in SAME_SOUNDS.items():
        word = re.sub(spelling, sound, word)
    return word
