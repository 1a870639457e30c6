"""A movie project's clips as events: the captioned ones to learn from, and the rest to describe."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from mvad_names.captions.ids import cue_id
from mvad_names.entities.events import TRAINING, UNCAPTIONED, Event
from mvad_names.entities.sentences import tokenize

MIN_GAP = 0.6  # of a typical captioned clip's length; a shorter pause between captions is left alone
USUAL_SECONDS = 4.0  # a typical length where no clip has a caption: about that of an audio description
MAX_WHOLE = 3  # typical lengths; a longer video with no caption is cut into windows


def movie_events(clips: pd.DataFrame, captions: pd.DataFrame, videos: pd.DataFrame) -> list[Event]:
    """From `CLIPS`, `SOMEONE_CAPTIONS` and `VIDEOS`. An uncaptioned event's `segment` is its clip's id.

    Uncaptioned are whole videos, and the gaps between a film's cues in windows of a typical clip's length.
    """
    shown = clips.merge(videos[["movie", "video", "duration"]], on=["movie", "video"], validate="many_to_one")
    shown = shown.merge(captions, on=["movie", "clip"], validate="one_to_many")
    shown = shown.assign(first=shown["start"].fillna(0), last=shown["end"].fillna(shown["duration"]))
    typical = float((shown["last"] - shown["first"]).median())
    typical = typical if typical > 0 else USUAL_SECONDS
    events = []
    for row in shown.to_dict("records"):
        start, end = (None, None) if pd.isna(row["start"]) else (row["start"], row["end"])
        segment = f"{row['clip']}/{row['caption']}"
        events.append(Event(row["movie"], row["video"], segment, TRAINING, start, end, tokenize(row["someone"])))
    covered = {key: rows[["first", "last"]].to_numpy().tolist() for key, rows in shown.groupby(["movie", "video"])}
    for movie, video, duration in videos[["movie", "video", "duration"]].itertuples(index=False):
        if (movie, video) not in covered and duration <= MAX_WHOLE * typical:
            events.append(Event(movie, video, video, UNCAPTIONED))
            continue
        for first, last in _gaps(covered.get((movie, video), []), duration):
            if last - first >= MIN_GAP * typical:
                edges = np.linspace(first, last, max(round((last - first) / typical), 1) + 1).round(3).tolist()
                events += [Event(movie, video, cue_id(video, *span), UNCAPTIONED, *span) for span in pairwise(edges)]
    return events


def _gaps(spans: Iterable[list[float]], duration: float) -> Iterator[tuple[float, float]]:
    reached = 0.0
    for first, last in [*sorted(spans), [duration, duration]]:
        if (first := min(first, duration)) > reached:
            yield reached, first
        reached = max(reached, last)
