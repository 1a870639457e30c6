"""The pipeline's tables, turned into a release's, one movie at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names.naming.presence import in_clips
from mvad_names.release import parts
from mvad_names.release.reader import box_rows, named_tracks
from mvad_names.release.statistics import count_characters
from mvad_names.tables.captions import CHARACTERS, CLIPS, MENTIONS, SOMEONE_CAPTIONS, SPLIT
from mvad_names.tables.naming import LABELS, LINKS, NAMES, PARTS, UNKNOWN, WRONG
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.table import Table
from mvad_names.tables.tracks import BOXES, FRAMES, TRACKS, TRAJECTORIES

MENTION = ["clip", "caption", "start"]
WHOLE = (VIDEOS, CLIPS, SOMEONE_CAPTIONS, CHARACTERS, MENTIONS, SPLIT, LABELS, PARTS, LINKS, NAMES)


def gather(root: Path) -> Iterator[tuple[str, dict[str, pd.DataFrame]]]:
    """Each movie that has a video or a clip, in order of name, with its rows of each table of a release."""
    # A table that is one file is read once: filtering it for each movie would take quadratic time.
    whole = {table.name: table.read(root) for table in WHOLE if not table.sharded}
    rows = {name: table.groupby("movie").indices for name, table in whole.items()}
    for movie in sorted(map(str, {*rows[VIDEOS.name], *rows[CLIPS.name]})):

        def read(table: Table, movie: str = movie) -> pd.DataFrame:
            if table.sharded:
                return table.read(root, movie)
            return whole[table.name].iloc[rows[table.name].get(movie, [])].reset_index(drop=True)

        yield movie, _movie(read)


def _movie(read: Callable[[Table], pd.DataFrame]) -> dict[str, pd.DataFrame]:
    videos, clips = read(VIDEOS), read(CLIPS)
    videos["frames"] = read(FRAMES).video.value_counts().reindex(videos.video, fill_value=0).array

    trajectories, tracks, boxes = read(TRAJECTORIES).merge(read(LABELS)), read(TRACKS), read(BOXES)
    if len(pieces := read(PARTS)):
        pieces = parts.number_parts(pieces)
        trajectories = parts.split_trajectories(trajectories, pieces)
        tracks, boxes = parts.split_tracks(tracks, pieces), parts.split_boxes(boxes, pieces)
    boxes = boxes.sort_values(["trajectory", "frame"], ignore_index=True)

    guesses = read(NAMES).rename(columns={"character": "guess", "confidence": "guess_confidence"})
    mentions = read(MENTIONS).merge(guesses[[*MENTION, "guess", "guess_confidence"]], how="left")
    links = read(LINKS)[[*MENTION, "track"]].merge(mentions[[*MENTION, "character"]])
    links = links.merge(named_tracks(tracks, trajectories), on=["track", "character"])
    appearances = _appearances(clips, videos, tracks, boxes)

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


def _appearances(clips: pd.DataFrame, videos: pd.DataFrame, tracks: pd.DataFrame, boxes: pd.DataFrame) -> pd.DataFrame:
    start, last = boxes.time.to_numpy()[box_rows(tracks, boxes)[:, [0, -1]]].T
    fps = videos.set_index("video").fps.reindex(tracks.video).to_numpy()
    clip, track = in_clips(clips, tracks.video, start, last + 1 / np.fmax(fps, 1))
    return tracks.iloc[track].assign(clip=clips["clip"].array.take(clip))
