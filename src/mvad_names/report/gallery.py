"""One movie's part of the report: its characters with their faces, and what is still unknown."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names.tables.faces import CLUSTERS
from mvad_names.tables.naming import LABELS, PARTS, UNKNOWN, WRONG
from mvad_names.tables.tracks import TRAJECTORIES

MAX_CHARACTERS, MAX_STRANGERS, MAX_UNSEEN, MAX_FACES = 40, 8, 20, 6


@dataclass(frozen=True)
class Group:
    """A character, or a cluster with no name. `faces` are trajectories, from the most typical to the least.

    `guess` is the likeliest character of its most typical face; of use where that was too unlikely to be the label.
    It is a `toss_up` if another character is about as likely.
    """

    name: str
    trajectories: int
    seconds: float
    mentions: int
    confidence: float
    reviewed: int
    guess: str | None
    guess_confidence: float
    toss_up: bool
    faces: list[str]


@dataclass(frozen=True)
class Gallery:
    """The lists are cut short; the counts are not. `unseen` are mentioned, but no face bears their name."""

    movie: str
    mentions: int
    characters: list[Group]
    character_count: int
    strangers: list[Group]
    stranger_count: int
    unseen: list[str]
    unseen_count: int

    @property
    def faces(self) -> list[str]:
        return [face for group in self.characters + self.strangers for face in group.faces]


def read_gallery(root: Path, movie: str, characters: pd.DataFrame, labels: pd.DataFrame, budget: int) -> Gallery:
    """At most `budget` faces. `characters` is the movie's table of the release, and `labels` its rows of `LABELS`."""
    rows = TRAJECTORIES.read(root, movie, ["trajectory", "start", "end"])
    rows = rows.merge(labels[[*LABELS.columns]], on="trajectory").merge(CLUSTERS.read(root, movie), on="trajectory")
    # A trajectory that review split shows two people, and its crop may be of either.
    parts = PARTS.read(root, movie)
    mixed = rows["trajectory"].isin(parts["trajectory"])
    rows = rows.assign(seconds=rows["end"] - rows["start"], reviewed=rows["origin"] == "review", mixed=mixed)
    rows = rows.sort_values(["distance", "trajectory"])
    named, unknown = rows[~rows["label"].isin([UNKNOWN, WRONG])], rows[rows["label"] == UNKNOWN]
    mentions = characters.set_index("character")["mentions"]

    cast, strangers = _totals(named, "label"), _totals(unknown, "cluster")
    shown_strangers = strangers.head(min(MAX_STRANGERS, max(budget // 5, budget - len(cast))))
    shown_cast = cast.head(min(MAX_CHARACTERS, budget - len(shown_strangers)))
    each = min(MAX_FACES, budget // max(len(shown_cast) + len(shown_strangers), 1))

    def groups(totals: pd.DataFrame, members: pd.DataFrame, key: str) -> list[Group]:
        clean = members[~members["mixed"]]
        places, ids = clean.groupby(key).indices, clean["trajectory"].to_numpy()
        return [
            Group(
                str(name),
                mentions=int(mentions.get(name, 0)),
                faces=_spread(ids[places.get(name, [])].tolist(), each),
                **{str(column): value for column, value in numbers.items()},
            )
            for name, numbers in totals.to_dict("index").items()
        ]

    seen = mentions.index.isin([*cast.index, *parts["label"]])
    unseen = mentions[(mentions > 0) & ~seen].sort_values(ascending=False, kind="stable")
    return Gallery(
        movie,
        mentions=int(mentions.sum()),
        characters=groups(shown_cast, named, "label"),
        character_count=len(cast),
        strangers=groups(shown_strangers, unknown, "cluster"),
        stranger_count=len(strangers),
        unseen=unseen.index[:MAX_UNSEEN].tolist(),
        unseen_count=len(unseen),
    )


def _totals(rows: pd.DataFrame, key: str) -> pd.DataFrame:
    totals = rows.groupby(key).agg(
        trajectories=("trajectory", "size"),
        seconds=("seconds", "sum"),
        confidence=("confidence", "mean"),
        reviewed=("reviewed", "sum"),
        guess=("guess", "first"),
        guess_confidence=("guess_confidence", "first"),
        toss_up=("toss_up", "first"),
    )
    return totals.sort_values("seconds", ascending=False, kind="stable")


def _spread(ranked: list[str], count: int) -> list[str]:
    """The first, the last and evenly between, so that a stranger among a character's faces shows."""
    return [ranked[round(place)] for place in np.linspace(0, len(ranked) - 1, min(count, len(ranked)))]
