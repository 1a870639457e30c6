"""Which jobs a video needs, and what their results add up to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.faces.given import add_crops, given_trajectories, wanted_crops
from mvad_names.faces.stitch import Stitcher
from mvad_names.faces.trajectory import Trajectory
from mvad_names.parallel import Job
from mvad_names.params.tracks import TrackParams
from mvad_names.tables.source import GIVEN_BOXES
from mvad_names.tables.tracks import FRAMES
from mvad_names.video.chunks import chunks
from mvad_names.video.stored import Indexed


@dataclass
class Plan:
    """One video, as `ingest` and `frames` describe it."""

    movie: str
    video: str
    file: str
    sha256: str
    width: int
    height: int
    pixel_aspect: float
    fps: float
    times: NDArray[np.float64]
    chunks: list[range]
    given: pd.DataFrame | None  # its rows of GIVEN_BOXES
    damage: list[pd.DataFrame] = field(default_factory=list)  # filled by `assemble`; chunks may repeat a row

    def jobs(self, source: Path, root: Path, params: TrackParams, weights: str) -> Iterator[Job]:
        """Jobs for `faces.jobs.work_on_chunk`; `weights` is the detector's hash."""
        given = None if self.given is None else given_trajectories(self.given, len(self.times))
        file = Indexed(source / self.file, root, self.movie, self.video)
        for chunk in self.chunks:
            wanted = None if given is None else wanted_crops(given, chunk, params.crops)
            key = [self.sha256, chunk.start, chunk.stop, params.model_dump() if wanted is None else wanted, weights]
            yield Job(self.movie, self.file, key, (file, chunk, params, wanted), len(chunk) / self.fps)

    def assemble(
        self, results: Iterable[dict[str, pd.DataFrame]], params: TrackParams
    ) -> Iterator[tuple[list[int], list[Trajectory]]]:
        """For each chunk's result, the cuts that it adds and the trajectories that it completes."""
        given = None if self.given is None else given_trajectories(self.given, len(self.times))
        stitcher, start = Stitcher(params), 0.0
        for chunk, result in zip(self.chunks, results, strict=True):
            stop = result["handover"]["frame"].item()
            if "damage" in result:
                self.damage.append(result["damage"].assign(movie=self.movie, video=self.video, file=self.file))
            cuts = [cut for cut in result["cuts"]["frame"].tolist() if start < cut <= stop]
            yield (
                cuts,
                stitcher.add(result) if given is None else add_crops(given, result["crops"], chunk, params.crops),
            )
            start = stop


def plan_movie(root: Path, movie: str, videos: pd.DataFrame) -> dict[str, Plan]:
    """By file, the plans of those of a movie's `videos` that `frames` could index."""
    index = FRAMES.read(root, movie, ["video", "time", "keyframe"])
    rows_of = index.groupby("video").indices
    times, is_keyframe = index["time"].to_numpy(), index["keyframe"].to_numpy()
    given = dict(iter(GIVEN_BOXES.read(root, movie).groupby("video")))
    plans = {}
    facts = videos[["video", "file", "sha256", "width", "height", "pixel_aspect", "fps"]].to_numpy().tolist()
    for video, file, sha256, width, height, aspect, fps in facts:
        if (rows := rows_of.get(video)) is not None:
            parts, boxes = chunks(is_keyframe[rows]), given.get(video)
            plans[file] = Plan(movie, video, file, sha256, width, height, aspect, fps, times[rows], parts, boxes)
    return plans
