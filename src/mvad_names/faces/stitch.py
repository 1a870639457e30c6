"""Joining the results of a video's chunks into whole trajectories."""

import math

import numpy as np
import pandas as pd

from mvad_names import boxes
from mvad_names.faces.trajectory import Trajectory, best_crops, from_frames
from mvad_names.params.tracks import TrackParams

SAME_FACE_IOU = 0.4


class Stitcher:
    """Takes a video's chunks in order, and holds only the trajectories that are still running."""

    def __init__(self, params: TrackParams) -> None:
        self._params = params
        self._running: list[Trajectory] = []
        self._handover = 0.0

    def add(self, result: dict[str, pd.DataFrame]) -> list[Trajectory]:
        """The trajectories that this chunk completes and that are worth keeping, in order of appearance."""
        start, stop = self._handover, result["handover"]["frame"].item()
        found = [piece for piece in from_frames(result).values() if piece.last >= start]
        pieces = []
        for piece in found:
            rest = piece.between(start, math.inf)
            if piece.first < start and (head := self._take_running(piece.boxes_at(start - 1))):
                rest = Trajectory(head.looks + rest.looks, head.crops + rest.crops)
            pieces.append(Trajectory(rest.looks, best_crops(rest.crops, self._params.crops)))
        ended = self._running + [piece for piece in pieces if piece.last + 1 < stop]
        self._running, self._handover = [piece for piece in pieces if piece.last + 1 >= stop], stop
        kept = [t for t in ended if t.crops and t.is_sure(self._params)]
        return sorted(kept, key=lambda trajectory: (trajectory.first, *trajectory.looks[0].box))

    def _take_running(self, box: boxes.Boxes) -> Trajectory | None:
        overlaps = [float(boxes.iou(box, running.looks[-1].box)) for running in self._running]
        return self._running.pop(int(np.argmax(overlaps))) if max(overlaps, default=0) > SAME_FACE_IOU else None
