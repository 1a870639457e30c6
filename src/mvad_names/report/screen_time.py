"""One movie's timeline, with each character's screen time and who appears with whom."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.captions.ids import natural
from mvad_names.intervals import Intervals, chains, overlapping
from mvad_names.release.timeline import CLOCK_SECONDS, timeline

MAX_LANES, MAX_PAIRS = 12, 8
COLUMNS = 360  # of the drawing; this bounds its size for a film of any length


class Lane(NamedTuple):
    character: str
    seconds: float
    stretches: list[tuple[int, int]]
    """The first column and the width of each."""


class ScreenTime(NamedTuple):
    """The movie's `videos` lie end to end, and last `seconds` together. The lists are cut short."""

    videos: int
    seconds: float
    lanes: list[Lane]
    pairs: list[tuple[str, str, float]]


def screen_time(faces: pd.DataFrame, videos: pd.DataFrame, clips: pd.DataFrame) -> ScreenTime:
    """`faces` are `timed_trajectories`."""
    videos, rows = videos.set_index("video"), timeline(faces)
    # A container may state a duration that is too short, or none.
    lengths = np.fmax(videos["duration"], rows.groupby("video")["end"].max().reindex(videos.index)).fillna(0)
    story = videos.assign(position=clips.groupby("video")["position"].min(), name=videos.index.map(natural))
    # Only captioned videos have a place in the story. If all have, it may differ from the order of their names.
    lengths = lengths[story.sort_values("position" if story["position"].notna().all() else "name").index]
    total, offset = float(lengths.sum()), (lengths.cumsum() - lengths).reindex(rows["video"]).to_numpy()

    scale = COLUMNS / (total or 1)
    rows = rows.assign(
        seconds=rows["end"] - rows["start"],
        first=np.floor((offset + rows["start"]) * scale),
        stop=np.ceil((offset + rows["end"]) * scale),
    )
    seconds = rows.groupby("character")["seconds"].sum().nlargest(MAX_LANES)
    drawn = _stretches(rows)
    lanes = [Lane(str(name), time, drawn[str(name)]) for name, time in seconds.items()]
    return ScreenTime(len(videos), total, lanes, _together(timeline(faces, gap=0)))


def _stretches(rows: pd.DataFrame) -> dict[str, list[tuple[int, int]]]:
    """Each character's, joined where their columns touch."""
    joined = rows.groupby(chains(Intervals(rows["character"], rows["first"], rows["stop"]), gap=1))
    found = defaultdict(list)
    for character, first, stop in joined.agg({"character": "first", "first": "min", "stop": "max"}).to_numpy():
        found[character].append((int(first), int(stop - first)))
    return found


def _together(rows: pd.DataFrame) -> list[tuple[str, str, float]]:
    """With no gap closed: a brief shot of one between two shots of another does not bring them together."""
    spans = Intervals(rows["video"], rows["start"], rows["end"])
    one, other = (rows.iloc[side].reset_index(drop=True) for side in overlapping(spans, spans))
    shared = np.minimum(one["end"], other["end"]) - np.maximum(one["start"], other["start"])
    pairs = pd.DataFrame({"one": one["character"], "other": other["character"], "seconds": shared})
    # At a cut, rounded times make one face overlap the next by a moment.
    pairs = pairs[(pairs["one"] < pairs["other"]) & (pairs["seconds"] > CLOCK_SECONDS)]
    totals = pairs.groupby(["one", "other"], as_index=False)[["seconds"]].sum().nlargest(MAX_PAIRS, "seconds")
    return list(totals.itertuples(index=False, name=None))
