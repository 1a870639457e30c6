"""FaceNet: Inception-ResNet-v1 (Szegedy et al., 2017), run straight from a state dict of facenet-pytorch's.

Importing that package would bring in torchvision, which costs each process as much as torch does.
"""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
lazy import torch
lazy from torch import Tensor
lazy from torch.nn import functional

from mvad_names.errors import UserError
from mvad_names.files import digest
from mvad_names.models.state import as_safetensors, read_state
lazy from mvad_names.models.device import device
lazy from mvad_names.models.int8 import Convolution

LAYOUT = "dc4729bc8cf8180d8e789c7a6589b6915106aac13db83e1b1b8c0dde634b5a1c"
"""The digest of the names and shapes of that network's tensors."""
UNUSED = "logits.weight", "logits.bias", "num_batches_tracked"  # a classifier head, and counters
EPSILON = 0.001  # of its batch norms
HALVING = {
    *("conv2d_1a", "conv2d_4b", "mixed_6a.branch0", "mixed_6a.branch1.2"),
    *("mixed_7a.branch0.1", "mixed_7a.branch1.1", "mixed_7a.branch2.2"),
}
UNPADDED = {*HALVING, "conv2d_2a", "conv2d_4a"}
REPEATS = {"repeat_1": (5, 0.17), "repeat_2": (10, 0.1), "repeat_3": (5, 0.2)}  # blocks, and the scale of their sums


def check_facenet(path: Path) -> None:
    """Raises `UserError` unless the file holds this network."""
    try:
        with safe_open(as_safetensors(path), "np") as file:
            shapes = {name: file.get_slice(name).get_shape() for name in file.offset_keys()}
            used = {name.removeprefix("module."): shape for name, shape in shapes.items() if not name.endswith(UNUSED)}
            if digest(sorted(used.items())) != LAYOUT:
                raise UserError(f"{path} is not a state dict of facenet-pytorch's InceptionResnetV1.")
            if not all(np.isfinite(file.get_tensor(name)).all() for name in shapes):
                raise UserError(f"{path} is damaged: some of its weights are not numbers. Get the file again.")
    except SafetensorError as error:
        raise UserError(f"{path} is damaged ({error}). Get the file again.") from None


class FaceNet:
    def __init__(self, path: Path) -> None:
        state = read_state(path)
        weight, bias = _folded(state, "conv2d_1a.conv", "conv2d_1a.bn")
        # The network takes (pixel - 127.5) / 128. Its first convolution has no padding, so it can do that itself.
        self._layers = {"conv2d_1a": Convolution(weight / 128, bias - weight.sum((1, 2, 3)) * 127.5 / 128, 2, False)}
        for name in (key.removesuffix(".conv.weight") for key in state if key.endswith(".conv.weight")):
            if name not in self._layers:
                tensors = _folded(state, f"{name}.conv", f"{name}.bn")
                self._layers[name] = Convolution(*tensors, 1 + (name in HALVING), name not in UNPADDED)
        for name in (key.removesuffix(".weight") for key in state if key.endswith(".conv2d.weight")):
            self._layers[name] = Convolution(state[f"{name}.weight"], state[f"{name}.bias"], 1, False, relu=False)
        self._head = [tensor.to(device()) for tensor in _folded(state, "last_linear", "last_bn")]

    def __call__(self, faces: Tensor) -> Tensor:
        """RGB from 0 to 255, (n, 160, 160, 3), to unit vectors, (n, 512)."""
        x = self._chain(faces.permute(0, 3, 1, 2).float(), "conv2d_1a", "conv2d_2a", "conv2d_2b")
        x = self._chain(functional.max_pool2d(x, 3, 2), "conv2d_3b", "conv2d_4a", "conv2d_4b")
        for (repeat, (blocks, scale)), reduction in zip(REPEATS.items(), ("mixed_6a", "mixed_7a", None), strict=True):
            for number in range(blocks):
                x = self._residual(x, f"{repeat}.{number}", scale).relu_()
            if reduction:
                x = torch.cat([*self._branches(x, reduction), functional.max_pool2d(x, 3, 2)], dim=1)
        return functional.normalize(functional.linear(self._residual(x, "block8", 1).mean(dim=(2, 3)), *self._head))

    def _residual(self, x: Tensor, block: str, scale: float) -> Tensor:
        return x.add_(self._layers[f"{block}.conv2d"](torch.cat(self._branches(x, block), dim=1)), alpha=scale)

    def _branches(self, x: Tensor, block: str) -> list[Tensor]:
        branches = ([name for name in self._layers if name.startswith(f"{block}.branch{n}")] for n in range(3))
        return [self._chain(x, *sorted(names)) for names in branches if names]

    def _chain(self, x: Tensor, *names: str) -> Tensor:
        for name in names:
            x = self._layers[name](x)
        return x


def _folded(state: dict[str, Tensor], layer: str, norm: str) -> tuple[Tensor, Tensor]:
    """The weight and bias of a layer with the batch norm that follows it."""
    gain, weight = state[f"{norm}.weight"] / (state[f"{norm}.running_var"] + EPSILON).sqrt(), state[f"{layer}.weight"]
    bias = state[f"{norm}.bias"] - gain * state[f"{norm}.running_mean"]
    return weight * gain.view(-1, *[1] * (weight.ndim - 1)), bias
