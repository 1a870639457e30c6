"""All that the report says."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from mvad_names.decisions.mentions import is_blank
from mvad_names.release.manifest import Manifest
from mvad_names.release.reader import Release
from mvad_names.report.captions import Sample
from mvad_names.report.gallery import Gallery
from mvad_names.report.scores import Scores
from mvad_names.report.screen_time import ScreenTime
from mvad_names.report.wording import counted
from mvad_names.tables.naming import UNKNOWN, WRONG

SURE = 0.9  # a name that is less likely than this is wrong often enough to be worth a look


class Totals(NamedTuple):
    movies: int
    seconds: float
    clips: int
    captions: int
    characters: int
    faces: int
    named_faces: int
    undecided_faces: int
    """Those that are `unknown` for want of evidence, not by a reviewer's word."""
    reviewed_faces: int
    doubtful_faces: int
    someones: int
    named_someones: int
    """By a sure guess, or by a reviewer."""
    expected_wrong: float
    """How many of the written guesses are wrong, by their own confidence."""
    doubtful_names: int
    corrected_mentions: int


@dataclass(frozen=True)
class Findings:
    """`pictures` maps trajectories to their thumbnails. `review` holds the metrics of `annotate`."""

    about: Manifest
    totals: Totals
    galleries: list[Gallery]
    screen_times: dict[str, ScreenTime]
    doubtful_faces: pd.DataFrame
    doubtful_captions: list[Sample]
    samples: list[Sample]
    pictures: dict[str, bytes]
    scores: Scores
    tested_on_dialogue: bool
    """Some of the hidden names are the speakers of subtitles, whose lines are not in the release."""
    caption_files: pd.DataFrame
    table1: list[dict[str, Any]]
    figure2: bytes
    review: dict[str, float]
    unmatched: pd.DataFrame
    skipped: pd.DataFrame
    notes: pd.DataFrame

    @property
    def stand_in(self) -> bool:
        return self.about.weights["face"]["kind"] == "stand-in"


def doubtful_faces(trajectories: pd.DataFrame) -> pd.DataFrame:
    """The named faces that are not `SURE`, the least sure first."""
    named = trajectories[~trajectories["label"].isin([UNKNOWN, WRONG]) & (trajectories["origin"] == "auto")]
    return named[named["confidence"] < SURE].sort_values("confidence", kind="stable")


def doubtful_names(names: pd.DataFrame) -> pd.DataFrame:
    """The `NAMES` that were written but are not `SURE`, then those left open: a wrong name is worse than none."""
    rows = names[~names["written"] | (names["confidence"] < SURE)]
    return rows.sort_values(["written", "confidence"], ascending=[False, True], kind="stable")


def count(release: Release, names: pd.DataFrame) -> Totals:
    reviewed = release.mentions[release.mentions["origin"] == "review"]
    reviewed = reviewed.merge(release.captions, on=["movie", "clip", "caption"], validate="m:1")
    answered = reviewed.loc[
        [is_blank(text[start:end]) for text, start, end in reviewed[["text", "start", "end"]].to_numpy()]
    ]
    faces = release.trajectories[release.trajectories["label"] != WRONG]
    named = faces[faces["label"] != UNKNOWN]
    return Totals(
        movies=len(release.movies),
        seconds=float(release.videos["duration"].sum()),
        clips=len(release.clips),
        captions=len(release.captions),
        characters=len(named.drop_duplicates(["movie", "label"])),
        faces=len(faces),
        named_faces=len(named),
        undecided_faces=int(((faces["label"] == UNKNOWN) & (faces["origin"] == "auto")).sum()),
        reviewed_faces=int((faces["origin"] == "review").sum()),
        doubtful_faces=len(doubtful_faces(faces)),
        someones=int((release.mentions["character"].isna() & (release.mentions["origin"] == "auto")).sum())
        + len(answered),
        named_someones=int(names["written"].sum() + answered["character"].count()),
        expected_wrong=float((1 - names["confidence"][names["written"]]).sum()),
        doubtful_names=len(doubtful_names(names)),
        corrected_mentions=len(reviewed),
    )


def caption_files(kinds: pd.DataFrame) -> pd.DataFrame:
    """`KINDS`, with what each file was `taken` for. Dialogue comes first, as a mistake there loses descriptions."""
    rows = kinds.sort_values(["kind", "file"], ascending=[False, True])
    return rows.assign(taken=[_taken_for(*row) for row in rows[["kind", "cues", "used"]].to_numpy().tolist()])


def _taken_for(kind: str, cues: int, used: int) -> str:
    if kind == "dialogue":
        return f"Dialogue: {counted(cues, 'cue')}, giving {counted(used, 'line')} with a speaker"
    return f"Descriptions: {counted(used, 'caption')}" if used else "Descriptions, but none was used"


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
