"""A further caption set for the demo to pre-train on: other drawn people, with sentences but no boxes."""

import tempfile
from pathlib import Path

import pandas as pd

from mvad_names.demo.draw import draw_demo
from mvad_names.demo.entities import ANNOTATIONS_FILE
from mvad_names.entities.inputs.activitynet import read_entities

SEED, MOVIES = 1, 6
PREFIX = "other_"  # keeps the ids apart from those of the demo's own videos


def draw_caption_set(captions: Path) -> None:
    """Write the sheet `captions` and its videos into a new folder, which appears whole or not at all."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=captions.parent.parent) as scratch:
        drawn, folder = Path(scratch), Path(scratch) / "set"
        draw_demo(drawn, seed=SEED, movies=MOVIES)
        folder.mkdir()
        for video in drawn.glob("movies/*/*.mp4"):
            video.rename(folder / f"{PREFIX}{video.name}")
        events = read_entities([drawn / "entities" / ANNOTATIONS_FILE], {}).events
        rows = [(PREFIX + event.video, " ".join(event.tokens), event.start, event.end) for event in events]
        pd.DataFrame(rows, columns=["video", "sentence", "start", "end"]).to_csv(folder / captions.name, index=False)
        folder.rename(captions.parent)
