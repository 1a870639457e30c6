"""Generated sentences with their people named, as a table and as subtitles."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
import pysubs2

from mvad_names.captions.mentions import parse_captions
from mvad_names.entities.events import Event
from mvad_names.entities.sentences import as_caption
from mvad_names.naming.decision.fill import fill_captions
from mvad_names.naming.decision.new_mentions import name_new_mentions
from mvad_names.tables.entities import DESCRIPTIONS, PEOPLE

KEY = ["movie", "clip", "caption"]


def name_people(
    root: Path, events: Sequence[Event], generated: Mapping[str, Sequence[str]], confidence: float, glove: Path | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `DESCRIPTIONS` and of `PEOPLE`. A name under `confidence` stays SOMEONE in the text."""
    if not events:
        return DESCRIPTIONS.empty(), PEOPLE.empty()
    rows = [(e.movie, e.segment, 0, e.video, e.start, e.end, as_caption(generated[e.id])) for e in events]
    clips = pd.DataFrame(rows, columns=[*KEY, "video", "start", "end", "text"]).astype({"start": float, "end": float})
    mentions = parse_captions(clips[[*KEY, "text"]])
    bare = mentions[mentions["character"].isna()]
    named = [
        name_new_mentions(
            root, str(movie), clips[clips["movie"] == movie].drop(columns=["caption", "text"]), own, confidence, glove
        )
        for movie, own in bare.groupby("movie")
    ]
    people = pd.concat(named or [PEOPLE.empty()], ignore_index=True)
    filled = fill_captions(clips[[*KEY, "text"]], people[people["written"]].merge(bare[[*KEY, "start", "end"]]))
    return clips.rename(columns={"text": "someone"}).merge(filled[[*KEY, "text"]]), people


def write_subtitles(folder: Path, descriptions: pd.DataFrame, videos: pd.DataFrame) -> None:
    """`<movie>/<video>.srt` for each video with a description."""
    timed = descriptions.merge(videos[["movie", "video", "duration"]])
    timed = timed.assign(start=timed["start"].fillna(0), end=timed["end"].fillna(timed["duration"]))
    for (movie, video), rows in timed.sort_values("start").groupby(["movie", "video"]):
        subtitles = pysubs2.SSAFile()
        for start, end, text in rows[["start", "end", "text"]].itertuples(index=False):
            subtitles.append(pysubs2.SSAEvent(pysubs2.make_time(s=start), pysubs2.make_time(s=end), text=text))
        (folder / str(movie)).mkdir(parents=True, exist_ok=True)
        subtitles.save(folder / str(movie) / f"{video}.srt")
