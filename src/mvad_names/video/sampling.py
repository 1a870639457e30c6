"""The frame index of a video, and a few of its frames as small JPEGs."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd

from mvad_names.params.tracks import FramesParams
from mvad_names.video import jpeg
from mvad_names.video.reader import Video
from mvad_names.video.stored import VideoFile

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


def sample_frames(file: VideoFile, start: float, stop: float | None, params: FramesParams) -> dict[str, pd.DataFrame]:
    """The `samples` from `start` to `stop` seconds. The window at 0 also gives the whole `index`, and its `packets`."""
    with Video(file) as video:
        times, info = video.times, video.info
        frames = video.keyframes if params.keyframes_only else np.arange(len(times))
        chosen = frames[(times[frames] >= start) & (times[frames] < (math.inf if stop is None else stop))]
        if params.seconds:
            chosen = chosen[np.unique(np.floor(times[chosen] / params.seconds + 1e-6), return_index=True)[1]]
        shown = np.array([info.width * info.pixel_aspect, info.height])
        width, height = np.rint(shown * min(params.size / shown.max(), 1)).clip(min=1).astype(int).tolist()
        samples = [(f.index, f.time, jpeg.encode(f.rgb(width, height), QUALITY)) for f in video.at(chosen)]
        return {"samples": pd.DataFrame(samples, columns=["frame", "time", "jpeg"])} | ({} if start else _index(video))


def _index(video: Video) -> dict[str, pd.DataFrame]:
    frames = np.arange(len(video.times))
    index = {
        "index": pd.DataFrame({"frame": frames, "time": video.times, "keyframe": np.isin(frames, video.keyframes)})
    }
    return index | ({"packets": pd.DataFrame({"packet": packets})} if len(packets := video.packets_to_store) else {})
