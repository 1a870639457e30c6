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
_LEAD = re.compile(r"\b(?:(?:as|while|and|but|then), [^,]+, |\w+-\w+ |(?:an?|the|that) \w+ )$")
# Where the subject goes on after an object: "X greets Y and sits down", "X hands Y a cup", "X eyes Y with a smile".
_RESUMES = re.compile(
    r"^ (?:an?|the|across|by|for|from|into|over|through|with) "
    r"|,? (?:and )?then \w+s\b|(?:,| and| but) (?:\w+ly )?\w+s (?=\w)"
)
_RELATIVE = re.compile(r"\bwho(?:se)?\b")
_LOOSE_END = re.compile(r"(?:[ ,;.!?]|\b(?:and|as|but|that|then|when|where|while)$)+$")
_OWN = re.compile(rf"{_MARK}.*?\b(?:(he|she)\b|(his|her) \w)")
_OTHER = re.compile(r"\b(him|her)\b(?= ?(?:[,;.!?]|$)| (?:an?|and|as|by|from|in|on|the|to|with)\b)")
_PRONOUNS = {"he": "he", "his": "he", "him": "he", "she": "she", "her": "she"}
_NOUN_PHRASE = re.compile(rf"(?:\b(?:an?|the) )?(\w+-\w+ )?{_MARK}")  # "the X", "dark-haired X"
_SAME = re.compile(rf"\b(?:the|that) same {_MARK}")


def find_phrases(mentions: pd.DataFrame, captions: pd.DataFrame) -> pd.DataFrame:
    """Rows of `PHRASES` for `mentions`, which hold all those of their captions."""
    rows = mentions.merge(captions[[*CAPTION, "text"]], on=CAPTION, validate="m:1").sort_values(MENTION)
    listed = rows.assign(number=rows.groupby(CAPTION).ngroup())[["number", "text", "start", "end", "role"]]
    stretches, pronouns = [], []
    for (_, text), own in groupby(listed.to_numpy().tolist(), key=lambda row: row[:2]):
        *_, starts, ends, roles = zip(*own, strict=True)
        found = _stretches(text, starts, ends, roles)
        stretches += found
        pronouns += _pronouns(found)
    pronoun = rows["pronoun"].astype("str").fillna(pd.Series(pronouns, rows.index, "str"))
    phrases = list(map(_phrase, stretches, rows["verb"], pronoun, strict=True))
    same = [bool(_SAME.search(stretch)) for stretch in stretches]
    return rows[MENTION].assign(phrase=pd.array(phrases, "str"), pronoun=pronoun, same=pd.array(same, bool))


def _stretches(caption: str, starts: Sequence[int], ends: Sequence[int], roles: Sequence[str]) -> list[str]:
    """For each mention in turn: its part of its sentence, in small letters, with a mark in its place."""
    between = (caption[end:start] for end, start in zip((0, *ends), (*starts, None), strict=True))
    found: list[str] = []
    for sentence in _SENTENCE.split(_MARK.join(words.replace(_MARK, " ").lower() for words in between)):
        (before, *stretches), subject = sentence.split(_MARK), None
        if not stretches and len(starts) == len(found) == 1 and _PRONOUNS.keys() & re.findall(r"\w+", sentence):
            found[0] += f" {sentence}"
        for place, stretch in enumerate(stretches, 1):
            lead = _LEAD.search(stretch) if place < len(stretches) else None
            own = stretch[: lead.start()] if lead else stretch
            if roles[len(found)] == "subject":
                subject = len(found)
            elif subject is not None and (rest := _RESUMES.search(own)) and not _RELATIVE.search(own[: rest.end()]):
                found[subject] += f"someone{own[rest.start() :]}"
                own = own[: rest.start()]
            found.append(before + _MARK + own)
            before = lead[0] if lead else ""
    return found


def _pronouns(stretches: Sequence[str]) -> list[str | None]:
    """In "X stands. Y folds her arms and glares at him", Y is `she` and X is `he`."""
    owns, others = (
        map(_OWN.search, (_OTHER.sub("", one) for one in stretches)),
        map(_OTHER.search, [*stretches[1:], ""]),
    )
    found = (own or other for own, other in zip(owns, others, strict=True))
    return [_PRONOUNS[match[match.lastindex or 0]] if match else None for match in found]


def _phrase(stretch: str, verb: str | None, pronoun: str) -> str | None:
    """None where the words say nothing that a picture shows, as in "X speaks"."""
    words = _LOOSE_END.sub("", " ".join(_OTHER.sub("someone", stretch).split()))
    if len(re.findall(r"\w+", words)) <= (verb in SPEECH):
        return None
    noun = NOUNS.get(pronoun, PERSON).removeprefix("a ")
    return _NOUN_PHRASE.sub(rf"a \g<1>{noun}", words).lstrip(" ,;.")
