"""Generated descriptions as cues, marked so that `ingest` takes none for a person's caption."""

from collections import defaultdict

import pandas as pd

from mvad_names.captions.formats.entry import GENERATED


def marked_cues(
    descriptions: pd.DataFrame, videos: pd.DataFrame
) -> dict[tuple[str, str], list[tuple[float, float, str]]]:
    """By movie and video: the start, end and text of each of its `DESCRIPTIONS`, in order."""
    timed = descriptions.merge(videos[["movie", "video", "duration"]], on=["movie", "video"], validate="many_to_one")
    timed = timed.assign(start=timed["start"].fillna(0), end=timed["end"].fillna(timed["duration"]))
    cues = defaultdict(list)
    for row in timed.sort_values("start").to_dict("records"):
        cues[row["movie"], row["video"]].append((row["start"], row["end"], f"{GENERATED} {row['text']}"))
    return cues
