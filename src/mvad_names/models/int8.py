"""Layers that multiply in 8-bit integers on a processor where that is faster, and in floating point elsewhere.

Inputs are scaled by their own range as they come, so no data is needed for calibration. The kernels are oneDNN's,
inside torch. Weights take 7 bits, since AVX2 adds pairs of products in 16 bits, which 8 would overflow.
"""

from functools import cache

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mvad_names.models.device import device, precision

LARGEST_WEIGHT = 63
TINY = 1e-12  # the range of an input that is all zeros


@cache
def is_faster() -> bool:
    """On x86 since 2013: twice as fast with AVX2 alone, and more with VNNI."""
    has_kernels = torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2", False)
    return has_kernels and device().type == "cpu"


class Linear:
    """`floor` is a value that no input lies below, which gains the inputs a bit. `exact` keeps floating point."""

    def __init__(self, weight: Tensor, bias: Tensor, floor: float | None = None, exact: bool = False) -> None:
        self._floor, self._exact = floor, exact or not is_faster()
        if self._exact:
            self._weight, self._bias = weight.to(device(), precision()), bias.to(device(), precision())
        else:
            integers, self._steps, self._zeros = _quantize(weight)
            self._weight = torch.ops.onednn.qlinear_prepack(integers, None)
            self._bias = bias + floor * weight.sum(dim=1) if floor else bias

    def __call__(self, x: Tensor) -> Tensor:
        """Each row has a scale of its own, since a few of a transformer's tokens are far larger than the rest."""
        if self._exact:
            return functional.linear(x.to(precision()), self._weight, self._bias).float()
        high = x.amax(dim=-1, keepdim=True)
        if self._floor is None:
            step, zero = high.maximum(-x.amin(dim=-1, keepdim=True)) / 127 + TINY, 128
            scaled = (x / step).add_(zero + 0.5)
        else:
            step, zero = (high - self._floor) / 255 + TINY, 0
            scaled = (x / step).add_(0.5 - self._floor / step)
        integers = torch.from_numpy(scaled.numpy().astype(np.uint8))  # NumPy casts several times faster than torch
        weights = self._weight, self._steps, self._zeros
        y = torch.ops.onednn.qlinear_pointwise(integers, 1.0, zero, *weights, None, 1.0, 0, x.dtype, "none", [], "")
        return y.mul_(step).add_(self._bias)


class Convolution:
    """For inputs that are not negative, as after a ReLU. It is followed by one too, unless `relu` is false."""

    def __init__(self, weight: Tensor, bias: Tensor, stride: int, padded: bool, relu: bool = True) -> None:
        self._geometry = [stride] * 2, [side // 2 * padded for side in weight.shape[2:]], [1, 1], 1
        self._bias, self._relu = bias.to(device()), relu
        if is_faster():
            integers, self._steps, self._zeros = _quantize(weight)
            self._weight = torch.ops.onednn.qconv_prepack(integers, self._steps, 1.0, 0, *self._geometry, None)
        else:
            self._weight = weight.to(device(), memory_format=torch.channels_last)

    def __call__(self, x: Tensor) -> Tensor:
        if not is_faster():
            y = functional.conv2d(x, self._weight, self._bias, *self._geometry)
            return y.relu_() if self._relu else y
        pixels = x.permute(0, 2, 3, 1).numpy()
        step = pixels.max().item() / 255 + TINY
        integers = cv2.convertScaleAbs(pixels.reshape(-1, x.shape[1]), alpha=1 / step).reshape(pixels.shape)
        inputs = torch.from_numpy(integers).permute(0, 3, 1, 2), step, 0
        weights = self._weight, self._steps, self._zeros, self._bias
        after = "relu" if self._relu else "none"
        return torch.ops.onednn.qconv_pointwise(*inputs, *weights, *self._geometry, 1.0, 0, x.dtype, after, [], "")


@cache
def reuse_memory() -> None:
    """Once glibc has freed a block this large, it reuses such memory; else it maps fresh pages for every layer."""
    np.empty(30 * 2**20, np.uint8)


def _quantize(weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The integers, and each output's step and zero point."""
    reuse_memory()
    rows = weight.flatten(1)
    steps = rows.amax(dim=1).maximum(-rows.amin(dim=1)) / LARGEST_WEIGHT + TINY
    integers = (rows / steps[:, None]).round_().to(torch.int8).reshape(weight.shape)
    return integers, steps, torch.zeros(len(steps), dtype=torch.int64)
