"""How a caption uses a phrase: after an article, before a verb, with "his" or "her"."""

from collections.abc import Sequence
from typing import NamedTuple

from mvad_names.captions.people import english
from mvad_names.captions.people.lexicon import Lexicon
from mvad_names.captions.people.words import Word

MAX_ADJECTIVES = 2


class Use(NamedTuple):
    """One occurrence of a phrase: the words from `first` up to `stop` in a caption."""

    caption: int
    first: int
    stop: int
    text: str
    telling: bool  # it has a capital where none is due
    paired: bool  # with a name: "Mr. and Mrs. Hale"
    determiner: str | None  # the one right before it
    described: bool  # an article and adjectives come before it
    verb: str | None  # the lemma of the verb that follows
    singular: bool  # that verb shows it: "Kerns runs"
    owns: bool
    located: bool  # "in Paris"
    modifies: bool  # "Rose petals", "Room 101"
    pronoun: str | None


def use_of(caption: int, words: Sequence[Word], first: int, stop: int, cased: bool, lexicon: Lexicon) -> Use:
    """`cased`: the caption has both capitals and small letters."""
    phrase = words[first:stop]
    before = words[first - 1].key if phrase[0].joined else None
    after = words[stop].key if stop < len(words) and words[stop].joined else None
    verb = verb_after(words, stop, lexicon)
    noun = after and not verb and not lexicon.is_function_word(after) and lexicon.is_only(after, "noun")
    if before in english.PREPOSITIONS:  # "a sign on Hale Street reads"
        verb = None
    paired = after == "and" and any(word.text[0].isupper() for word in words[stop + 1 : stop + 2])
    return Use(
        caption,
        first,
        stop,
        " ".join(_with_stop(word) for word in phrase),
        telling=cased and any(map(_has_free_capital, phrase)),
        paired=paired,
        determiner=before if before in english.DETERMINERS else None,
        described=noun_phrase_start(words, first, lexicon) < first - 1,
        verb=verb,
        singular=bool(verb and after and lexicon.is_present_verb(after) and after.endswith("s")),
        owns=phrase[-1].owns,
        located=before in english.LOCATIVES and not phrase[-1].owns,
        modifies=bool(noun or (after and after.isdigit())),
        pronoun=pronoun_after(words, stop, lexicon) if verb else None,
    )


def _with_stop(word: Word) -> str:
    """Mr and Mr. are one spelling, as are T.J and T.J."""
    return word.text.rstrip(".") + "." if word.key in english.ABBREVIATIONS or "." in word.text else word.text


def _has_free_capital(word: Word) -> bool:
    """One that the start of a sentence does not explain, as in "Mei-Ling"."""
    return word.text[0].isupper() and (not word.opens or word.text.partition("-")[2].istitle())


def verb_after(words: Sequence[Word], stop: int, lexicon: Lexicon) -> str | None:
    """The lemma of the verb at `stop`, or one adverb later, if the words before can be its subject."""
    for word in words[stop : stop + 2]:
        if not word.joined or word.tag is not None:
            break
        if lexicon.is_present_verb(word.key) or lexicon.is_past_verb(word.key):
            return lexicon.lemma(word.key, "verb") or word.key
        if not lexicon.is_only(word.key, "adv") and word.key not in ("then", "just", "now", "still"):
            break
    return None


def pronoun_after(words: Sequence[Word], stop: int, lexicon: Lexicon) -> str | None:
    """`he` or `she`, from the first pronoun that follows a subject before anybody else is mentioned."""
    for index in range(stop, len(words)):
        word = words[index]
        if word.key in english.SEX_OF_PRONOUN and not word.quoted:
            owned = words[index + 1] if index + 1 < len(words) else None
            is_object = word.key == "her" and not (owned and owned.joined and not lexicon.is_function_word(owned.key))
            return None if is_object else english.SEX_OF_PRONOUN[word.key]
        is_name = word.text.istitle() and not lexicon.is_function_word(word.key)
        if is_name or word.tag is not None or word.key in english.ANYBODY or word.key in ("him", "who"):
            break
    return None


def noun_phrase_start(words: Sequence[Word], first: int, lexicon: Lexicon) -> int:
    """Where "a tired Mara" or "the Engineer" begins, given where its name does."""
    for index in range(first - 1, max(first - 2 - MAX_ADJECTIVES, -1), -1):
        if not words[index + 1].joined:
            break
        if words[index].key in english.ARTICLES:
            return index
        if words[index].tag is not None or not lexicon.lemma(words[index].key, "adj"):
            break
    return first
