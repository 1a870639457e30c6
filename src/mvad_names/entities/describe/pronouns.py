"""Making a sentence's pronouns agree with its people. The captioner writes "his" or "her" before anyone is named."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from mvad_names.captions.people.english import ANYBODY
from mvad_names.captions.people.lexicon import english_models
from mvad_names.entities.sentences import STOPS


class Forms(NamedTuple):
    subject: str
    object: str
    possessive: str
    reflexive: str


FORMS = {"he": Forms("he", "him", "his", "himself"), "she": Forms("she", "her", "her", "herself")}


def pronouns_of(mentions: pd.DataFrame) -> dict[tuple[str, str], str]:
    """By movie and character: `he` or `she`, whichever the rows of `MENTIONS` use more."""
    counts = mentions[["movie", "character", "pronoun"]].value_counts(ascending=True)
    return {(movie, character): pronoun for movie, character, pronoun in counts.index}


def agreeing(text: str, subjects: Mapping[int, str | None]) -> Iterator[tuple[int, int, str]]:
    """The start, end and right form of each pronoun that stands for the last subject.

    `subjects` holds the start of each SOMEONE that is one, with `he` or `she`. Given None, their first pronoun decides.
    Once anybody else comes up, a pronoun may mean either of them, and stays.
    """
    forms, alone, acting = None, False, False
    parser, lexicon = english_models()
    for token in parser(text):
        personal = token.lower_ in ANYBODY or lexicon.is_person_noun(token.lower_)
        somebody = token.pos_ == "NOUN" and (token.dep_.startswith("nsubj") or personal)
        own = next((forms for forms in FORMS.values() if token.lower_ in forms), None)
        if token.idx in subjects:
            forms, alone, acting = FORMS.get(subjects[token.idx] or ""), True, True
        elif token.text in STOPS:
            acting = False
        elif token.text == "SOMEONE" or somebody:
            alone = False
        elif own and alone:
            case = "possessive" if token.tag_ == "PRP$" else Forms._fields[own.index(token.lower_)]
            if case == "object" and acting:  # "SOMEONE hugs her", unlike "SOMEONE waves. Beside her, ..."
                alone = False
                continue
            forms, acting = forms or own, acting or case == "subject"
            word = getattr(forms, case)
            yield token.idx, token.idx + len(token), word.capitalize() if token.is_title else word
