"""The one join of intervals in time, in seconds or in frames."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.intp]


class Intervals(NamedTuple):
    """Each runs from its start up to, but without, its end. A null start or end leaves that side open.

    Only those of one group, such as a video, can meet. A null group meets nothing, and neither does an empty interval.
    """

    group: ArrayLike
    start: ArrayLike
    end: ArrayLike


def overlapping(one: Intervals, other: Intervals) -> tuple[Rows, Rows]:
    """The row numbers of each pair that overlaps, sorted by those of `one` and then by those of `other`."""
    start, end = _on_one_clock(*(np.concatenate(side) for side in zip(_arrays(one), _arrays(other), strict=True)))
    order = np.argsort(start, kind="stable")
    order, count = order[start[order] < end[order]], np.size(one.start)
    ones, others = order[order < count], order[order >= count]
    # Of two that overlap, one starts inside the other, so two searches find all pairs.
    early, late = _ranges(start[others].searchsorted(start[ones]), start[others].searchsorted(end[ones]))
    outer, inner = _ranges(start[ones].searchsorted(start[others], "right"), start[ones].searchsorted(end[others]))
    rows, other_rows = ones[np.r_[early, inner]], others[np.r_[late, outer]] - count
    sorting = np.lexsort((other_rows, rows))
    return rows[sorting], other_rows[sorting]


def chains(intervals: Intervals, gap: float = 0) -> Rows:
    """A number for each row, shared by those that overlap or lie less than `gap` apart, directly or through others.

    Within a group, the numbers rise with time.
    """
    group, start, end = _arrays(intervals)
    start, end = _on_one_clock(group, start, end + gap)
    order = np.lexsort((end, start))
    reach = np.maximum.accumulate(np.r_[start.min(initial=0), end[order]])[:-1]
    numbers = np.empty(len(order), np.intp)
    numbers[order] = np.cumsum(start[order] >= reach) - 1
    return numbers


def _arrays(intervals: Intervals) -> tuple[NDArray[np.object_], NDArray[np.float64], NDArray[np.float64]]:
    start, end = np.asarray(intervals.start, float), np.asarray(intervals.end, float)
    opens, closes = np.where(np.isnan(start), -np.inf, start), np.where(np.isnan(end), np.inf, end)
    return np.asarray(intervals.group, object), opens, closes


def _on_one_clock(group: NDArray[np.object_], start: NDArray[np.float64], end: NDArray[np.float64]) -> Rows:
    """Starts and ends as ranks, (2, n), with the groups laid end to end. Offsets in seconds would round."""
    times, ranks = np.unique(np.r_[start, end], return_inverse=True)
    codes = pd.factorize(group)[0]
    codes = np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)
    return codes * len(times) + ranks.reshape(2, len(codes))


def _ranges(starts: Rows, stops: Rows) -> tuple[Rows, Rows]:
    """Every `(i, j)` with `starts[i] <= j < stops[i]`."""
    counts = stops - starts
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts - starts)[owner]
