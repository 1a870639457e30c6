"""Captions as they read once their SOMEONEs are filled in, cut at the names so that those can be marked."""

from typing import NamedTuple

import pandas as pd

from mvad_names.decisions.mentions import is_blank
from mvad_names.tables.release import MENTION

CAPTION_KEY = ["movie", "clip", "caption"]
MENTION_KEY = ["movie", *MENTION]
SAMPLES = 10


class Phrase(NamedTuple):
    """A stretch of a caption. A guess has a `confidence`; its `text` stays SOMEONE if that is too low."""

    text: str
    character: str | None = None
    confidence: float | None = None
    trajectory: str | None = None

    @property
    def named(self) -> str | None:
        """The character, but for a guess that was not written."""
        return self.character if self.confidence is None or self.text == self.character else None


class Sample(NamedTuple):
    movie: str
    clip: str
    phrases: list[Phrase]


def with_guesses(mentions: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """`mentions`, with each bare SOMEONE's `character`, `confidence`, `trajectory` and `written` from `names`."""
    guesses = names[[*MENTION_KEY, "confidence", "trajectory", "written"]].assign(guess=names["character"])
    rows = mentions[[*MENTION_KEY, "end", "character"]]
    rows = rows.merge(guesses.dropna(subset="guess"), how="left", on=MENTION_KEY, validate="1:1")
    return rows.assign(character=rows["character"].fillna(rows["guess"]), written=rows["written"].eq(True))


def cut_at_names(text: str, mentions: pd.DataFrame) -> list[Phrase]:
    """`mentions` are the caption's own rows of `with_guesses`."""
    phrases, position = [], 0
    rows = mentions.sort_values("start").astype(object)
    for row in rows.where(rows.notna(), None).to_dict("records"):
        words = row.get("words") or text[row["start"] : row["end"]]
        # A tag or a reviewer may say who a SOMEONE is: that is no guess.
        stated = row["confidence"] is None and is_blank(words)
        shown = row["character"] if row["written"] or stated else words
        phrases.append(Phrase(text[position : row["start"]]))
        phrases.append(Phrase(shown or words, row["character"], row["confidence"], row["trajectory"]))
        position = row["end"]
    return [phrase for phrase in [*phrases, Phrase(text[position:])] if phrase.text]


def with_rewrites(mentions: pd.DataFrame, rewrites: pd.DataFrame) -> pd.DataFrame:
    """`mentions`, with the `words` that review put in the place of some, as of a character who was renamed."""
    words = rewrites[MENTION_KEY].assign(words=rewrites["character"])
    return mentions.merge(words, how="left", on=MENTION_KEY, validate="1:1")


def choose_samples(names: pd.DataFrame, links: pd.DataFrame, shown: pd.DataFrame) -> pd.DataFrame:
    """Captions with a SOMEONE filled in, then ones whose own names were found in view, but for those `shown`."""
    rows = pd.concat([shown[CAPTION_KEY].assign(new=False), _in_turn(names[names["written"]]), _in_turn(links)])
    return rows.drop_duplicates(CAPTION_KEY).query("new")


def quote(chosen: pd.DataFrame, captions: pd.DataFrame, mentions: pd.DataFrame, links: pd.DataFrame) -> list[Sample]:
    """The first few captions that `chosen` has rows of. `mentions` come from `with_guesses`."""
    chosen = chosen[CAPTION_KEY].drop_duplicates().head(SAMPLES)
    links = links[MENTION_KEY].assign(linked=links["trajectory"]).drop_duplicates(MENTION_KEY)
    mentions = chosen.merge(mentions, on=CAPTION_KEY, validate="1:m")
    mentions = mentions.merge(links, how="left", on=MENTION_KEY, validate="1:1")
    own = mentions.assign(trajectory=mentions["trajectory"].fillna(mentions["linked"])).groupby(CAPTION_KEY)
    texts = chosen.merge(captions, on=CAPTION_KEY, validate="1:1")[[*CAPTION_KEY, "text"]].to_numpy()
    return [Sample(movie, clip, cut_at_names(text, own.get_group((movie, clip, n)))) for movie, clip, n, text in texts]


def _in_turn(rows: pd.DataFrame) -> pd.DataFrame:
    """The movies take turns."""
    captions = rows[CAPTION_KEY].drop_duplicates().assign(new=True)
    return captions.iloc[captions.groupby("movie").cumcount().argsort(kind="stable")]
