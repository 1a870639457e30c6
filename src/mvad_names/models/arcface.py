"""A face model of the ArcFace kind (Deng et al., 2019) from an ONNX file. OpenCV runs it, on the CPU."""

from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np
import onnx
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from mvad_names.errors import UserError

SIDE = 112  # pixels
TEMPLATE = np.array(
    [[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]]
)
"""Where InsightFace puts the eyes, the nose and the corners of the mouth."""
SCALING = {"Sub", "Mul", "Div", "BatchNormalization"}
"""Files that come from MXNet scale the pixels themselves, with these, ahead of their first convolution."""


class ArcFace:
    def __init__(self, path: Path) -> None:
        """Raises `UserError` unless the file holds such a network."""
        try:
            model = onnx.load(path, load_external_data=False)
        except DecodeError:
            raise UserError(f"{path} is damaged, or is not an ONNX file. Get it again.") from None
        graph = model.graph
        if any(map(onnx.external_data_helper.uses_external_data, graph.initializer)):
            # Only this file is hashed, so a change of the other would go unnoticed.
            raise UserError(f"{path} keeps its weights in another file. Export it with `external_data=False`.")
        constants = {tensor.name for tensor in graph.initializer}
        inputs = [value.type.tensor_type.shape.dim for value in graph.input if value.name not in constants]
        if [[side.dim_value for side in shape[1:]] for shape in inputs] != [[3, SIDE, SIDE]] or len(graph.output) != 1:
            raise UserError(f"{path} is not of the ArcFace kind: one input of (n, 3, {SIDE}, {SIDE}), and one output.")
        first_steps = takewhile(lambda step: step != "Conv", (node.op_type for node in graph.node))
        self._scales_pixels = not SCALING.isdisjoint(first_steps)
        try:
            self._network = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8))
            self._embed(np.zeros((SIDE, SIDE, 3), np.uint8))
        except cv2.error as error:
            raise UserError(f"OpenCV cannot run {path}: {' '.join(error.err.split())}") from None

    def __call__(self, faces: NDArray[np.uint8]) -> NDArray[np.float32]:
        """Aligned RGB faces, (n, 112, 112, 3), to vectors. One at a time, as many files fix the batch at 1."""
        return np.stack([self._embed(face) for face in faces])

    def _embed(self, face: NDArray[np.uint8]) -> NDArray[np.float32]:
        pixels = face if self._scales_pixels else face / 127.5 - 1
        self._network.setInput(np.ascontiguousarray(pixels.transpose(2, 0, 1)[None], np.float32))
        return self._network.forward().astype(np.float32).ravel()


def align(image: NDArray[np.uint8], landmarks: NDArray[np.float64]) -> NDArray[np.uint8]:
    """The face turned, scaled and moved so that its landmarks, (5, 2), lie nearest the template by least squares."""
    points, targets = landmarks @ [1, 1j], TEMPLATE @ [1, 1j]  # as complex numbers, such a map is `a * point + b`
    (a, b), *_ = np.linalg.lstsq(np.column_stack([points, np.ones(5)]), targets)
    matrix = np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag]])
    return np.asarray(cv2.warpAffine(image, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE), np.uint8)
