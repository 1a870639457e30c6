"""Where networks run, and in batches of what size. Neither is a parameter: results differ only by rounding."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from mvad_names.errors import UserError, is_out_of_memory

GPU_BATCH_FACTOR = 16

_preferred: str | None = None


def gpu_names() -> list[str]:
    """The one that `MVAD_NAMES_DEVICE` names, else each CUDA GPU or Apple's MPS. No context is made on any."""
    if (named := os.environ.get("MVAD_NAMES_DEVICE")) and named != "cuda":
        return [named]
    if count := torch.cuda.device_count():
        return [f"cuda:{index}" for index in range(count)]
    return [named] if named else ["mps"] * torch.backends.mps.is_available()


def prefer(gpu: str) -> None:
    """Use that one of several GPUs in this process."""
    global _preferred
    _preferred = gpu


@cache
def device() -> torch.device:
    """A GPU if one works, else the CPU."""
    try:
        chosen = torch.ones(1, device=_preferred or next(iter(gpu_names()), "cpu")).device
    except (RuntimeError, AssertionError, ImportError) as error:  # which of them depends on how torch was built
        cause = str(error).partition("\n")[0]
        if named := os.environ.get("MVAD_NAMES_DEVICE"):
            raise UserError(f"MVAD_NAMES_DEVICE is {named!r}, which torch cannot use ({cause}): try `cpu`.") from None
        print(f"The GPU cannot be used ({cause}), so this process uses the CPU.", file=sys.stderr)
        return torch.device("cpu")
    if chosen.type == "cuda":
        torch.backends.cudnn.deterministic = True
        torch.backends.cudnn.allow_tf32 = False  # its 10-bit products would move vectors by more than rounding
    return chosen


@cache
def precision() -> torch.dtype:
    """bfloat16 on a processor with instructions for it, where it is several times faster. On others it is slower."""
    has_it = any(map(torch.cpu.get_capabilities().get, ["avx512_bf16", "amx_bf16"]))
    return torch.bfloat16 if has_it and device().type == "cpu" else torch.float32


def in_batches(function: Callable[[torch.Tensor], torch.Tensor], inputs: NDArray[Any], size: int) -> NDArray[Any]:
    """Apply `function` to the rows of `inputs` on the device, without gradients.

    `size` is the batch that suits a CPU. A GPU gets a larger one. Either is halved whenever memory runs out.
    With no rows, `function` is called once on the empty batch, for the shape of the result.
    """
    size *= 1 if device().type == "cpu" else GPU_BATCH_FACTOR
    results: list[NDArray[Any]] = []
    done = 0
    while done < len(inputs) or not results:
        rows = np.require(inputs[done : done + size], requirements=["C", "W"])
        try:
            with torch.inference_mode():
                results.append(function(torch.from_numpy(rows).to(device())).cpu().numpy())
            done += len(rows)
        except (RuntimeError, MemoryError) as error:
            if len(rows) <= 1 or not is_out_of_memory(error):
                raise
            size = len(rows) // 2
    return np.concatenate(results)
