"""All that the report says, read from a finished run."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mvad_names.release.reader import Release
from mvad_names.report.gallery import Gallery, read_gallery
from mvad_names.report.samples import Sample, read_samples
from mvad_names.report.scores import Scores, arrange
from mvad_names.report.thumbnails import data_url, thumbnails
from mvad_names.tables.captions import MENTIONS
from mvad_names.tables.naming import ACCURACY, LABELS, NAMES, UNKNOWN, WRONG
from mvad_names.tables.review import UNMATCHED_FACES, UNMATCHED_MENTIONS
from mvad_names.tables.source import skipped

# These bound the page at about 10 MB, however large the source.
FACE_BUDGET, MAX_MOVIES = 7500, 150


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
    """`pictures` maps trajectories to their thumbnails. `review` is what `review.faces.review_metrics` gave."""

    title: str
    stand_in: bool
    params: dict[str, Any]
    totals: Totals
    galleries: list[Gallery]
    samples: list[Sample]
    pictures: dict[str, str]
    scores: Scores
    table1: list[dict[str, Any]]
    figure2: str
    review: dict[str, float]
    unmatched: pd.DataFrame
    skipped: pd.DataFrame
    notes: pd.DataFrame


def read_findings(root: Path, release: Release, review: dict[str, float]) -> Findings:
    labels, names = LABELS.read(root), NAMES.read(root)
    movies, samples = release.movies[:MAX_MOVIES], read_samples(root, names)
    labelled = labels.groupby("movie").indices
    galleries: list[Gallery] = []
    pictures: dict[str, str] = {}
    for movie in movies:
        characters, own = release.movie(movie).characters, labels.iloc[labelled.get(movie, [])]
        galleries.append(read_gallery(root, movie, characters, own, FACE_BUDGET // len(movies)))
        quoted = [piece.trajectory for sample in samples if sample.movie == movie for piece in sample.pieces]
        pictures |= thumbnails(root, movie, [*galleries[-1].faces, *filter(None, quoted)])

    named = labels[~labels["label"].isin([UNKNOWN, WRONG])]
    totals = Totals(
        movies=len(release.movies),
        seconds=float(release.videos["duration"].sum()),
        clips=len(release.clips),
        characters=len(named.drop_duplicates(["movie", "label"])),
        faces=int((labels["label"] != WRONG).sum()),
        named_faces=len(named),
        undecided_faces=int(((labels["label"] == UNKNOWN) & (labels["origin"] == "auto")).sum()),
        someones=len(names),
        named_someones=int(names["written"].sum()),
        corrected_mentions=len(MENTIONS.read(root, columns=["origin"], origin="review")),
    )
    statistics = release.root / "statistics"
    return Findings(
        title=f"{release.manifest.name} {release.manifest.version}",
        stand_in=release.manifest.weights["face"]["kind"] == "stand-in",
        params=release.manifest.parameters,
        totals=totals,
        galleries=galleries,
        samples=samples,
        pictures=pictures,
        scores=arrange(ACCURACY.read(root)),
        table1=json.loads((statistics / "table1.json").read_bytes())["rows"],
        figure2=data_url((statistics / "figure2.svg").read_bytes(), "image/svg+xml"),
        review=review,
        unmatched=_unmatched(root),
        skipped=_skipped(root),
        notes=_notes(root),
    )


def _notes(root: Path) -> pd.DataFrame:
    paths = sorted(root.glob("*/notes.json"))
    notes = [(path.parent.name, note) for path in paths for note in json.loads(path.read_bytes())]
    return pd.DataFrame(notes, columns=["stage", "note"])


def _skipped(root: Path) -> pd.DataFrame:
    """A file that several stages skip for one cause counts once."""
    stages = sorted(path.parent.name for path in root.glob("*/skipped.parquet"))
    rows = pd.concat([skipped(stage).read(root).assign(stage=stage) for stage in stages])
    return rows.drop_duplicates(["file", "cause"]).sort_values("file", kind="stable")


def _unmatched(root: Path) -> pd.DataFrame:
    """Decisions on faces and on mentions as one table: `movie`, `where`, `decision`, `reviewer`, `cause`."""
    faces = [
        (row.movie, f"{row.video} at {row.time:.1f} s", row.label, row.reviewer, row.cause)
        for row in UNMATCHED_FACES.read(root).itertuples()
    ]
    corrections = UNMATCHED_MENTIONS.read(root)
    meant = corrections["character"].fillna("SOMEONE").where(corrections["person"], "no mention")
    mentions = [
        (row.movie, row.clip, f"“{row.words}” is {row.meant}", row.reviewer, "no caption has these words now")
        for row in corrections.assign(meant=meant).itertuples()
    ]
    return pd.DataFrame([*faces, *mentions], columns=["movie", "where", "decision", "reviewer", "cause"])
