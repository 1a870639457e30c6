"""Scenes: runs of shots on one set, within which people keep their costumes."""

import numpy as np
import pandas as pd

from mvad_names.faces.linkage import Indices
from mvad_names.intervals import Intervals, chains, overlapping
from mvad_names.tables.table import matrix

RETURN_SECONDS = 20.0  # a scene comes back to one of its views within this time; a shorter video is one scene
SAME_SET = 0.9  # the likeness of two frames' colours, from 0 to 1, above which they show one set
LONGEST_SECONDS = 180.0  # sets of like colours run together, and a scene's pairs grow with the square of its length
PAIRS_AT_ONCE = 20_000


def find_scenes(trajectories: pd.DataFrame) -> Indices:
    """A number for each row. A scene goes on as long as some later shot has the `backdrop` of an earlier one.

    That holds shot and reverse shot together, however unlike they are (Yeung, Yeo and Liu, 1998).
    """
    video = pd.factorize(trajectories["video"])[0]
    start, end = trajectories["start"].to_numpy(), trajectories["end"].to_numpy()
    reach = Intervals(video, start, end + RETURN_SECONDS)
    pairs, backdrops = np.column_stack(overlapping(reach, reach)), matrix(trajectories["backdrop"])
    last = pd.Series(end).groupby(video).transform("max").to_numpy()
    until = np.where(last < RETURN_SECONDS, last, end)
    for part in np.array_split(pairs, len(pairs) // PAIRS_AT_ONCE + 1):
        one, other = part[np.vecdot(backdrops[part[:, 0]], backdrops[part[:, 1]]) > SAME_SET].T
        np.maximum.at(until, one, end[other])
    runs = chains(Intervals(video, start, np.nextafter(until, np.inf)))
    elapsed = start - pd.Series(start).groupby(runs).transform("min").to_numpy()
    return np.unique(np.column_stack([runs, elapsed // LONGEST_SECONDS]), axis=0, return_inverse=True)[1]
