"""Where networks run, and in batches of what size. Neither is a parameter: results differ only by rounding."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from mvad_names.errors import UserError

GPU_BATCH_FACTOR = 16


@cache
def device() -> torch.device:
    """The one that `MVAD_NAMES_DEVICE` names, else a CUDA GPU if one works, else the CPU."""
    named = os.environ.get("MVAD_NAMES_DEVICE")
    try:
        chosen = torch.ones(1, device=named or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError, ImportError) as error:  # which of them depends on how torch was built
        cause = str(error).partition("\n")[0]
        if named:
            raise UserError(f"MVAD_NAMES_DEVICE is {named!r}, which torch cannot use ({cause}): try `cpu`.") from None
        print(f"The GPU cannot be used ({cause}), so this process uses the CPU.", file=sys.stderr)
        return torch.device("cpu")
    if chosen.type == "cuda":
        torch.backends.cudnn.deterministic = True
        torch.backends.cudnn.allow_tf32 = False  # its 10-bit products would move vectors by more than rounding
    return chosen


def in_batches(function: Callable[[torch.Tensor], torch.Tensor], inputs: NDArray[Any], size: int) -> NDArray[Any]:
    """Apply `function` to the rows of `inputs` on the device, without gradients.

    `size` is the batch that suits a CPU. A GPU gets a larger one, which is halved whenever memory runs out.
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
        except torch.OutOfMemoryError:
            if len(rows) <= 1:
                raise UserError(
                    "The GPU's memory is full: set MVAD_NAMES_WORKERS lower, or MVAD_NAMES_DEVICE=cpu."
                ) from None
            size = len(rows) // 2
    return np.concatenate(results)
