"""A caption as words, each with what its spelling and its punctuation tell."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from mvad_names.captions.people.english import ABBREVIATIONS

_LETTERS = r"\w+"  # with accents and vowel signs, which `re` takes for no letters
_WORD = regex.compile(
    r"(?P<marker>\bSOMEONE(?: ?<(?P<tag>[^<>]*)>|\b)|\bSomeone\b|\[(?:\.\.\.|\u2026)\])"
    # "T.J." and "Jr." keep their last stop unless it may end the sentence too.
    r"|(?:(?:[A-Z]\. ?){1,3}[A-Z]|[JS]r)(?:\.(?=[,'\u2019]| [a-z])|(?=\.))"
    r"|(?:A(?= J)|[B-HJ-Z])(?: [B-HJ-Z]){1,3}(?![\w-])"  # "T J", but not "A V formation"
    rf"|{_LETTERS}(?:(?:-|['\u2019](?!(?i:s|ll)\b))(?!SOMEONE){_LETTERS})*"
)
_INITIALS = re.compile(r"\w(?:[. ]+\w)+\.?")
_NEVER_A_WORD = re.compile(r"[^aeiouy]+|.j")
_OWNS = re.compile(r"['\u2019][sS]\b|(?<=[sS])['\u2019](?= )")
QUOTED = re.compile(
    r'"[^"]*"|[\u201c\u201e][^\u201c\u201d]*[\u201c\u201d]|\u00ab[^\u00ab\u00bb]*\u00bb'
    # A single quote is an apostrophe too: within a word, and in "'Tis" or "the '80s".
    r"|(?<![\w.])['\u2018](?!(?i:tis|twas|em|til|cause|n)\b|\d0s|\s)(?:[^'\u2018\u2019]|\b['\u2019]\b)*+['\u2019]"
)
_BREAK = re.compile(r'[.!?:;\u2026(\[\]"\u201c\u2013\u2014]|-\s|--')


class Word(NamedTuple):
    text: str
    key: str
    start: int
    end: int
    opens: bool  # a sentence, so that its capital tells nothing
    joined: bool  # to the word before, with no punctuation between
    owns: bool  # a possessive ending follows
    quoted: bool  # it is on a sign or in a title
    tag: str | None  # the name in `SOMEONE<Name>`; empty for a bare SOMEONE or `[...]`; None for all other words


@lru_cache(maxsize=2**16)
def key_of(text: str) -> str:
    """In lower case, without accents. Initials are alike however they are written: T.J. is T J and TJ.

    They keep their stops only where they would spell a name without them, since D.I. is not Di.
    """
    letters = unicodedata.normalize("NFKD", text.replace("\u2019", "'").casefold())
    key = "".join(letter for letter in letters if not unicodedata.combining(letter) and letter not in ". ")
    return ".".join(key) if _INITIALS.fullmatch(text) and not _NEVER_A_WORD.fullmatch(key) else key


def split_words(text: str) -> list[Word]:
    quotes = [found.span() for found in QUOTED.finditer(text)]
    if quotes and not re.search(r"\w", QUOTED.sub("", text)):  # the whole caption stands in quotes
        quotes = []
    words: list[Word] = []
    position = 0
    while found := _WORD.search(text, position):
        gap = text[position : found.start()]
        if words and gap.startswith(".") and _is_abbreviation(words[-1]):
            gap = gap[1:]
        owns = _OWNS.match(text, found.end())
        opens = not words or bool(_BREAK.search(gap))
        joined = bool(words) and not gap.strip(" #") and not words[-1].owns
        quoted = any(start < found.start() < end for start, end in quotes)
        tag = (found["tag"] or "") if found["marker"] else None
        words.append(
            Word(found[0], key_of(found[0]), found.start(), found.end(), opens, joined, bool(owns), quoted, tag)
        )
        position = (owns or found).end()
    return words


def _is_abbreviation(word: Word) -> bool:
    return word.key in ABBREVIATIONS or bool(re.fullmatch(r"(?:[A-Z]\. ?)*[A-Z]", word.text))
