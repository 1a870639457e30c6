"""One movie's tables, read once and joined, for every stage that names people."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mvad_names.naming.evidence import Evidence, gather
from mvad_names.naming.presence import presence
from mvad_names.tables.captions import CLIPS, MENTIONS, SPLIT
from mvad_names.tables.faces import CLUSTERS, CUTS, EMBEDDINGS, PORTRAIT_EMBEDDINGS
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import TRAJECTORIES

MENTION = ["movie", "clip", "caption", "start"]
"""The columns that identify a mention."""


@dataclass(frozen=True)
class Movie:
    name: str
    videos: pd.DataFrame
    clips: pd.DataFrame
    mentions: pd.DataFrame
    """In reading order within a clip, with the clip's `split`."""
    trajectories: pd.DataFrame
    presence: pd.DataFrame
    evidence: Evidence
    """Told of all the mentions."""

    @property
    def training_mentions(self) -> pd.DataFrame:
        """The named mentions of the training clips: all that evaluation may know of the captions' names."""
        return self.mentions[(self.mentions["split"] == "train") & self.mentions["character"].notna()]


def read_movies(root: Path) -> Iterator[Movie]:
    """Each movie that has a video or a caption, in order of name, and one at a time in memory."""
    mentions = MENTIONS.read(root).merge(SPLIT.read(root), how="left").sort_values(MENTION)
    tables = [VIDEOS.read(root), CLIPS.read(root), mentions, PORTRAIT_EMBEDDINGS.read(root)]
    rows = [table.groupby("movie").indices for table in tables]
    cuts = CUTS.read(root).set_index("movie")["distance"]
    for name in sorted(map(str, {*rows[0], *rows[1]})):
        videos, clips, mentions, portraits = (
            table.iloc[own.get(name, [])].reset_index(drop=True) for table, own in zip(tables, rows, strict=True)
        )
        trajectories = TRAJECTORIES.read(root, name)
        present = presence(clips, trajectories, videos)
        faces = CLUSTERS.read(root, name), EMBEDDINGS.read(root, name)
        evidence = gather(trajectories, *faces, float(cuts.get(name, 0)), present, mentions, portraits)
        yield Movie(name, videos, clips, mentions, trajectories, present, evidence)
