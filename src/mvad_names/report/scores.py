"""The accuracy table, arranged for reading."""

from typing import Any, NamedTuple

import pandas as pd

METHODS = {
    "default": "mvad-names",
    "paper": "The paper's method",
    "prominent": "Most prominent face",
    "frequent": "Most frequent character",
    "random": "Random character",
}
SLICES = {
    ("all", "all"): "All mentions",
    ("paper", "all"): "With a verb and a track (the paper's subset)",
    ("all", "1 mention"): "One mention in the clip",
    ("all", "2+ mentions"): "Several mentions",
    ("all", "0 in view"): "Nobody in view",
    ("all", "1 in view"): "One person in view",
    ("all", "2+ in view"): "Several people in view",
}


class Slice(NamedTuple):
    """`methods` maps each method that ran to its row of `ACCURACY`."""

    split: str
    title: str
    methods: dict[str, Any]


class Scores(NamedTuple):
    """The first slice is all test mentions, or all val mentions where there are none."""

    methods: dict[str, str]
    slices: list[Slice]

    @property
    def headline(self) -> Any:
        return self.slices[0].methods["default"] if self.slices else None


def arrange(accuracy: pd.DataFrame) -> Scores:
    slices = []
    for split in ("test", "val"):
        for (subset, group), title in SLICES.items():
            rows = accuracy[(accuracy[["split", "subset", "group"]] == [split, subset, group]).all(axis=1)]
            if len(rows):
                slices.append(Slice(split, title, {str(row.method): row for row in rows.itertuples()}))
    return Scores({method: title for method, title in METHODS.items() if method in set(accuracy["method"])}, slices)
