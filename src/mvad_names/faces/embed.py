"""From crops to vectors."""

from collections.abc import Sequence
from itertools import batched

import numpy as np
import pandas as pd

from mvad_names.faces.crops import Crop, best_and_spread
from mvad_names.faces.embedders import Embedder, Vectors
from mvad_names.models.siglip import embed_images
from mvad_names.video.frame import resize
from mvad_names.video.jpeg import decode

AT_ONCE = 128  # pictures; one long take may have thousands
LEAST_SAY = 0.1  # added to a crop's quality, from 0 to 1, so that poor crops still average out each other's noise


def embed_faces(crops: pd.DataFrame, embedder: Embedder) -> pd.DataFrame:
    """From rows of `CROPS`, each trajectory's mean `embedding`, in which a better crop counts for more."""
    vectors = _embed(crops["jpeg"].tolist(), crops["landmarks"].tolist(), embedder)
    owners, names = pd.factorize(crops["trajectory"])
    sums = np.zeros((len(names), vectors.shape[1]), np.float32)
    np.add.at(sums, owners, vectors * (LEAST_SAY + crops[["quality"]].to_numpy()))
    return pd.DataFrame({"trajectory": names, "embedding": list(sums / np.linalg.norm(sums, axis=1, keepdims=True))})


def embed_persons(crops: pd.DataFrame, count: int, size: int) -> pd.DataFrame:
    """From rows of `CROPS`, an `embedding` of the whole person in some, seen at `size` pixels square."""
    chosen = pd.concat(own.iloc[best_and_spread(own["frame"], count)] for _, own in crops.groupby("trajectory"))
    pictures = (resize(decode(jpeg), (size, size)) for jpeg in chosen["person_jpeg"])
    vectors = [vector for part in batched(pictures, AT_ONCE, strict=False) for vector in embed_images(np.stack(part))]
    return chosen[["trajectory", "frame"]].assign(embedding=vectors)


def embed_crop(crop: Crop, embedder: Embedder) -> Vectors:
    return _embed([crop.jpeg], [crop.landmarks], embedder)[0]


def _embed(jpegs: Sequence[bytes], landmarks: Sequence[Sequence[float]], embedder: Embedder) -> Vectors:
    vectors = embedder(np.stack([decode(jpeg) for jpeg in jpegs]), np.reshape(landmarks, (-1, 5, 2)))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
