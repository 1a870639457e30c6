"""A rough cost of a first run, from the rates in docs/benchmarks.md. Scenes full of faces cost the most."""

from typing import NamedTuple

import pandas as pd

START_UP_SECONDS = 15
CORE_SECONDS_A_FRAME = 0.016
CORE_SECONDS_A_MEGAPIXEL = 0.006
BYTES_A_SECOND = 0.6e9 / 3600


class Cost(NamedTuple):
    core_seconds: float
    bytes: float

    def seconds(self, workers: int) -> float:
        return START_UP_SECONDS + self.core_seconds / workers


def estimate(videos: pd.DataFrame) -> Cost:
    frames, megapixels = videos["duration"] * videos["fps"], videos["width"] * videos["height"] / 1e6
    core_seconds = frames * (CORE_SECONDS_A_FRAME + CORE_SECONDS_A_MEGAPIXEL * megapixels)
    return Cost(float(core_seconds.sum()), float(videos["duration"].sum()) * BYTES_A_SECOND)


def spoken(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 6000 else f"{seconds / 3600:.1f} hours"
