"""FaceNet's Inception-ResNet-v1, run straight from facenet-pytorch's state dict.

That library's own module gives the same vectors, and the tests hold this one to it. Here each batch norm is folded
into its convolution, tensors are channels-last, and no worker spends seconds on importing torchvision.
"""

from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from mvad_names.errors import UserError
from mvad_names.models.device import device
from mvad_names.models.state import State, read_state

SIZE, WIDTH = 160, 512
_EPSILON = 1e-3  # of the batch norms
_BLOCKS = {"repeat_1": (5, 0.17), "repeat_2": (10, 0.10), "repeat_3": (5, 0.20)}  # how many, and the residual's scale


class FaceNet:
    def __init__(self, path: Path) -> None:
        """Raises `UserError` unless the file holds this network. A classifier head in it is ignored."""
        state = read_state(path)
        try:
            self._layers = _fold(state)
            with torch.inference_mode():
                vector = self(torch.zeros(1, SIZE, SIZE, 3, device=device()))
        except torch.OutOfMemoryError:
            raise
        except (KeyError, RuntimeError):
            vector = torch.empty(0)
        if vector.shape != (1, WIDTH) or not vector.isfinite().all():
            raise UserError(f"{path} is not a state dict of facenet-pytorch's InceptionResnetV1.")

    def __call__(self, faces: Tensor) -> Tensor:
        """RGB from 0 to 255, (n, 160, 160, 3), to unit vectors, (n, 512)."""
        x = (faces.permute(0, 3, 1, 2).float() - 127.5) / 128
        x = self._conv("conv2d_1a", x, stride=2)
        x = self._conv("conv2d_2a", x, padded=False)
        x = F.max_pool2d(self._conv("conv2d_2b", x), 3, 2)
        x = self._conv("conv2d_3b", x)
        x = self._conv("conv2d_4a", x, padded=False)
        x = self._conv("conv2d_4b", x, stride=2)
        x = self._reduce("mixed_6a", self._repeat("repeat_1", x))
        x = self._reduce("mixed_7a", self._repeat("repeat_2", x))
        x = self._residual("block8", self._repeat("repeat_3", x), scale=1)
        return F.normalize(F.linear(x.mean((2, 3)), *self._layers["last_linear"]))

    def _repeat(self, name: str, x: Tensor) -> Tensor:
        count, scale = _BLOCKS[name]
        for number in range(count):
            x = self._residual(f"{name}.{number}", x, scale).relu_()
        return x

    def _residual(self, block: str, x: Tensor, scale: float) -> Tensor:
        branches = torch.cat(self._branches(block, x, stride=1), 1)
        return x.add_(F.conv2d(branches, *self._layers[f"{block}.conv2d"]), alpha=scale)

    def _reduce(self, block: str, x: Tensor) -> Tensor:
        return torch.cat([*self._branches(block, x, stride=2), F.max_pool2d(x, 3, 2)], 1)

    def _branches(self, block: str, x: Tensor, stride: int) -> list[Tensor]:
        """A branch is a chain of convolutions, of which the last has the `stride`."""
        outputs = []
        for branch in range(3):
            if names := sorted(name for name in self._layers if name.startswith(f"{block}.branch{branch}")):
                y = x
                for name in names[:-1]:
                    y = self._conv(name, y)
                outputs.append(self._conv(names[-1], y, stride))
        return outputs

    def _conv(self, name: str, x: Tensor, stride: int = 1, padded: bool = True) -> Tensor:
        weight, bias = self._layers[name]
        padding = [side // 2 for side in weight.shape[2:]] if padded and stride == 1 else 0
        return F.conv2d(x, weight, bias, stride, padding).relu_()


def _fold(state: State) -> dict[str, tuple[Tensor, Tensor]]:
    """Each layer's weight and bias on the device, with the batch norm that follows it folded in."""

    def folded(weight: Tensor, norm: str) -> tuple[Tensor, Tensor]:
        gain = state[f"{norm}.weight"] * (state[f"{norm}.running_var"] + _EPSILON).rsqrt()
        return weight * gain.view(-1, *[1] * (weight.ndim - 1)), state[f"{norm}.bias"] - gain * state[
            f"{norm}.running_mean"
        ]

    layers = {}
    for key, weight in state.items():
        if key.endswith(".conv.weight"):
            name = key.removesuffix(".conv.weight")
            layers[name] = folded(weight, f"{name}.bn")
        elif key.endswith(".conv2d.weight"):
            name = key.removesuffix(".weight")
            layers[name] = weight, state[f"{name}.bias"]
    layers = {name: (w.contiguous(memory_format=torch.channels_last), b) for name, (w, b) in layers.items()}
    layers["last_linear"] = folded(state["last_linear.weight"], "last_bn")
    return {name: (weight.to(device()), bias.to(device())) for name, (weight, bias) in layers.items()}
