"""A movie project's clips as events: the captioned ones to learn from, and the rest to describe."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import batched, pairwise
from typing import Any

import numpy as np
import pandas as pd

from mvad_names.captions.ids import cue_id
from mvad_names.entities.events import TRAINING, UNCAPTIONED, Event
from mvad_names.entities.sentences import tokenize
from mvad_names.intervals import Intervals, chains

KEY = ["movie", "video"]
MIN_GAP = 0.6  # of a typical captioned clip's length; a shorter pause between captions is left alone
USUAL_SECONDS = 4.0  # a typical length where no clip has a caption: about that of an audio description
MAX_WHOLE = 3  # typical lengths; a longer video with no caption is cut into windows


def movie_events(clips: pd.DataFrame, captions: pd.DataFrame, videos: pd.DataFrame) -> list[Event]:
    """From `CLIPS`, `SOMEONE_CAPTIONS` and `VIDEOS`. An uncaptioned event's `segment` is its clip's id.

    Uncaptioned are whole videos, and the gaps between a film's cues in windows of a typical clip's length. A line of
    dialogue describes nothing, so it counts as no caption.
    """
    shown = clips[~clips["dialogue"]].merge(videos[[*KEY, "duration"]], on=KEY, validate="many_to_one")
    shown = shown.merge(captions, on=["movie", "clip"], validate="one_to_many")
    shown = shown.assign(first=shown["start"].fillna(0), last=shown["end"].fillna(shown["duration"]))
    typical = float((shown["last"] - shown["first"]).median())
    typical = typical if typical > 0 else USUAL_SECONDS
    events = []
    for row in shown.to_dict("records"):
        start, end = (None, None) if pd.isna(row["start"]) else (row["start"], row["end"])
        segment = f"{row['clip']}/{row['caption']}"
        events.append(Event(row["movie"], row["video"], segment, TRAINING, start, end, tokenize(row["someone"])))
    captioned = set(zip(shown["movie"], shown["video"], strict=True))
    for movie, video, first, last in _gaps(shown, videos):
        if (movie, video) not in captioned and last <= MAX_WHOLE * typical:
            events.append(Event(movie, video, video, UNCAPTIONED))
        elif last - first >= MIN_GAP * typical:
            edges = np.linspace(first, last, max(round((last - first) / typical), 1) + 1).round(3).tolist()
            events += [Event(movie, video, cue_id(video, *span), UNCAPTIONED, *span) for span in pairwise(edges)]
    return events


def _gaps(shown: pd.DataFrame, videos: pd.DataFrame) -> Iterator[tuple[str, str, float, float]]:
    """The movie, video, start and end of what no clip covers, before, between and after each video's clips."""
    runs = chains(Intervals(shown.groupby(KEY).ngroup(), shown["first"], shown["last"]))
    joined = shown.assign(run=runs).groupby([*KEY, "run"]).agg(first=("first", "min"), last=("last", "max"))
    covered: dict[Any, list[Any]] = defaultdict(list)
    for (movie, video, _), first, last in joined.itertuples():
        covered[movie, video] += [first, last]
    for movie, video, duration in videos[[*KEY, "duration"]].itertuples(index=False):
        for first, last in batched([0.0, *covered[movie, video], duration], 2, strict=True):
            yield movie, video, first, min(last, duration)
