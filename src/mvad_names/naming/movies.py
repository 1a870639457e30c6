"""One movie's tables, read once and joined, for every stage that names people."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from mvad_names.naming.identity.evidence import Evidence, gather
from mvad_names.naming.presence import in_pieces, presence
from mvad_names.tables.actions import ACTIONS
from mvad_names.tables.captions import CLIPS, MENTIONS, NAMED_PORTRAITS, SPLIT
from mvad_names.tables.faces import CLUSTERS, CUTS, EMBEDDINGS, PORTRAIT_EMBEDDINGS
from mvad_names.tables.naming import LABELS, PARTS
from mvad_names.tables.source import PORTRAITS, VIDEOS
from mvad_names.tables.tracks import TRAJECTORIES

MENTION = ["movie", "clip", "caption", "start"]
"""The columns that identify a mention."""
MOUTH_RANGE = 0.01, 0.2
"""A mouth that changes less shows noise, and one that changes more a passing hand or a turn of the head."""


@dataclass(frozen=True)
class Movie:
    name: str
    videos: pd.DataFrame
    clips: pd.DataFrame
    mentions: pd.DataFrame
    """As `read_mentions` gives them."""
    trajectories: pd.DataFrame
    """After `annotate`, one that review split has a row for each piece."""
    presence: pd.DataFrame
    evidence: Evidence
    """Told of all the mentions."""
    decided: Mapping[str, str] = field(default_factory=dict)
    """The labels that review gave to trajectories."""
    mouths: pd.Series = field(default_factory=lambda: pd.Series(dtype=float))
    """The log of how much each trajectory's mouth moves, where that was measured."""

    @property
    def training_mentions(self) -> pd.DataFrame:
        """All that evaluation may know of the captions' names."""
        return named_in(self.mentions, "train")


def named_in(mentions: pd.DataFrame, *splits: str) -> pd.DataFrame:
    return mentions[mentions["split"].isin(splits) & mentions["character"].notna()]


def read_mentions(root: Path) -> pd.DataFrame:
    """`MENTIONS` with their clip's `split`, and `in_turn`."""
    return in_turn(MENTIONS.read(root).merge(SPLIT.read(root), how="left"))


def in_turn(mentions: pd.DataFrame) -> pd.DataFrame:
    """In reading order, with `turn`: the place among the caption's mentions, from 0 to 1; 0.5 for a lone one."""
    mentions = mentions.sort_values(MENTION, ignore_index=True)
    captions = mentions.groupby(MENTION[:3])
    return mentions.assign(turn=(captions.cumcount() + 0.5) / captions["start"].transform("size"))


def read_portraits(root: Path) -> pd.DataFrame:
    """`PORTRAIT_EMBEDDINGS` with the characters spelt as the mentions are: the folder `Thom` may be `Thom Hale`."""
    folders = PORTRAITS.read(root).rename(columns={"character": "folder"})
    spelt = folders.merge(NAMED_PORTRAITS.read(root))[["movie", "folder", "character"]].drop_duplicates()
    return PORTRAIT_EMBEDDINGS.read(root).rename(columns={"character": "folder"}).merge(spelt)


def read_movies(root: Path, labelled: bool = False, only: str | None = None) -> Iterator[Movie]:
    """Each movie with a video or a caption, one at a time in memory. `labelled` is for the stages after `annotate`."""
    videos, clips = VIDEOS.read(root), CLIPS.read(root)
    labels, parts = (table.read(root) if labelled else table.empty() for table in (LABELS, PARTS))
    tables = videos, clips, read_mentions(root), read_portraits(root), labels[labels["origin"] == "review"]
    rows_of = [by_movie(table) for table in (*tables, parts)]
    cuts = CUTS.read(root).set_index("movie")["distance"]
    for name in [only] if only else sorted({*videos["movie"].unique(), *clips["movie"].unique()}):
        videos, clips, mentions, portraits, reviewed, parts = (rows(name) for rows in rows_of)
        trajectories = TRAJECTORIES.read(root, name)
        shown = in_pieces(trajectories, parts)
        present = presence(clips, shown, videos)
        faces = CLUSTERS.read(root, name), EMBEDDINGS.read(root, name)
        evidence = gather(trajectories, *faces, float(cuts.get(name, 0)), present, mentions, portraits)
        decided = dict(zip(reviewed["trajectory"], reviewed["label"], strict=True))
        movie = Movie(name, videos, clips, mentions, shown, present, evidence, decided)
        yield replace(movie, mouths=_mouths(root, name)) if labelled else movie


def _mouths(root: Path, movie: str) -> pd.Series:
    change = ACTIONS.read(root, movie, ["trajectory", "mouth"]).set_index("trajectory")["mouth"]
    least, most = MOUTH_RANGE
    return ((change + least) / (change + most)).map(math.log).astype(float).groupby(level=0).mean()


def by_movie(table: pd.DataFrame) -> Callable[[str], pd.DataFrame]:
    """A look-up of a movie's rows that costs their number, where a filter would cost the table's."""
    rows = table.groupby("movie").indices
    return lambda movie: table.iloc[rows.get(movie, [])].reset_index(drop=True)


def stack(parts: list[pd.DataFrame], empty: pd.DataFrame) -> pd.DataFrame:
    """The movies' rows as one table; `empty` if there are none."""
    filled = [part for part in parts if len(part)]
    return pd.concat(filled, ignore_index=True) if filled else empty
