"""The frame index of a video, and a few of its frames as small JPEGs."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names.params.tracks import FramesParams
from mvad_names.video import jpeg
from mvad_names.video.reader import Video

QUALITY = 75
SAMPLES_A_JOB = 150
LONGEST_JOB, SHORTEST_JOB = 300.0, 10.0  # seconds of footage


def windows(duration: float, params: FramesParams) -> list[tuple[float, float | None]]:
    """Stretches of time, one a job. The last is open, since a container may understate its duration."""
    length = min(max(SAMPLES_A_JOB * params.seconds, SHORTEST_JOB), LONGEST_JOB)
    if params.seconds:
        length = math.ceil(length / params.seconds) * params.seconds
    starts = [number * length for number in range(max(round(duration / length), 1))]
    return [*pairwise(starts), (starts[-1], None)]


def sample_frames(path: Path, start: float, stop: float | None, params: FramesParams) -> dict[str, pd.DataFrame]:
    """The `index` of the frames from `start` to `stop` seconds, and their `samples`."""
    with Video(path) as video:
        times, info = video.times, video.info
        frames = np.arange(np.searchsorted(times, start), len(times) if stop is None else np.searchsorted(times, stop))
        is_key = np.isin(frames, video.keyframes)
        chosen = frames[is_key] if params.keyframes_only else frames
        if params.seconds:
            chosen = chosen[np.unique(np.floor(times[chosen] / params.seconds + 1e-6), return_index=True)[1]]
        shown = np.array([info.width * info.pixel_aspect, info.height])
        width, height = np.rint(shown * min(params.size / shown.max(), 1)).clip(min=1).astype(int).tolist()
        samples = [(f.index, f.time, jpeg.encode(f.rgb(width, height), QUALITY)) for f in video.at(chosen)]
    return {
        "index": pd.DataFrame({"frame": frames, "time": times[frames], "keyframe": is_key}),
        "samples": pd.DataFrame(samples, columns=["frame", "time", "jpeg"]),
    }
