"""Sentences to tokens and back."""

import re
from collections.abc import Sequence

TOKEN = re.compile(r"'s\b|\w+(?:(?:-|'(?!s\b))\w+)*|[^\w\s]")
SPACED_MARK = re.compile(r" (?=[.,;:!?]|'s\b)")


def tokenize(sentence: str) -> tuple[str, ...]:
    """Words, possessive endings and punctuation marks."""
    return tuple(TOKEN.findall(sentence.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")))


def as_caption(tokens: Sequence[str]) -> str:
    """The captioner's lower-case words as a movie's captions are written, with SOMEONE for each person."""
    text = SPACED_MARK.sub("", " ".join("SOMEONE" if token == "someone" else token for token in tokens))
    text = re.sub(r"(?:^|[.!?] )\w", lambda start: start[0].upper(), text)
    return f"{text}." if text[-1:].isalnum() else text
