"""One movie's tables, joined, for every stage that names people."""

from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from mvad_names.identity.evidence import Answers, Evidence
from mvad_names.tables.naming import PHRASE_SCORES, PHRASES, VERB_SCORES

CAPTION = ["movie", "clip", "caption"]
MENTION = [*CAPTION, "start"]
"""The columns that identify a mention."""


@dataclass(frozen=True)
class Movie:
    name: str
    videos: pd.DataFrame
    clips: pd.DataFrame
    mentions: pd.DataFrame
    """Rows of `MENTIONS` with their clip's `split`."""
    trajectories: pd.DataFrame
    """After `annotate`, one that review cut has a row for each piece."""
    presence: pd.DataFrame
    evidence: Evidence
    """Told of all the mentions."""
    answers: Answers = field(default_factory=Answers)
    movement: pd.DataFrame = field(default_factory=pd.DataFrame)
    """By trajectory, the logs of how much its `mouth` moves and of its body's `motion`, where they were measured."""
    phrases: pd.DataFrame = field(default_factory=PHRASES.empty)
    phrase_scores: pd.DataFrame = field(default_factory=PHRASE_SCORES.empty)
    verb_scores: pd.DataFrame = field(default_factory=VERB_SCORES.empty)

    @property
    def training_mentions(self) -> pd.DataFrame:
        """All that evaluation may know of the captions' names."""
        return named_in(self.mentions, "train")

    def described(self, phrases: pd.DataFrame, scores: pd.DataFrame, pronouns: pd.DataFrame) -> Self:
        """The movie with its rows of `PHRASES`, `PHRASE_SCORES` and `PRONOUN_SCORES`."""
        evidence = self.evidence.described(scores, pronouns).told(self.mentions)
        return replace(self, phrases=phrases, phrase_scores=scores, evidence=evidence)

    def reviewed(self, mentions: pd.DataFrame, answers: Answers) -> Self:
        """The movie with these in place of its own."""
        return replace(self, mentions=mentions, evidence=self.evidence.told(mentions), answers=answers)


def named_in(mentions: pd.DataFrame, *splits: str) -> pd.DataFrame:
    return mentions[mentions["split"].isin(splits) & mentions["character"].notna()]
