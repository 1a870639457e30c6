"""The words of a caption that describe each of its mentions, as a text for the image and text model.

No name enters a phrase, so a hidden one cannot be read from it.
"""

import re
from collections.abc import Sequence
from itertools import groupby

import pandas as pd

from mvad_names.naming.movies import CAPTION, MENTION

PERSON = "a person"
NOUNS = {"he": "a man", "she": "a woman"}
SPEECH = frozenset(
    "answer ask call chat explain murmur mutter reply say scream shout sing speak talk tell whisper yell".split()  # noqa: SIM905
)
"""Verbs of people whose mouths move, and to whom the camera mostly cuts."""

_MARK = "\x00"
_SENTENCE = re.compile(r"(?<=[.!?;])\s+")
# What stands before a sentence's later mention and yet describes it: "as, in red, X", "dark-haired X", "a tired X".
_LEAD = re.compile(r"\b(?:(?:as|while|and|but|then), [^,]+, |\w+-\w+ |(?:an?|the|that) \w+ )$", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:she|he|his|her)\b", re.IGNORECASE)
_SAME = re.compile(rf"\b(?:the|that) same {_MARK}", re.IGNORECASE)


def find_phrases(mentions: pd.DataFrame, captions: pd.DataFrame) -> pd.DataFrame:
    """Rows of `PHRASES` for `mentions`, which hold all those of their captions."""
    rows = mentions.merge(captions[[*CAPTION, "text"]], on=CAPTION, validate="m:1").sort_values(MENTION)
    spans = zip(rows.groupby(CAPTION).ngroup(), rows["text"], rows["start"], rows["end"], strict=True)
    stretches = [
        stretch
        for (_, text), own in groupby(spans, key=lambda span: span[:2])
        for stretch in _stretches(text, [span[2:] for span in own])
    ]
    phrases = map(_phrase, stretches, rows["verb"], rows["pronoun"], strict=True)
    return rows[MENTION].assign(
        phrase=pd.array(list(phrases), "str"), same=[bool(_SAME.search(stretch)) for stretch in stretches]
    )


def _stretches(caption: str, spans: Sequence[tuple[int, int]]) -> list[str]:
    """For each of the sorted `spans`: its part of its sentence, up to the next one, with a mark in its place."""
    starts, ends = zip(*spans, strict=True)
    between = (caption[end:start] for end, start in zip((0, *ends), (*starts, None), strict=True))
    found: list[str] = []
    for sentence in _SENTENCE.split(_MARK.join(words.replace(_MARK, " ") for words in between)):
        before, *stretches = sentence.split(_MARK)
        if not stretches and len(spans) == len(found) == 1 and _PRONOUN.search(sentence):
            found[0] += f" {sentence}"
        for place, stretch in enumerate(stretches, 1):
            lead = _LEAD.search(stretch) if place < len(stretches) else None
            found.append(before + _MARK + (stretch[: lead.start()] if lead else stretch))
            before = lead[0] if lead else ""
    return found


def _phrase(stretch: str, verb: str | None, pronoun: str) -> str | None:
    """None where the words say nothing that a picture shows, as in "X speaks"."""
    if len(re.findall(r"\w+", stretch)) <= (verb in SPEECH):
        return None
    return " ".join(stretch.replace(_MARK, NOUNS.get(pronoun, PERSON)).lower().split()).strip(" ,;.")
