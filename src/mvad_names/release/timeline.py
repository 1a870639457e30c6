"""Who is on screen when."""

import pandas as pd

from mvad_names.release.reader import Tables


def timed_trajectories(tables: Tables) -> pd.DataFrame:
    """One movie's trajectories, with the second at which each one's first frame comes, and its last frame goes."""
    times = tables.read("boxes", ["trajectory", "time"]).groupby("trajectory").time.agg(start="min", end="max")
    rows = tables.trajectories.merge(times, on="trajectory", validate="1:1")
    frame_seconds = 1 / tables.videos.set_index("video").fps.where(lambda fps: fps > 0)
    return rows.assign(end=rows.end + frame_seconds.reindex(rows.video).fillna(0).to_numpy())
