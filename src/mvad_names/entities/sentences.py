"""Sentences to tokens and back."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

TOKEN = re.compile(r"'s\b|\w+(?:(?:-|'(?!s\b))\w+)*|[^\w\s]")
SPACE_AT_MARK = re.compile(r" (?=[.,;:!?)”]|'s\b)|(?<=[(“]) ")
QUOTATION = re.compile(r'" (.*?) "')
STOPS = (".", "!", "?")


def tokenize(sentence: str) -> tuple[str, ...]:
    """Words, possessive endings and punctuation marks."""
    return tuple(TOKEN.findall(sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")))


def wording(tokens: Iterable[str]) -> tuple[str, ...]:
    """The same for sentences that differ only in case and punctuation."""
    return tuple(token.lower() for token in tokens if any(map(str.isalnum, token)))


def whole_sentences(tokens: Sequence[str]) -> list[str]:
    """Less a last sentence that the limit on words cut short, unless it is the only one."""
    stops = [place for place, token in enumerate(tokens) if token in STOPS]
    if not stops or not any(map(str.isalnum, tokens[stops[-1] + 1 :])):
        return list(tokens)
    return list(tokens[: stops[-1] + 1])


def spellings(sentences: Iterable[Sequence[str]]) -> dict[str, str]:
    """By word in lower case, its commonest spelling inside a sentence, such as "TV" or "London"."""
    counts = Counter(word for tokens in sentences for before, word in pairwise(tokens) if before not in STOPS)
    return {word.lower(): word for word, _ in reversed(counts.most_common())} | {"someone": "SOMEONE"}


def as_caption(tokens: Sequence[str], spelt: Mapping[str, str]) -> str:
    """The captioner's lower-case words as a movie's captions are written. `spelt` comes from `spellings`."""
    text = " ".join(spelt.get(token, token) for token in tokens)
    text = SPACE_AT_MARK.sub("", QUOTATION.sub(r'"\1"', text))
    text = re.sub(r"(?:^|[.!?] )\w", lambda start: start[0].upper(), text)
    return f"{text}." if text[-1:].isalnum() else text
