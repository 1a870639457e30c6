"""What English at large says of a word: spaCy's dictionary (WordNet's lemmas) and its word vectors."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
lazy from spacy.language import Language
lazy from spacy.tokens import Doc

from mvad_names.captions.people.english import AUXILIARIES, NAMES_THAT_ARE_WORDS, TITLES
from mvad_names.models.parser import load_parser

# A word is compared with the mean vector of each group of examples. The model has only 20,000 distinct vectors, and
# Madison shares Chicago's as London does a first name's, so a likeness is a hint that a word's uses may overrule.
_EXAMPLES = {
    "name": "John David Peter Carlos Ahmed Ivan Mary Susan Anna Laura Priya Sofia Smith Garcia Murphy Schmidt",
    "place": "London Texas Germany Chicago Africa Tokyo",
    "brand": "Toyota Google Pepsi Nike Samsung",
    "person": "man woman soldier doctor teacher priest waiter thief king",
    "thing": "building vehicle machine street book room animal",
}
ALIKE = 0.45  # cosine; common nouns score about 0.1 with the names, and first names 0.5 to 0.9
MARGIN = 0.1
KINDS = ("noun", "verb", "adj", "adv")
_AGENT_ENDINGS = ("er", "or", "ist", "ian", "man", "ess", "ant", "ent")


class Lexicon:
    """Every method takes a word's key: lower case, without accents."""

    def __init__(self, parser: Language) -> None:
        self._lemmatizer = parser.get_pipe("lemmatizer")
        self._lemmas = self._lemmatizer.lookups.get_table("lemma_index")
        for kind in KINDS:  # spaCy keeps lists, and searches them from the top for each word
            self._lemmas[kind] = set(self._lemmas[kind])
        self._vocab, self._stop_words = parser.vocab, parser.Defaults.stop_words
        self._means = {
            group: _unit(np.mean([self._vector(word) for word in words.split()], axis=0))
            for group, words in _EXAMPLES.items()
        }
        self.lemma, self._likeness = cache(self._lemma), cache(self._likeness_of)

    def is_function_word(self, word: str) -> bool:
        return word.partition("'")[0].removesuffix("n") in self._stop_words if "'" in word else word in self._stop_words

    def is_word(self, word: str) -> bool:
        """Whether the dictionary has it. It has some famous people and places too."""
        if self.is_function_word(word) or any(self.lemma(word, kind) for kind in KINDS):
            return True
        return "-" in word and all(map(self.is_word, word.split("-")))

    def is_present_verb(self, word: str) -> bool:
        """Whether it can follow "he" in the present tense."""
        return word in AUXILIARIES or (word.endswith("s") and self.lemma(word, "verb") not in (None, word))

    def is_past_verb(self, word: str) -> bool:
        """Such as "waved" or "knelt". An irregular form that is also a noun, as "rose" is, does not count."""
        return self.is_inflected(word) and not word.endswith(("s", "ing")) and not self.lemma(word, "noun")

    def is_only(self, word: str, kind: str) -> bool:
        return [other for other in KINDS if self.lemma(word, other)] == [kind]

    def is_inflected(self, word: str) -> bool:
        """A plural, a participle or the like, and no dictionary entry as a noun."""
        lemmas = {self.lemma(word, "noun"), self.lemma(word, "verb")} - {None}
        return bool(lemmas) and word not in lemmas

    def has_vector(self, word: str) -> bool:
        return bool(self._vocab.has_vector(word))

    def sounds_like_name(self, word: str) -> bool:
        likeness = self._likeness(word)
        rivals = ALIKE, likeness["place"], likeness["brand"] - MARGIN, likeness["person"]
        return word in NAMES_THAT_ARE_WORDS or likeness["name"] >= max(rivals)

    def sounds_like_place(self, word: str) -> bool:
        """Or like a brand."""
        likeness = self._likeness(word)
        return max(likeness["place"], likeness["brand"]) >= max(ALIKE, likeness["name"] + MARGIN)

    def is_person_noun(self, word: str) -> bool:
        if word in TITLES:
            return True
        likeness = self._likeness(word)
        personal = word.endswith(_AGENT_ENDINGS) or likeness["person"] >= max(ALIKE, likeness["thing"] + MARGIN)
        return personal and self.lemma(word, "noun") == word

    def _lemma(self, word: str, kind: str) -> str | None:
        """The word's dictionary form as a `noun`, `verb`, `adj` or `adv`; None if it cannot be one."""
        (token,) = Doc(self._vocab, [word], pos=[kind.upper()])
        forms = [word, *self._lemmatizer.rule_lemmatize(token)]
        return next((form for form in forms if len(form) > 1 and form in self._lemmas[kind]), None)

    def _likeness_of(self, word: str) -> dict[str, float]:
        vector = self._vector(word)
        return {group: float(vector @ mean) for group, mean in self._means.items()}

    def _vector(self, word: str) -> NDArray[np.float32]:
        return _unit(self._vocab.get_vector(word))


@cache
def english_models() -> tuple[Language, Lexicon]:
    parser = load_parser(("ner", "senter", "strings"))  # vectors go by hashes, and the strings are half of the loading
    return parser, Lexicon(parser)


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
