"""Who is on screen when."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mvad_names.intervals import Intervals, chains
from mvad_names.release.reader import Release, Tables
from mvad_names.release.sheets import sheet
from mvad_names.tables.naming import UNKNOWN, WRONG

GAP_SECONDS = 1.0  # a turn of the head or a cut takes less, and a shot of someone else takes more
CLOCK_SECONDS = 0.002  # containers round times to milliseconds, so a frame may end just before the next one starts
COLUMNS = ["movie", "video", "character", "start", "end"]


def timed_trajectories(tables: Tables) -> pd.DataFrame:
    """One movie's trajectories, with the second at which each one's first frame comes, and its last frame goes."""
    times = tables.read("boxes", ["trajectory", "time"]).groupby("trajectory").time.agg(start="min", end="max")
    rows = tables.trajectories.merge(times, on="trajectory", validate="1:1")
    frame_seconds = 1 / tables.videos.set_index("video").fps.where(lambda fps: fps > 0)
    return rows.assign(end=rows.end + frame_seconds.reindex(rows.video).fillna(0).to_numpy())


def timeline(faces: pd.DataFrame, gap: float = GAP_SECONDS) -> pd.DataFrame:
    """Each stretch for which a character is on screen, from one movie's `timed_trajectories`."""
    named = faces[~faces.label.isin([UNKNOWN, WRONG])].rename(columns={"label": "character"})
    spans = Intervals(named.groupby(["video", "character"]).ngroup(), named.start, named.end)
    stretches = named.groupby(chains(spans, gap + CLOCK_SECONDS))
    rows = stretches.agg(dict.fromkeys(COLUMNS, "first") | {"start": "min", "end": "max"})
    return rows.round({"start": 3, "end": 3}).sort_values(["video", "start", "character"], ignore_index=True)


def write_timeline(release: Release, movies: Sequence[str], path: Path, gap: float) -> None:
    parts = [timeline(timed_trajectories(release.movie(movie)), gap) for movie in movies]
    path.write_bytes(sheet(pd.concat(parts) if parts else pd.DataFrame(columns=COLUMNS)).encode())
