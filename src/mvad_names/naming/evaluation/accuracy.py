"""Accuracy with its count and interval, by split, subset and group; and how well confidences match it."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest

CONFIDENCE_BINS = 10


def accuracy(tried: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The mean of `right` for each value of `by`, over all mentions and the paper's subset, with Wilson's interval."""
    found = (
        _subsets(tried)
        .groupby([*by, "subset"], sort=False)["right"]
        .agg(mentions="size", accuracy="mean")
        .reset_index()
    )
    # The random method is right by a chance, so its count is rounded to a whole one.
    right = (found["accuracy"] * found["mentions"]).round().astype(int)
    intervals = [
        binomtest(*counts).proportion_ci(method="wilson") for counts in zip(right, found["mentions"], strict=True)
    ]
    return found.assign(low=[interval.low for interval in intervals], high=[interval.high for interval in intervals])


def accuracy_by_group(tried: pd.DataFrame) -> pd.DataFrame:
    """Rows of `ACCURACY`."""
    groups = [
        np.full(len(tried), "all"),
        np.where(tried["mentions"] > 1, "2+ mentions", "1 mention"),
        np.array(["0 in view", "1 in view", "2+ in view"])[tried["people"].clip(upper=2).astype(int)],
    ]
    by, grouped = ["method", "split", "group"], pd.concat([tried.assign(group=group) for group in groups])
    own = _subsets(grouped[grouped["method"] == "default"])
    right = own["written"] * own["right"]
    written = own.assign(right=right, wrong=own["written"] - right, left=1 - own["written"])
    shares = written.groupby([*by, "subset"])[["right", "wrong", "left"]].mean()
    found = accuracy(grouped, by).join(shares, on=[*by, "subset"], validate="1:1")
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


def _subsets(tried: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([tried.assign(subset="all"), tried[tried["paper"]].assign(subset="paper")], ignore_index=True)
