"""Networks as plain functions from 8-bit RGB arrays to vectors. Each is loaded once a process, and torch with it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mvad_names.models.gpus import network
from mvad_names.models.weights import Weights, dinov2_file
lazy from mvad_names.models.c3d import C3D
lazy from mvad_names.models.device import in_batches
lazy from mvad_names.models.dinov2 import Dinov2

Encoder = Callable[[NDArray[np.uint8]], NDArray[np.float32]]


@network
def image_encoder(weights: Weights | None = None) -> Encoder:
    """DINOv2: images, (n, height, width, 3), to tokens, (n, 1 + patches, 384). Given `weights` are checked.

    The sides are multiples of 14. The class token is first, and the patches follow row by row.
    """
    return partial(in_batches, Dinov2(weights.locate() if weights else dinov2_file()), size=16)


@network
def clip_encoder(weights: Weights) -> Encoder:
    """C3D: tracks, (n, 16, 112, 112, 3), to features, (n, 4096)."""
    return partial(in_batches, C3D(weights.locate()), size=2)
