"""The face models. Each turns the stored crops into the view that it was trained on."""

from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mvad_names.faces.crops import CROP_SIZE
from mvad_names.models.encoders import face_encoder
from mvad_names.models.weights import Weights
from mvad_names.video.colour import Image
from mvad_names.video.frame import resize

Vectors = NDArray[np.float32]

FACE_SHAPE = 0.78  # a face box's usual width over its height


class Embedder(Protocol):
    def __call__(self, crops: Image, landmarks: NDArray[np.float64], /) -> Vectors:
        """RGB crops, (n, 160, 160, 3), and the five points in each, (n, 5, 2), to vectors of any one width."""


@cache
def load_embedder(weights: Weights) -> Embedder:
    encode = face_encoder(weights)
    return lambda crops, _: encode(_stretched(crops))


def _stretched(crops: Image) -> Image:
    """As FaceNet saw faces in training: the face box fills the square."""
    side = round(CROP_SIZE * (1 - FACE_SHAPE) / 2)
    return np.stack([resize(crop[:, side:-side], (CROP_SIZE, CROP_SIZE)) for crop in crops])
