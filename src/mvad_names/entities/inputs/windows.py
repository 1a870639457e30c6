"""Cutting the work on events into jobs of one video each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.cache import Result
from mvad_names.entities.events import Event
from mvad_names.parallel import Job

WINDOWS_A_JOB = 32  # so that the workers share a long film, and a stopped run loses little
ROUNDING_SECONDS = 1e-4  # stated times are rounded, and must not miss the frame that they mean by a hair

Map = Callable[[Callable[..., Result], list[Job]], Iterator[tuple[Job, Result]]]


def map_windows(
    function: Callable[..., Result],
    events: Iterable[Event],
    option: Callable[[Event], Any],
    videos: pd.DataFrame,
    folders: Mapping[str, Path],
    parallel_map: Map,
) -> Iterator[tuple[Event, pd.DataFrame]]:
    """Each event with its rows of `function(path, [(start, end, option(event)), ...])["rows"]`.

    Their column `window` indexes that list. An event whose video is not in `videos` is left out.
    """
    by_video = defaultdict(list)
    for event in events:
        by_video[event.movie, event.video].append(event)
    jobs, chunks = [], {}
    for video in videos.to_dict("records"):
        own = sorted(by_video[video["movie"], video["video"]], key=lambda event: (event.start or 0, event.id))
        for chunk in batched(own, WINDOWS_A_JOB, strict=False):
            work = [(event.start, event.end, option(event)) for event in chunk]
            footage = sum((end or video["duration"]) - (start or 0) for start, end, _ in work)
            path = folders[video["movie"]] / video["file"]
            jobs.append(Job(video["movie"], video["file"], [video["sha256"], work], (path, work), max(footage, 0)))
            chunks[id(jobs[-1])] = chunk
    for job, result in parallel_map(function, jobs):
        for _, rows in result["rows"].groupby("window"):
            yield chunks[id(job)][rows["window"].iloc[0]], rows


def frames_in(times: NDArray[np.float64], start: float | None, end: float | None) -> range:
    """The frames that begin in a window; the one on screen if none does. A window past the end has the last frame."""
    ends = np.array([start or 0, np.inf if end is None else end]) - ROUNDING_SECONDS
    first, stop = np.searchsorted(times, ends).tolist()
    return range(first, stop) if first < stop else range(max(first - 1, 0), max(first, 1))


def middles(count: int, parts: int) -> NDArray[np.int64]:
    """Of `count` places, the middle one of each of `parts` equal parts."""
    return ((np.arange(parts) + 0.5) * count / parts).astype(np.int64)


def evenly(count: int, most: int) -> NDArray[np.int64]:
    """All of `count` places, or `most` of them that are evenly spread."""
    return middles(count, min(count, most))
