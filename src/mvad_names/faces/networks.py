"""MTCNN's three networks (Zhang et al., 2016), on the weights that facenet-pytorch ships.

They take uint8 RGB images of (n, height, width, 3) and stay channels-last, which is several times faster on a CPU.
"""

from functools import cache
from importlib.metadata import distribution
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from torch import Tensor


class Network(NamedTuple):
    name: str
    side: int  # pixels of the square that it judges
    pools: tuple[int, ...]  # the max-pooling window after each convolution; 0 for none
    batch: int  # images a pass that still fit a CPU's cache


PNET = Network("pnet", 12, (2, 0, 0), 1)
RNET = Network("rnet", 24, (3, 3, 0), 32)
ONET = Network("onet", 48, (3, 3, 2, 0), 8)


def judge(network: Network, images: NDArray[np.uint8]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The probability of a face, and the regressions: four box offsets, then O-Net's five x and five y landmarks.

    R-Net and O-Net give (n,) and (n, values); P-Net gives them for every second pixel, (n, rows, columns, ...).
    """
    from mvad_names.models.device import in_batches  # it imports torch, which only workers need

    outputs = in_batches(lambda batch: _forward(network, batch), images, network.batch)
    return 0.5 + 0.5 * np.tanh((outputs[..., 1] - outputs[..., 0]) / 2), outputs[..., 2:]


def _forward(network: Network, images: "Tensor") -> "Tensor":
    from torch.nn import functional

    weights = _weights(network, str(images.device))
    x = images.permute(0, 3, 1, 2).float().sub_(127.5).div_(128)
    for layer, pool in enumerate(network.pools, 1):
        x = functional.conv2d(x, weights[f"conv{layer}.weight"], weights[f"conv{layer}.bias"])
        x = functional.prelu(x, weights[f"prelu{layer}.weight"])
        if pool:
            x = functional.max_pool2d(x, pool, 2, ceil_mode=True)
    if network is PNET:
        x = x.permute(0, 2, 3, 1)
    else:
        layer = len(network.pools) + 1
        x = x.permute(0, 3, 2, 1).flatten(1)
        x = functional.linear(x, weights[f"dense{layer}.weight"], weights[f"dense{layer}.bias"])
        x = functional.prelu(x, weights[f"prelu{layer}.weight"])
    return functional.linear(x, weights["heads.weight"], weights["heads.bias"])


@cache
def _weights(network: Network, device: str) -> dict[str, "Tensor"]:
    import torch

    # Importing facenet_pytorch would bring in torchvision, a second of every worker's time.
    path = distribution("facenet-pytorch").locate_file(f"facenet_pytorch/data/{network.name}.pt")
    state = torch.load(str(path), map_location=device, weights_only=True)
    heads = sorted(name.removesuffix(".bias") for name in state if "_" in name and name.endswith(".bias"))
    state["heads.weight"] = torch.cat([state[f"{head}.weight"].flatten(1) for head in heads])
    state["heads.bias"] = torch.cat([state[f"{head}.bias"] for head in heads])
    return {
        name: value.contiguous(memory_format=torch.channels_last if value.ndim == 4 else torch.contiguous_format)
        for name, value in state.items()
    }
