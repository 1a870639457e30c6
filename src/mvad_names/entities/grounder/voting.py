"""IoU voting (section 2.2, "Post Processing")."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.entities.events import Event


def vote(candidates: boxes.Boxes, scores: NDArray[np.float64]) -> NDArray[np.intp]:
    """Which of the candidates (..., n, 4) has the highest sum of IoUs with the others.

    Two candidates always tie, as do any that all miss each other; then the model's own score (..., n) decides.
    """
    pairs = boxes.iou(candidates[..., :, None, :], candidates[..., None, :, :])
    support = (pairs * (1 - np.eye(candidates.shape[-2]))).sum(axis=-1)
    tied = np.isclose(support, support.max(axis=-1, keepdims=True))
    return np.where(tied, scores, -np.inf).argmax(axis=-1)


def fuse(candidates: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Give every row the box and score that win the vote among the rows that agree with it in the columns `by`."""
    corners, scores = candidates[boxes.FACE].to_numpy(float), candidates["score"].to_numpy(float)
    groups = candidates.groupby(by, sort=False).ngroup().to_numpy()
    counts, order = np.bincount(groups), np.argsort(groups, kind="stable")
    winners = np.zeros(len(candidates), np.intp)
    for count in np.unique(counts):  # groups of one size vote at once
        rows = order[counts[groups[order]] == count].reshape(-1, count)
        winners[rows] = np.take_along_axis(rows, vote(corners[rows], scores[rows])[:, None], axis=1)
    return candidates.assign(score=scores[winners], **dict(zip(boxes.FACE, corners[winners].T, strict=True)))


def fuse_models(candidates: pd.DataFrame, models: Collection[str]) -> pd.DataFrame:
    """One row for each word and frame of one kind of sentence: the vote of `models`."""
    by = ["event", "place", "frame"]
    return fuse(candidates[candidates["model"].isin(models)], by).drop_duplicates(by)


def unify(fused: pd.DataFrame, events: Iterable[Event]) -> pd.DataFrame:
    """Words that refer to one thing vote again, and share the winner.

    The annotations say which words do, in the test skeleton too. A word of several boxes goes with the first.
    """
    things = {
        (event.id, word.place): number
        for event in events
        for number, annotation in reversed(list(enumerate(event.annotations)))
        for word in annotation.words
    }
    thing = [things[word] for word in zip(fused["event"], fused["place"], strict=True)]
    return fuse(fused.assign(thing=thing), ["event", "thing", "frame"]).drop(columns="thing")
