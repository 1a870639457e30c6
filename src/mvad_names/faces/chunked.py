"""A video in chunks: which jobs it needs, and what their results add up to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.faces.stitch import Stitcher
from mvad_names.faces.supplied import add_crops, supplied_trajectories, wanted_crops
from mvad_names.faces.trajectory import Trajectory
from mvad_names.parallel import Job
from mvad_names.params.tracks import TrackParams
from mvad_names.video.stored import VideoFile


@dataclass
class ChunkedVideo:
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
    supplied: pd.DataFrame | None  # its rows of the user's tracks.csv
    damage: list[pd.DataFrame] = field(default_factory=list)  # filled by `assemble`; chunks may repeat a row

    def jobs(self, file: VideoFile, params: TrackParams, weights: str) -> Iterator[Job]:
        """Jobs for `faces.jobs.work_on_chunk`; `weights` is the detector's hash."""
        supplied = self._supplied_trajectories()
        for chunk in self.chunks:
            wanted = None if supplied is None else wanted_crops(supplied, chunk, params.crops)
            key = [self.sha256, chunk.start, chunk.stop, params.model_dump() if wanted is None else wanted, weights]
            yield Job(self.movie, self.file, key, (file, chunk, params, wanted), len(chunk) / self.fps)

    def assemble(
        self, results: Iterable[dict[str, pd.DataFrame]], params: TrackParams
    ) -> Iterator[tuple[list[int], list[Trajectory]]]:
        """For each chunk's result, the cuts that it adds and the trajectories that it completes."""
        supplied = self._supplied_trajectories()
        stitcher, start = Stitcher(params), 0.0
        for chunk, result in zip(self.chunks, results, strict=True):
            stop = result["handover"]["frame"].item()
            if "damage" in result:
                self.damage.append(result["damage"].assign(movie=self.movie, video=self.video, file=self.file))
            cuts = [cut for cut in result["cuts"]["frame"].tolist() if start < cut <= stop]
            if supplied is None:
                yield cuts, stitcher.add(result)
            else:
                yield cuts, add_crops(supplied, result["crops"], chunk, params.crops)
            start = stop

    def _supplied_trajectories(self) -> list[Trajectory] | None:
        return None if self.supplied is None else supplied_trajectories(self.supplied, len(self.times))
