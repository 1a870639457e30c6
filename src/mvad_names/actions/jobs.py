"""The work of `actions`, cut into jobs of about a minute of video."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.actions.bodies import Body, backgrounds, choose_tracks
from mvad_names.boxes import BODY
from mvad_names.models.weights import Weights
from mvad_names.parallel import Job
from mvad_names.tables.tracks import BOXES, TRACKS
from mvad_names.video.stored import Indexed

CHUNK_FRAMES = 1440


class Chunk(NamedTuple):
    """A job for `features.describe_bodies`. Its first rows are those of `tracks`, and the rest are backgrounds."""

    job: Job
    tracks: list[tuple[str, str]]  # trajectory and track


def chunks(root: Path, source: Path, videos: pd.DataFrame, every: float, weights: Weights) -> Iterator[Chunk]:
    """Jobs are keyed by the video's content and the boxes themselves, so tracks that did not change are not redone."""
    for movie, group in videos.groupby("movie"):
        about = group.set_index("video")
        chosen = choose_tracks(TRACKS.read(root, str(movie)), about["fps"], every)
        if chosen.empty:
            continue
        people = _bodies(BOXES.read(root, str(movie), ["video", "trajectory", "frame", *BODY]))
        starts: dict[tuple[str, int], dict[str, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
        for video, trajectory, track, frame in chosen[["video", "trajectory", "track", "first_frame"]].to_numpy():
            starts[video, frame // CHUNK_FRAMES][trajectory][frame] = track
        facts = about.to_dict("index")
        for (video, number), tracks in sorted(starts.items()):
            fact, everyone = facts[video], people[video]
            fps, content = fact["fps"], fact["sha256"]
            bodies = [everyone[trajectory].around(list(frames), fps) for trajectory, frames in tracks.items()]
            random = np.random.default_rng([int(content, 16), number])
            bodies += list(backgrounds(bodies, list(everyone.values()), (fact["width"], fact["height"]), fps, random))
            key = [(body.first_frame, sha256(body.boxes.tobytes()).hexdigest(), body.tracks) for body in bodies]
            # The same for all of a film's chunks, so that they run in a row and its index stays at hand.
            seconds = min(CHUNK_FRAMES / fps, fact["duration"])
            args = (Indexed(source / fact["file"], root, str(movie), video), bodies, fps, weights)
            yield Chunk(
                Job(str(movie), fact["file"], [content, fps, weights.sha256, key], args, seconds),
                [(trajectory, track) for trajectory, frames in tracks.items() for track in frames.values()],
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
