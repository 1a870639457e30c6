"""One movie's part of the report: its characters with their faces, and what is still unknown."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pandas as pd
from PIL import Image

from mvad_names.tables.naming import UNKNOWN, WRONG

MAX_CHARACTERS, MAX_STRANGERS, MAX_UNSEEN, MAX_FACES = 40, 8, 20, 6
SIDE, QUALITY = 80, 60  # pixels, and WebP's scale: about 1 kB a face
GUESS = ["trajectory", "guess", "guess_confidence", "toss_up"]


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


def make_gallery(
    movie: str,
    faces: pd.DataFrame,
    labels: pd.DataFrame,
    clusters: pd.DataFrame,
    characters: pd.DataFrame,
    budget: int,
) -> Gallery:
    """At most `budget` pictures. `faces` are `timed_trajectories`, and `labels` has the columns `GUESS`."""
    rows = faces.merge(labels[GUESS], how="left", on="trajectory", validate="1:1")
    # A piece of a trajectory is in no cluster, and is not shown: the crop may be of another piece.
    rows = rows.merge(clusters[["trajectory", "cluster", "distance"]], how="left", on="trajectory", validate="1:1")
    rows["cluster"] = rows["cluster"].fillna(rows["trajectory"])
    rows = rows.assign(seconds=rows["end"] - rows["start"], reviewed=rows["origin"] == "review")
    rows = rows.sort_values(["distance", "trajectory"])
    named, unknown = rows[~rows["label"].isin([UNKNOWN, WRONG])], rows[rows["label"] == UNKNOWN]
    mentions = characters.set_index("character")["mentions"]

    cast, strangers = _totals(named, "label"), _totals(unknown, "cluster")
    shown_strangers = strangers.head(min(MAX_STRANGERS, max(budget // 5, budget - len(cast))))
    shown_cast = cast.head(min(MAX_CHARACTERS, budget - len(shown_strangers)))
    each = min(MAX_FACES, budget // max(len(shown_cast) + len(shown_strangers), 1))

    def groups(totals: pd.DataFrame, members: pd.DataFrame, key: str) -> list[Group]:
        clean = members.dropna(subset="distance")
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

    seen = mentions.index.isin(cast.index)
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


def thumbnail(jpeg: bytes) -> bytes:
    with Image.open(BytesIO(jpeg)) as crop, BytesIO() as small:
        crop.thumbnail((SIDE, SIDE), reducing_gap=1)  # decodes the JPEG at that size, in half the time
        crop.save(small, "WEBP", quality=QUALITY, method=2)
        return small.getvalue()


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
