"""All that the report says."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from mvad_names.release.manifest import Manifest
from mvad_names.release.reader import Release
from mvad_names.report.captions import Sample
from mvad_names.report.gallery import Gallery
from mvad_names.report.scores import Scores
from mvad_names.tables.naming import UNKNOWN, WRONG


class Totals(NamedTuple):
    movies: int
    seconds: float
    clips: int
    characters: int
    faces: int
    named_faces: int
    undecided_faces: int
    """Those that are `unknown` for want of evidence, not by a reviewer's word."""
    someones: int
    named_someones: int
    corrected_mentions: int


@dataclass(frozen=True)
class Findings:
    """`pictures` maps trajectories to their thumbnails. `review` holds the metrics of `annotate`."""

    about: Manifest
    totals: Totals
    galleries: list[Gallery]
    samples: list[Sample]
    pictures: dict[str, bytes]
    scores: Scores
    table1: list[dict[str, Any]]
    figure2: bytes
    review: dict[str, float]
    unmatched: pd.DataFrame
    skipped: pd.DataFrame
    notes: pd.DataFrame

    @property
    def stand_in(self) -> bool:
        return self.about.weights["face"]["kind"] == "stand-in"


def count(release: Release, names: pd.DataFrame) -> Totals:
    faces = release.trajectories[release.trajectories["label"] != WRONG]
    named = faces[faces["label"] != UNKNOWN]
    return Totals(
        movies=len(release.movies),
        seconds=float(release.videos["duration"].sum()),
        clips=len(release.clips),
        characters=len(named.drop_duplicates(["movie", "label"])),
        faces=len(faces),
        named_faces=len(named),
        undecided_faces=int(((faces["label"] == UNKNOWN) & (faces["origin"] == "auto")).sum()),
        someones=len(names),
        named_someones=int(names["written"].sum()),
        corrected_mentions=int((release.mentions["origin"] == "review").sum()),
    )


def unmatched_decisions(on_faces: pd.DataFrame, corrections: pd.DataFrame) -> pd.DataFrame:
    """`UNMATCHED_FACES` and `UNMATCHED_MENTIONS` as one table."""
    faces = [
        (row.movie, f"{row.video} at {row.time:.1f} s", row.label, row.reviewer, row.cause)
        for row in on_faces.itertuples()
    ]
    meant = corrections["character"].fillna("SOMEONE").where(corrections["person"], "no mention")
    mentions = [
        (row.movie, row.clip, f"“{row.words}” is {row.meant}", row.reviewer, "no caption has these words now")
        for row in corrections.assign(meant=meant).itertuples()
    ]
    return pd.DataFrame([*faces, *mentions], columns=["movie", "where", "decision", "reviewer", "cause"])
