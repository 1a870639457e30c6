"""The work of `embed`, as jobs. Each reads its own crops, since those of a whole source would not fit in memory."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mvad_names.cache import Result
from mvad_names.faces.appearance import describe_appearance
from mvad_names.faces.crops import portrait_crop
from mvad_names.faces.embed import embed_crop, embed_faces, embed_persons
from mvad_names.faces.embedders import face_embedder
from mvad_names.models.weights import Weights
from mvad_names.parallel import Job
from mvad_names.params.faces import EmbedParams
from mvad_names.tables.faces import APPEARANCE, EMBEDDINGS, PERSONS
from mvad_names.tables.tracks import CROPS

TRAJECTORIES_A_JOB = 64
FACE_INPUTS = ["quality", "jpeg", "landmarks"]
PERSON_INPUTS = [*FACE_INPUTS, "frame", "person_jpeg", "person_face", "backdrop"]


class Batch(NamedTuple):
    """Some of a video's trajectories."""

    root: Path
    movie: str
    video: str
    trajectories: list[str]

    def read(self, columns: Sequence[str]) -> pd.DataFrame:
        """A `trajectory` is its place in `trajectories`: results are cached by content, and may serve other ids."""
        rows = CROPS.read(self.root, self.movie, ["trajectory", *columns], video=self.video)
        rows = rows[rows["trajectory"].isin(self.trajectories)]
        return rows.assign(trajectory=pd.Index(self.trajectories).get_indexer(pd.Index(rows["trajectory"])))

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(trajectory=[self.trajectories[place] for place in rows["trajectory"]])


def embedding_jobs(root: Path, videos: pd.DataFrame, params: EmbedParams, face_model: Weights | None) -> Iterator[Job]:
    """Jobs for `embed_batch`, keyed by the crops' own bytes: tracks that did not change are not redone."""
    columns = FACE_INPUTS if face_model else PERSON_INPUTS
    settings = [face_model.sha256, params.crops] if face_model else [params.person_size, params.person_crops]
    for movie, group in videos.groupby("movie"):
        files = dict(zip(group["video"], group["file"], strict=True))
        stored = CROPS.read(root, str(movie), ["video", "trajectory", *columns])
        number = stored.groupby("video")["trajectory"].transform(lambda names: pd.factorize(names)[0])
        for (video, _), rows in stored.groupby([stored["video"], number // TRAJECTORIES_A_JOB]):
            owners, names = pd.factorize(rows["trajectory"])
            content = sha256(b"".join(map(_as_bytes, rows[columns].to_numpy().ravel()))).hexdigest()
            key = [*settings, content, owners.tolist()]
            batch = Batch(root, str(movie), str(video), names.tolist())
            yield Job(batch.movie, files[video], key, (batch, params, face_model), len(rows))


def embed_batch(batch: Batch, params: EmbedParams, face_model: Weights | None) -> Result:
    """Rows by table name: of the faces, or with no face model of the whole persons. The networks see the best crops.

    The two are cached apart, so that trying another face model is quick, but one set of workers does both.
    """
    stored = batch.read(FACE_INPUTS if face_model else PERSON_INPUTS)
    if face_model:
        best = stored.groupby("trajectory").head(params.crops)
        return {EMBEDDINGS.name: embed_faces(best, face_embedder(face_model))}
    persons = embed_persons(stored, params.person_crops, params.person_size)
    return {PERSONS.name: persons, APPEARANCE.name: describe_appearance(stored)}


def embed_portrait(path: Path, face_model: Weights) -> Result:
    return {"rows": pd.DataFrame({"embedding": [embed_crop(portrait_crop(path), face_embedder(face_model))]})}


def _as_bytes(value: bytes | ArrayLike) -> bytes:
    return value if isinstance(value, bytes) else np.asarray(value).tobytes()
