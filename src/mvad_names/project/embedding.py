"""The work of `embed`, as jobs. Each reads its own crops, since those of a whole source would not fit in memory."""

from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import pandas as pd

from mvad_names.cache import Result
from mvad_names.faces.crops import portrait_crop
from mvad_names.faces.embed import embed_crop, embed_faces
from mvad_names.faces.embedders import load_embedder
from mvad_names.models.weights import Weights
from mvad_names.parallel import Job
from mvad_names.tables.tracks import CROPS

TRAJECTORIES_A_JOB = 64
FACE_COLUMNS = ["trajectory", "quality", "jpeg", "landmarks"]


def face_jobs(root: Path, videos: pd.DataFrame, weights: Weights, crops: int) -> Iterator[Job]:
    """Jobs for `embed_stored_faces`, keyed by the crops' own bytes: tracks that did not change are not redone."""
    for movie, group in videos.groupby("movie"):
        files = dict(zip(group["video"], group["file"], strict=True))
        best = CROPS.read(root, str(movie), ["video", *FACE_COLUMNS]).groupby("trajectory").head(crops)
        number = best.groupby("video")["trajectory"].transform(lambda names: pd.factorize(names)[0])
        for (video, _), rows in best.groupby([best["video"], number // TRAJECTORIES_A_JOB]):
            owners, names = pd.factorize(rows["trajectory"])
            content = sha256(b"".join(rows["jpeg"])).hexdigest()
            key = [weights.sha256, content, owners.tolist(), rows["quality"].tolist()]
            yield Job(str(movie), files[video], key, (names.tolist(), root, movie, video, weights, crops), len(names))


def embed_stored_faces(names: list[str], root: Path, movie: str, video: str, weights: Weights, crops: int) -> Result:
    """One row for each of `names`. The names are left out: the same crops may be cached under others."""
    rows = CROPS.read(root, movie, FACE_COLUMNS, video=video)
    rows = rows[rows["trajectory"].isin(names)].groupby("trajectory").head(crops)
    return {"rows": embed_faces(rows, load_embedder(weights))[["embedding"]]}


def embed_portrait(path: Path, weights: Weights) -> Result:
    return {"rows": pd.DataFrame({"embedding": [embed_crop(portrait_crop(path), load_embedder(weights))]})}
