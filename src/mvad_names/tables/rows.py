"""Taking a table apart by movie, and putting it together again."""

from collections.abc import Callable

import pandas as pd


def by_movie(table: pd.DataFrame) -> Callable[[str], pd.DataFrame]:
    """A look-up of a movie's rows that costs their number, where a filter would cost the table's."""
    rows = table.groupby("movie").indices
    return lambda movie: table.iloc[rows.get(movie, [])].reset_index(drop=True)


def stack(parts: list[pd.DataFrame], empty: pd.DataFrame) -> pd.DataFrame:
    """The movies' rows as one table; `empty` if there are none."""
    filled = [part for part in parts if len(part)]
    return pd.concat(filled, ignore_index=True) if filled else empty
