"""Captions to show in the report."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mvad_names.report.wording import Piece, cut_at_names, with_guesses
from mvad_names.tables.captions import CAPTIONS, MENTIONS
from mvad_names.tables.naming import LINKS
from mvad_names.tables.release import MENTION

CAPTION_KEY = ["movie", "clip", "caption"]
SAMPLES = 10


class Sample(NamedTuple):
    movie: str
    clip: str
    pieces: list[Piece]


def read_samples(root: Path, names: pd.DataFrame) -> list[Sample]:
    """Captions with a SOMEONE that was guessed, then ones whose own names were found in view; the movies take turns."""
    links = LINKS.read(root, columns=["movie", *MENTION, "trajectory"]).drop_duplicates(["movie", *MENTION])
    chosen = pd.concat([_in_turn(names.dropna(subset="character")), _in_turn(links)]).drop_duplicates().head(SAMPLES)
    captions, mentions = chosen.merge(CAPTIONS.read(root)), chosen.merge(MENTIONS.read(root))
    samples = []
    for movie, clip, caption, text in captions[[*CAPTION_KEY, "text"]].to_numpy():
        own = mentions[(mentions[CAPTION_KEY] == (movie, clip, caption)).all(axis=1)]
        own = with_guesses(own, names[names["movie"] == movie])
        linked = own[["movie", *MENTION]].merge(links, how="left")["trajectory"]
        samples.append(Sample(movie, clip, cut_at_names(text, own.assign(trajectory=own["trajectory"].fillna(linked)))))
    return samples


def _in_turn(rows: pd.DataFrame) -> pd.DataFrame:
    captions = rows[CAPTION_KEY].drop_duplicates()
    return captions.iloc[captions.groupby("movie").cumcount().argsort(kind="stable")]
