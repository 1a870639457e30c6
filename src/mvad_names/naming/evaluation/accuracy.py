"""Accuracy with its count and interval, by split, subset and group; and how well confidences match it."""

import numpy as np
import pandas as pd

Z = 1.959964
"""The normal quantile of a 95% interval."""
CONFIDENCE_BINS = 10


def accuracy(tried: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The mean of `right` for each value of `by`, over all mentions and the paper's subset, with Wilson's interval."""
    subsets = pd.concat([tried.assign(subset="all"), tried[tried["paper"]].assign(subset="paper")])
    found = subsets.groupby([*by, "subset"], sort=False)["right"].agg(mentions="size", accuracy="mean").reset_index()
    count, share = found["mentions"], found["accuracy"]
    centre, scale = share + Z**2 / (2 * count), 1 + Z**2 / count
    half = Z * np.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2))
    return found.assign(low=((centre - half) / scale).clip(0, 1), high=((centre + half) / scale).clip(0, 1))


def accuracy_by_group(tried: pd.DataFrame) -> pd.DataFrame:
    """Rows of `ACCURACY`."""
    groups = [
        np.full(len(tried), "all"),
        np.where(tried["mentions"] > 1, "2+ mentions", "1 mention"),
        np.array(["0 in view", "1 in view", "2+ in view"])[tried["people"].clip(upper=2).astype(int)],
    ]
    found = accuracy(pd.concat([tried.assign(group=group) for group in groups]), ["method", "split", "group"])
    return found.sort_values(["split", "subset", "group"], kind="stable", ignore_index=True)


def calibration(tried: pd.DataFrame) -> pd.DataFrame:
    """The default's mentions in bins of confidence: each bin's mean `confidence`, `accuracy` and `mentions`."""
    own = tried[tried["method"] == "default"]
    bins = (own["confidence"] * CONFIDENCE_BINS).astype(int).clip(upper=CONFIDENCE_BINS - 1)
    means = {"confidence": ("confidence", "mean"), "accuracy": ("right", "mean"), "mentions": ("right", "size")}
    return own.groupby(bins.to_numpy()).agg(**means)


def calibration_error(bins: pd.DataFrame) -> float:
    """The mean gap between confidence and accuracy."""
    return float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["mentions"]))
