"""The paper's Table 2: the accuracy of its method for each loss and face classifier."""

from collections.abc import Iterable
from typing import get_args

import numpy as np
import pandas as pd
from scipy import stats
from tabulate import tabulate

from mvad_names.naming.evaluation.accuracy import accuracy
from mvad_names.naming.evaluation.methods import HeldOut
from mvad_names.naming.evaluation.paper import assign_tracks, recognise
from mvad_names.params.naming import Classifier
from mvad_names.tables.rows import by_movie

CLASSIFIERS: tuple[Classifier, ...] = get_args(Classifier)
CELL = ["loss", "classifier", "split"]


def table2(held_out: Iterable[HeldOut], scores: pd.DataFrame) -> pd.DataFrame:
    """Rows of `TABLE_2`. `scores` are rows of `VERB_SCORES` with the `loss` and `seed` of their matcher."""
    scores_of, runs = by_movie(scores), scores[["loss", "seed"]].drop_duplicates().to_numpy(object)
    parts = []
    for movie, hidden, labels in held_out:
        own, scored = scores_of(movie.name), hidden[["split", "paper", "character"]]
        assigned = [
            scored.assign(
                loss=loss,
                seed=seed,
                trajectory=assign_tracks(hidden, own[(own["loss"] == loss) & (own["seed"] == seed)], labels),
            )
            for loss, seed in runs
        ]
        tried = pd.concat(assigned, ignore_index=True)
        for classifier in CLASSIFIERS:
            right = recognise(movie, labels, tried["trajectory"], classifier) == tried["character"]
            parts.append(tried.assign(classifier=classifier, right=right.astype(float)))
            parts.append(scored.assign(loss="random", seed=0, classifier=classifier, right=hidden["chance"]))
    return over_seeds(accuracy(pd.concat(parts), [*CELL, "seed"]))


def over_seeds(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean accuracy. Its interval joins, in squares, Wilson's for the mentions and Student's for the seeds."""
    means = {column: (column, "mean") for column in ("accuracy", "low", "high")}
    cells = runs.groupby([*CELL, "subset"], sort=False, as_index=False).agg(
        **means, mentions=("mentions", "first"), deviation=("accuracy", "std"), seeds=("accuracy", "size")
    )
    mean, seeds = cells["accuracy"], cells["seeds"]
    half = (stats.t.ppf(0.975, seeds - 1) * cells["deviation"] / np.sqrt(seeds)).fillna(0)
    return cells.assign(
        low=(mean - np.hypot(mean - cells["low"], half)).clip(lower=0),
        high=(mean + np.hypot(cells["high"] - mean, half)).clip(upper=1),
        deviation=cells["deviation"].fillna(0),
    )


def markdown(cells: pd.DataFrame) -> str:
    """One table for each subset: a row a loss, a column a classifier and split, in per cent."""
    lines = []
    for subset, title in (("paper", "Mentions with a verb and a track, as in the paper"), ("all", "All mentions")):
        if not len(rows := cells[cells["subset"] == subset]):
            continue
        counts = rows.drop_duplicates("split").set_index("split")["mentions"].sort_index(ascending=False)
        columns = [(classifier, split) for classifier in CLASSIFIERS for split in counts.index]
        text = {
            (
                row["loss"],
                row["classifier"],
                row["split"],
            ): f"{100 * row['accuracy']:.1f} ({100 * row['low']:.1f} to {100 * row['high']:.1f})"
            for row in rows.to_dict("records")
        }
        losses = sorted(rows["loss"].unique(), key=lambda loss: loss != "random")
        table = [[loss, *(text[loss, *column] for column in columns)] for loss in losses]
        sizes = " and ".join(f"{count} {split}" for split, count in counts.items())
        lines += [f"## {title}", "", f"Accuracy in per cent, with its 95% interval, over {sizes} mentions.", ""]
        lines += [tabulate(table, ["loss", *map(" ".join, columns)], "github"), ""]
    return "\n".join(lines)
