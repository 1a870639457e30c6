"""The face models. To add one, write an `Embedder`, list it in `EMBEDDERS`, and let `face_weights` name its kind."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mvad_names.errors import UserError
from mvad_names.files import sha256
from mvad_names.models.download import Unavailable
from mvad_names.models.gpus import network
from mvad_names.models.weights import FACENET_FILES, Weights, dinov2_file, facenet_file
lazy from mvad_names.models import arcface, device, dinov2, facenet
lazy from mvad_names.video.frame import resize

Images = NDArray[np.uint8]
Landmarks = NDArray[np.float64]
Vectors = NDArray[np.float32]

FACE_SHAPE = 0.78  # a face box's usual width over its height
STAND_IN_RIM = 24  # pixels left out on each side of a crop: DINOv2 would describe the backdrop in its corners too


class Embedder(Protocol):
    """It is made from its weights file, and raises `UserError` if the file is not its own."""

    def __call__(self, crops: Images, landmarks: Landmarks) -> Vectors:
        """RGB crops, (n, 160, 160, 3), and the five points in each, (n, 5, 2), to vectors of any width and length."""


class FaceNet:
    def __init__(self, path: Path) -> None:
        self._network = facenet.FaceNet(path)

    def __call__(self, crops: Images, landmarks: Landmarks) -> Vectors:
        return device.in_batches(self._network, _stretched(crops), size=16)


class ArcFace:
    def __init__(self, path: Path) -> None:
        self._network = arcface.ArcFace(path)

    def __call__(self, crops: Images, landmarks: Landmarks) -> Vectors:
        return self._network(np.stack(list(map(arcface.align, crops, landmarks, strict=True))))


class StandIn:
    """The mean of DINOv2's patch tokens, which tells drawn faces apart better than its class token does."""

    def __init__(self, path: Path) -> None:
        self._network = dinov2.Dinov2(path)

    def __call__(self, crops: Images, landmarks: Landmarks) -> Vectors:
        middle = slice(STAND_IN_RIM, -STAND_IN_RIM)
        return device.in_batches(self._network, _stretched(crops)[:, middle, middle], size=16)[:, 1:].mean(axis=1)


EMBEDDERS: dict[str, Callable[[Path], Embedder]] = {
    **dict.fromkeys(["facenet", *FACENET_FILES], FaceNet),
    "arcface": ArcFace,
    "stand-in": StandIn,
}
"""By `Weights.kind`."""


@network
def face_embedder(weights: Weights) -> Embedder:
    return EMBEDDERS[weights.kind](weights.locate())


def face_weights(name: str, file: Path | None, on_demo: bool) -> Weights:
    """Obtain and check what `embed.weights` names. Only the demo falls back on the stand-in: it confuses real faces."""
    if name == "stand-in":
        return Weights(name, sha256(dinov2_file()))
    if file and not file.is_file():
        choices = "vggface2, casia-webface, or the path of a state dict or an ONNX file"
        raise UserError(f"params.yaml: there is no file {file}. Set `embed.weights` to {choices}.")
    try:
        path = file or facenet_file(name)
    except Unavailable as error:
        if on_demo:
            return face_weights("stand-in", None, on_demo)
        raise Unavailable(f"FaceNet's {error} Or keep it anywhere and set `embed.weights` to its path.") from None
    kind = name if file is None else "arcface" if file.suffix.lower() == ".onnx" else "facenet"
    if EMBEDDERS[kind] is FaceNet:
        facenet.check_facenet(path)  # far quicker than loading it
    else:
        EMBEDDERS[kind](path)
    return Weights(kind, sha256(path), file)


def _stretched(crops: Images) -> Images:
    """As FaceNet saw faces in training: the face box fills the square."""
    size = crops.shape[1]
    side = round(size * (1 - FACE_SHAPE) / 2)
    return np.stack([resize(crop[:, side:-side], (size, size)) for crop in crops])
