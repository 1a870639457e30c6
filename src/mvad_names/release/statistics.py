"""The paper's Table 1, and the counts behind its Figure 2."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.release.reader import named_tracks
from mvad_names.tables.captions import SPLIT_NAMES

COUNTS = ["mentions", "appearances", "tracks"]
CHARACTER_BINS = (1, 2, 5, 10, 20, 40, 80, 160)
MOVIE_BINS = (0, 1, 5, 10, 15, 20, 30, 50)


class Histogram(NamedTuple):
    bins: list[str]
    series: dict[str, list[int]]


def count_characters(
    names: pd.Series[str],
    mentions: pd.DataFrame,
    trajectories: pd.DataFrame,
    tracks: pd.DataFrame,
    appearances: pd.DataFrame,
) -> pd.DataFrame:
    """One movie's mentions, appearances (clips with a track of theirs) and tracks of each character in `names`."""
    in_view = named_tracks(appearances, trajectories).drop_duplicates(["clip", "character"])
    counted = {"mentions": mentions, "appearances": in_view, "tracks": named_tracks(tracks, trajectories)}
    counts = {key: rows.character.value_counts().reindex(names, fill_value=0).array for key, rows in counted.items()}
    return pd.DataFrame({"character": names.array, **counts})


class Statistics(NamedTuple):
    by_movie: pd.DataFrame
    """Table 1's rows as columns, for each movie."""
    table1: list[dict[str, str | float | None]]
    figure2: dict[str, Histogram]
    """Characters by how often they are mentioned and seen, and movies by how many characters they have."""


def summarise(movies: list[str], characters: pd.DataFrame, splits: pd.DataFrame) -> Statistics:
    columns = {f"{name.capitalize()} clips": (splits.split == name).groupby(splits.movie) for name in SPLIT_NAMES}
    columns["Mentioned characters"] = (characters.mentions > 0).groupby(characters.movie)
    columns["Annotated characters"] = (characters.tracks > 0).groupby(characters.movie)
    columns |= {name.capitalize(): characters[name].groupby(characters.movie) for name in COUNTS}
    by_movie = pd.DataFrame({name: groups.sum().reindex(movies, fill_value=0) for name, groups in columns.items()})
    casts = pd.DataFrame({kind: by_movie[f"{kind.capitalize()} characters"] for kind in ("mentioned", "annotated")})
    figure2 = {"characters": _histogram(characters[COUNTS], CHARACTER_BINS), "movies": _histogram(casts, MOVIE_BINS)}
    return Statistics(by_movie, _table1(by_movie), figure2)


def _table1(by_movie: pd.DataFrame) -> list[dict[str, str | float | None]]:
    """Totals and averages. Mentions are shared among the characters mentioned, the rest among those annotated."""
    totals = {str(name): int(total) for name, total in by_movie.sum().items()}
    mentioned, annotated = totals["Mentioned characters"], totals["Annotated characters"]
    characters = {"Mentions": mentioned, "Appearances": annotated, "Tracks": annotated}
    return [
        {
            "name": name,
            "overall": total,
            "per_movie": _average(total, len(by_movie)),
            "per_character": _average(total, characters.get(name, 0)),
        }
        for name, total in totals.items()
    ]


def _average(total: int, count: int) -> float | None:
    return round(total / count, 1) if count else None


def _histogram(counts: pd.DataFrame, lows: tuple[int, ...]) -> Histogram:
    bins = [str(low) if high == low + 1 else f"{low}-{high - 1}" for low, high in pairwise(lows)] + [f"{lows[-1]}+"]
    return Histogram(bins, {str(name): np.histogram(counts[name], [*lows, np.inf])[0].tolist() for name in counts})
