"""The work of `actions`, cut into jobs of about a minute of video."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.actions.bodies import Body, backgrounds, choose_tracks
from mvad_names.boxes import BODY

CHUNK_FRAMES = 1440


class Chunk(NamedTuple):
    """The first tracks of `bodies` are `tracks`, and the rest are backgrounds."""

    video: str
    bodies: list[Body]
    tracks: list[tuple[str, str]]  # trajectory and track

    @property
    def key(self) -> object:
        """The boxes themselves, so that tracks that did not change are not described again."""
        return [(body.first_frame, sha256(body.boxes.tobytes()).hexdigest(), body.tracks) for body in self.bodies]


def chunks(videos: pd.DataFrame, tracks: pd.DataFrame, boxes: pd.DataFrame, every: float) -> Iterator[Chunk]:
    """From one movie's `VIDEOS`, `TRACKS` and `BOXES`."""
    about = videos.set_index("video")
    chosen = choose_tracks(tracks, about["fps"], every)
    if chosen.empty:
        return
    people, facts = _bodies(boxes), about.to_dict("index")
    starts: dict[tuple[str, int], dict[str, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
    for video, trajectory, track, frame in chosen[["video", "trajectory", "track", "first_frame"]].to_numpy():
        starts[video, frame // CHUNK_FRAMES][trajectory][frame] = track
    for (video, number), own in sorted(starts.items()):
        fact, everyone = facts[video], people[video]
        fps, size = fact["fps"], (fact["width"], fact["height"])
        bodies = [everyone[trajectory].around(list(frames), fps) for trajectory, frames in own.items()]
        random = np.random.default_rng([int(fact["sha256"], 16), number])
        bodies += list(backgrounds(bodies, list(everyone.values()), size, fps, random))
        yield Chunk(
            video, bodies, [(trajectory, track) for trajectory, frames in own.items() for track in frames.values()]
        )


def _bodies(rows: pd.DataFrame) -> dict[str, dict[str, Body]]:
    """By video and trajectory."""
    rows = rows.sort_values(["trajectory", "frame"])
    firsts = np.flatnonzero(~rows["trajectory"].duplicated())
    runs = np.split(rows[BODY].to_numpy(np.float32), firsts[1:])
    bodies: dict[str, dict[str, Body]] = defaultdict(dict)
    heads = rows[["video", "trajectory", "frame"]].iloc[firsts].to_numpy()
    for (video, trajectory, frame), run in zip(heads, runs, strict=True):
        bodies[video][trajectory] = Body(int(frame), run, ())
    return bodies
