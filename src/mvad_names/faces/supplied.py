"""Trajectories that the user supplies in `tracks.csv`. They are kept whole, and only their crops are made."""

import numpy as np
import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.faces.crops import Crop
from mvad_names.faces.trajectory import Look, Trajectory, best_crops

CANDIDATES = 2  # frames tried for each crop that is kept


def supplied_trajectories(rows: pd.DataFrame, frame_count: int) -> list[Trajectory]:
    """One video's rows of that file, in order of appearance. Boxes past the video's end are left out."""
    found: dict[str, Trajectory] = {}
    for name, frame, *box in sorted(rows[["trajectory", "frame", *FACE]].dropna().to_numpy().tolist()):
        if frame < frame_count:
            found.setdefault(name, Trajectory()).looks.append(Look(int(frame), np.array(box), 1.0, "given"))
    return sorted(found.values(), key=lambda trajectory: (trajectory.first, *trajectory.looks[0].box))


def wanted_crops(trajectories: list[Trajectory], chunk: range, count: int) -> list[list[float]]:
    """Rows of trajectory number, frame and box: looks spread over each trajectory, as far as they lie in the chunk."""
    rows = []
    for number, trajectory in enumerate(trajectories):
        if trajectory.first < chunk.stop and trajectory.last >= chunk.start:
            parts = np.array_split(
                np.arange(len(trajectory.looks)), min(CANDIDATES * count, len(trajectory.looks) // 8 + 1)
            )
            looks = [trajectory.looks[part[len(part) // 2]] for part in parts]
            rows += [[number, look.frame, *look.box.tolist()] for look in looks if look.frame in chunk]
    return rows


def add_crops(trajectories: list[Trajectory], crops: pd.DataFrame, chunk: range, count: int) -> list[Trajectory]:
    """Take in a chunk's crops, and hand over the trajectories that end in it."""
    for number, *crop in crops.to_numpy().tolist():
        trajectories[number].crops = best_crops([*trajectories[number].crops, Crop(*crop)], count)
    ended = [trajectory for trajectory in trajectories if trajectory.last in chunk]
    complete = [Trajectory(trajectory.looks, trajectory.crops) for trajectory in ended]
    for trajectory in ended:
        trajectory.crops = []  # or a film's crops would pile up in memory
    return complete
