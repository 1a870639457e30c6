"""Networks as plain functions from 8-bit RGB arrays to vectors. Each is loaded once a process, and torch with it."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from mvad_names.models.weights import Weights, dinov2_file
lazy from mvad_names.models.c3d import C3D
lazy from mvad_names.models.device import in_batches
lazy from mvad_names.models.dinov2 import Dinov2
lazy from mvad_names.models.facenet import FaceNet

Encoder = Callable[[NDArray[np.uint8]], NDArray[np.float32]]

STAND_IN_SIZE = 112  # the middle of a crop: DINOv2 would describe the backdrop in its corners too


@cache
def face_encoder(weights: Weights) -> Encoder:
    """Crops, (n, 160, 160, 3), to unit vectors: (n, 512) from FaceNet, (n, 384) from the stand-in."""
    if weights.kind == "stand-in":
        return _stand_in
    return partial(in_batches, FaceNet(weights.locate()), size=16)


@cache
def image_encoder(weights: Weights | None = None) -> Encoder:
    """DINOv2: images, (n, height, width, 3), to tokens, (n, 1 + patches, 384). Given `weights` are checked.

    The sides are multiples of 14. The class token is first, and the patches follow row by row.
    """
    return partial(in_batches, Dinov2(weights.locate() if weights else dinov2_file()), size=16)


@cache
def clip_encoder(weights: Weights) -> Encoder:
    """C3D: tracks, (n, 16, 112, 112, 3), to features, (n, 4096)."""
    return partial(in_batches, C3D(weights.locate()), size=2)


def _stand_in(crops: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The mean of the patch tokens, which tells drawn faces apart better than the class token does."""
    middle = slice((crops.shape[1] - STAND_IN_SIZE) // 2, (crops.shape[1] + STAND_IN_SIZE) // 2)
    vectors = image_encoder()(crops[:, middle, middle])[:, 1:].mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
