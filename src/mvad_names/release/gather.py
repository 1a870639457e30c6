"""The pipeline's tables, turned into a release's, one movie at a time."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from mvad_names.naming.movies import by_movie
from mvad_names.release import parts
from mvad_names.release.reader import named_tracks
from mvad_names.release.statistics import count_characters
from mvad_names.tables.captions import CHARACTERS, CLIPS, MENTIONS, SOMEONE_CAPTIONS, SPLIT
from mvad_names.tables.naming import CLIP_TRACKS, LABELS, LINKS, NAMES, PARTS, UNKNOWN, WRONG
from mvad_names.tables.release import MENTION
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.table import Table
from mvad_names.tables.tracks import BOXES, FRAMES, TRACKS, TRAJECTORIES

WHOLE = (VIDEOS, CLIPS, SOMEONE_CAPTIONS, CHARACTERS, MENTIONS, SPLIT, LABELS, PARTS, CLIP_TRACKS, LINKS, NAMES)


def gather(root: Path) -> Iterator[tuple[str, dict[str, pd.DataFrame]]]:
    """Each movie that has a video or a clip, in order of name, with its rows of each table of a release."""
    readers = {table.name: by_movie(table.read(root)) for table in WHOLE}
    readers |= {table.name: partial(table.read, root) for table in (FRAMES, TRAJECTORIES, TRACKS, BOXES)}
    for movie in sorted({name for table in (VIDEOS, CLIPS) for name in table.read(root, columns=["movie"]).movie}):
        yield movie, _movie(movie, readers)


def _movie(movie: str, readers: Mapping[str, Callable[[str], pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    def read(table: Table) -> pd.DataFrame:
        return readers[table.name](movie)

    videos, clips = read(VIDEOS), read(CLIPS)
    videos["frames"] = read(FRAMES).video.value_counts().reindex(videos.video, fill_value=0).array

    trajectories, tracks, boxes = read(TRAJECTORIES).merge(read(LABELS)), read(TRACKS), read(BOXES)
    if len(pieces := read(PARTS)):
        pieces = parts.number_parts(pieces)
        trajectories = parts.split_trajectories(trajectories, pieces)
        tracks, boxes = parts.split_tracks(tracks, pieces), parts.split_boxes(boxes, pieces)

    guesses = read(NAMES).rename(columns={"character": "guess", "confidence": "guess_confidence"})
    mentions = read(MENTIONS).merge(guesses[[*MENTION, "guess", "guess_confidence"]], how="left")
    links = read(LINKS)[[*MENTION, "track"]].merge(mentions[[*MENTION, "character"]])
    links = links.merge(named_tracks(tracks, trajectories), on=["track", "character"])
    appearances = read(CLIP_TRACKS)[["clip", "track"]].merge(tracks)

    names = pd.concat([read(CHARACTERS).character, mentions.character, trajectories.label, trajectories.train_label])
    names = names[names.notna() & ~names.isin([UNKNOWN, WRONG])].drop_duplicates()
    return {
        "videos": videos,
        "clips": clips,
        "captions": read(SOMEONE_CAPTIONS),
        "characters": count_characters(names, mentions, trajectories, tracks, appearances),
        "trajectories": trajectories,
        "tracks": tracks,
        "boxes": boxes,
        "appearances": appearances,
        "mentions": mentions,
        "links": links,
        "splits": read(SPLIT),
    }
