"""One face descriptor for each trajectory and each portrait."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.cache import Result
from mvad_names.models.weights import Weights
from mvad_names.parallel import Job
from mvad_names.tables.tracks import CROPS

TRAJECTORIES_A_JOB = 64


def trajectory_jobs(root: Path, videos: pd.DataFrame, weights: Weights, crops: int) -> Iterator[Job]:
    """Jobs for `embed_trajectories`, keyed by the crops' own bytes: tracks that did not change are not redone."""
    for movie, group in videos.groupby("movie"):
        files = dict(zip(group["video"], group["file"], strict=True))
        best = (
            CROPS.read(root, str(movie), ["video", "trajectory", "quality", "jpeg"]).groupby("trajectory").head(crops)
        )
        number = best.groupby("video")["trajectory"].transform(lambda names: pd.factorize(names)[0])
        for (video, _), rows in best.groupby([best["video"], number // TRAJECTORIES_A_JOB]):
            owners, names = pd.factorize(rows["trajectory"])
            key = [
                weights.sha256,
                sha256(b"".join(rows["jpeg"])).hexdigest(),
                owners.tolist(),
                rows["quality"].tolist(),
            ]
            yield Job(str(movie), files[video], key, (names.tolist(), root, movie, video, weights, crops), len(names))


def embed_trajectories(names: list[str], root: Path, movie: str, video: str, weights: Weights, crops: int) -> Result:
    """One row for each of `names`: the mean descriptor of its best crops, in which a better crop counts for more."""
    rows = CROPS.read(root, movie, ["trajectory", "quality", "jpeg"], video=video)
    rows = rows[rows["trajectory"].isin(names)].groupby("trajectory").head(crops)
    weighted = _describe(rows["jpeg"].tolist(), weights) * (0.1 + rows[["quality"]].to_numpy())
    sums = pd.DataFrame(weighted).groupby(rows["trajectory"].to_numpy()).sum().loc[names].to_numpy(np.float32)
    return {"rows": pd.DataFrame({"embedding": list(sums / np.linalg.norm(sums, axis=1, keepdims=True))})}


def embed_portrait(path: Path, weights: Weights) -> Result:
    from mvad_names.faces.crops import portrait_crop

    return {"rows": pd.DataFrame({"embedding": list(_describe([portrait_crop(path)], weights))})}


def _describe(jpegs: Sequence[bytes], weights: Weights) -> NDArray[np.float32]:
    from mvad_names.faces.crops import facenet_view
    from mvad_names.models.encoders import face_encoder

    return face_encoder(weights)(np.stack([facenet_view(jpeg) for jpeg in jpegs]))
