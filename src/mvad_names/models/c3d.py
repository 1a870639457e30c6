"""C3D (Tran et al., 2015) up to `fc7`, from the Sports-1M state dict in the layout of DavideA/c3d-pytorch."""

from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from mvad_names.errors import UserError
from mvad_names.models.device import device
from mvad_names.models.state import read_state

URL = "http://imagelab.ing.unimore.it/files/c3d_pytorch/c3d.pickle"
WIDTH = 4096

_CONVOLUTIONS = {
    "conv1": (64, 3),
    "conv2": (128, 64),
    "conv3a": (256, 128),
    "conv3b": (256, 256),
    "conv4a": (512, 256),
    "conv4b": (512, 512),
    "conv5a": (512, 512),
    "conv5b": (512, 512),
}
SHAPES = {name: (*channels, 3, 3, 3) for name, channels in _CONVOLUTIONS.items()} | {
    "fc6": (WIDTH, 8192),
    "fc7": (WIDTH, WIDTH),
}
# The weights come from Caffe, which fed BGR less Sports-1M's mean. The reference's own script omits both steps.
_MEAN_BGR = (90.25, 97.66, 101.41)


class C3D:
    def __init__(self, path: Path) -> None:
        """Raises `UserError` unless the file holds every layer. Nothing is ever left at random values."""
        state = read_state(path)
        for name, shape in SHAPES.items():
            for key, wanted in ((f"{name}.weight", shape), (f"{name}.bias", shape[:1])):
                if key not in state or state[key].shape != wanted:
                    raise UserError(f"{path} is not C3D's state dict: it has no `{key}` of {wanted}. Get {URL}.")
        self._layers = {
            name: (state[f"{name}.weight"].to(device()), state[f"{name}.bias"].to(device())) for name in SHAPES
        }

    def __call__(self, tracks: Tensor) -> Tensor:
        """RGB from 0 to 255, (n, 16, 112, 112, 3), to the paper's "last but one" layer, (n, 4096)."""
        x = (tracks.flip(-1) - torch.tensor(_MEAN_BGR, device=tracks.device)).permute(0, 4, 1, 2, 3)
        x = F.max_pool3d(self._convolve(x, "conv1"), (1, 2, 2))
        x = F.max_pool3d(self._convolve(x, "conv2"), 2)
        x = F.max_pool3d(self._convolve(x, "conv3a", "conv3b"), 2)
        x = F.max_pool3d(self._convolve(x, "conv4a", "conv4b"), 2)
        x = F.max_pool3d(self._convolve(x, "conv5a", "conv5b"), 2, padding=(0, 1, 1))
        x = F.linear(x.flatten(1), *self._layers["fc6"]).relu_()
        return F.linear(x, *self._layers["fc7"]).relu_()

    def _convolve(self, x: Tensor, *names: str) -> Tensor:
        for name in names:
            x = F.conv3d(x, *self._layers[name], padding=1).relu_()
        return x
