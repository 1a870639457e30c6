"""A caption as it reads once its SOMEONEs are filled in, cut at the names so that they can be marked."""

from typing import NamedTuple

import pandas as pd

from mvad_names.tables.release import MENTION


class Piece(NamedTuple):
    """A stretch of a caption. A guess has a `confidence`; its `text` stays SOMEONE if that is too low."""

    text: str
    character: str | None = None
    confidence: float | None = None
    trajectory: str | None = None


def with_guesses(mentions: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    """One movie's `mentions`, with each bare SOMEONE's `character`, `confidence`, `trajectory` and `written`."""
    guesses = names[[*MENTION, "character", "confidence", "trajectory", "written"]].dropna(subset="character")
    rows = mentions.merge(guesses.rename(columns={"character": "guess"}), on=MENTION, how="left")
    return rows.assign(character=rows["character"].fillna(rows["guess"]), written=rows["written"].eq(True))


def cut_at_names(text: str, mentions: pd.DataFrame) -> list[Piece]:
    """`mentions` are the caption's own rows of `with_guesses`."""
    pieces, position = [], 0
    rows = mentions.sort_values("start").astype(object)
    for row in rows.where(rows.notna(), None).to_dict("records"):
        words = text[row["start"] : row["end"]]
        # A tag or a reviewer may say who a SOMEONE is: that is no guess.
        stated = row["confidence"] is None and words.startswith(("SOMEONE", "["))
        shown = row["character"] if row["written"] or stated else words
        pieces.append(Piece(text[position : row["start"]]))
        pieces.append(Piece(shown or words, row["character"], row["confidence"], row["trajectory"]))
        position = row["end"]
    return [piece for piece in [*pieces, Piece(text[position:])] if piece.text]
