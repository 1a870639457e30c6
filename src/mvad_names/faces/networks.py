"""MTCNN's three networks (Zhang et al., 2016), on the weights that facenet-pytorch ships.

They take uint8 RGB images of (n, height, width, 3) and stay channels-last, which is several times faster on a CPU.
They run there in every worker: their passes are too small and too many to gain from a GPU.
"""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import torch
lazy from torch import Tensor
lazy from torch.nn.functional import conv2d, linear, max_pool2d, pad, prelu

from mvad_names.errors import loading
from mvad_names.models.state import read_state
lazy from mvad_names.models.int8 import reuse_memory


class Network(NamedTuple):
    name: str
    side: int  # pixels of the square that it judges
    pools: tuple[int, ...]  # the max-pooling window after each convolution; 0 for none
    batch: int  # images a pass that still fit a CPU's cache


class Layer(NamedTuple):
    weight: Tensor
    bias: Tensor
    slope: Tensor  # of its PReLU


PNET = Network("pnet", 12, (2, 0, 0), 1)
RNET = Network("rnet", 24, (3, 3, 0), 32)
ONET = Network("onet", 48, (3, 3, 2, 0), 8)


def judge(network: Network, images: NDArray[np.uint8]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The probability of a face, and the regressions: four box offsets, then O-Net's five x and five y landmarks.

    R-Net and O-Net give (n,) and (n, values); P-Net gives them for every second pixel, (n, rows, columns, ...).
    """
    batches = torch.from_numpy(np.require(images, requirements=["C", "W"])).split(network.batch)
    with torch.inference_mode():
        outputs = torch.cat([_forward(network, batch) for batch in batches]).numpy()
    return 0.5 + 0.5 * np.tanh((outputs[..., 1] - outputs[..., 0]) / 2), outputs[..., 2:]


def _forward(network: Network, images: Tensor) -> Tensor:
    *convolutions, last, heads = _layers(network)
    x = images.permute(0, 3, 1, 2).float().sub_(127.5)
    if network is PNET:
        first, second = convolutions
        x = prelu(conv2d(x, first.weight, first.bias, stride=2), first.slope)
        for _ in range(2):
            x = x[:, : x.shape[1] // 2].maximum(x[:, x.shape[1] // 2 :])
        for layer in (second, last):
            x = prelu(conv2d(x, layer.weight, layer.bias), layer.slope)
        return conv2d(x, heads.weight[..., None, None], heads.bias).permute(0, 2, 3, 1)
    for layer, pool in zip(convolutions, network.pools, strict=True):
        x = prelu(conv2d(x, layer.weight, layer.bias), layer.slope)
        x = max_pool2d(x, pool, 2, ceil_mode=True) if pool else x
    x = prelu(linear(x.permute(0, 3, 2, 1).flatten(1), last.weight, last.bias), last.slope)
    return linear(x, heads.weight, heads.bias)


@cache
@loading("MTCNN")
def _layers(network: Network) -> list[Layer]:
    """The hidden layers, and then all the output heads as one."""
    # Importing facenet_pytorch would bring in torchvision, seconds of every worker's time.
    path = distribution("facenet-pytorch").locate_file(f"facenet_pytorch/data/{network.name}.pt")
    state = read_state(Path(str(path)))
    state["conv1.weight"] /= 128  # the networks expect pixels from -1 to 1
    names = [name.removesuffix(".bias") for name in state if name.endswith(".bias")]
    hidden = sorted(name for name in names if "_" not in name)
    layers = [
        Layer(state[f"{name}.weight"], state[f"{name}.bias"], state[f"prelu{name[-1]}.weight"]) for name in hidden
    ]
    if network is PNET:
        layers[0] = _unrolled(layers[0])
    heads = sorted(name for name in names if "_" in name)
    weight, bias = (torch.cat([state[f"{head}.{part}"].squeeze() for head in heads]) for part in ("weight", "bias"))
    reuse_memory()
    return [
        *(
            x._replace(weight=x.weight.to(memory_format=torch.channels_last)) if x.weight.ndim == 4 else x
            for x in layers
        ),
        Layer(weight, bias, torch.empty(0)),
    ]


def _unrolled(layer: Layer) -> Layer:
    """P-Net's first convolution, giving the four pixels of each pooling window as channels.

    The result is the same, but 40 channels fill a CPU's vector registers and 10 do not.
    """
    shifted = [pad(layer.weight, (x, 1 - x, y, 1 - y)) for y in (0, 1) for x in (0, 1)]
    return Layer(torch.cat(shifted), layer.bias.repeat(4), layer.slope.repeat(4))
