"""The one training loop. A run that is killed goes on from its last checkpoint, and a finished one is not repeated."""

import functools
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from mvad_names.errors import UserError, is_out_of_memory
from mvad_names.models.device import device
from mvad_names.models.trained import load_arrays, save_arrays
from mvad_names.params.entities import Schedule
from mvad_names.progress import progress

CHECKPOINT_SECONDS = 20  # at least, between two checkpoints
CHECKPOINT_SHARE = 0.05  # of the time, at most, goes into writing checkpoints
WARM_UP = 0.05  # of the steps
WEIGHT_DECAY = 1e-4  # as in DETR and MDETR


def trainable(model: nn.Module) -> dict[str, Tensor]:
    """The weights that training changes. The rest come back from wherever the model started."""
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def as_arrays(tensors: Mapping[str, Tensor]) -> dict[str, NDArray[Any]]:
    return {name: tensor.numpy(force=True) for name, tensor in tensors.items()}


def as_tensors(arrays: Mapping[str, NDArray[Any]]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def fit(
    model: nn.Module,
    loss: Callable[[list[int]], Tensor],
    examples: int,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
    *,
    max_norm: float = 1.0,
    rate_factors: Mapping[str, float] | None = None,
) -> None:
    """Minimise `loss`, which gets the numbers of a batch's examples, with AdamW.

    The learning rate rises, then falls linearly to 0. `rate_factors` scales it for the weights under some prefixes.
    A step's batch and random draws follow from `seed` and its number alone, which is what makes resuming exact.
    """
    weights = trainable(model.to(device()))
    rates = {name: schedule.learning_rate * _rate_factor(name, rate_factors or {}) for name in weights}
    groups = [
        {"params": [weights[name] for name in weights if rates[name] == rate], "peak": rate}
        for rate in sorted(set(rates.values()))
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
    if done := _restore(checkpoint, weights, optimiser):
        print(f"{checkpoint.stem}: {done} of {schedule.steps} steps are done already.", file=sys.stderr)
    due = time.monotonic() + CHECKPOINT_SECONDS
    model.train()
    steps = range(done, schedule.steps)
    for step in progress(checkpoint.stem, steps, schedule.steps, done):
        torch.manual_seed(int(np.random.SeedSequence([seed, step]).generate_state(1)[0]))
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min((step + 1) / (WARM_UP * schedule.steps), 1 - step / schedule.steps)
        optimiser.zero_grad()
        try:
            loss(_batch(examples, schedule.batch_size, seed, step)).backward()
            norm = nn.utils.clip_grad_norm_(weights.values(), max_norm)
            optimiser.step()
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
            raise UserError("Memory ran out; lower `batch_size` in pipelines/entities/params.yaml.") from None
        if not norm.isfinite():
            raise UserError("Training diverged; lower `learning_rate` in pipelines/entities/params.yaml.")
        if (began := time.monotonic()) >= due:
            _save(checkpoint, weights, optimiser, step + 1)
            due = time.monotonic() + max(CHECKPOINT_SECONDS, (time.monotonic() - began) / CHECKPOINT_SHARE)
    if steps:
        save_arrays(checkpoint, as_arrays(weights), step=schedule.steps)
    model.zero_grad()
    model.eval()


def _rate_factor(name: str, rate_factors: Mapping[str, float]) -> float:
    return next((factor for prefix, factor in rate_factors.items() if name.startswith(prefix)), 1)


def _batch(examples: int, size: int, seed: int, step: int) -> list[int]:
    places = (divmod(place, examples) for place in range(step * size, (step + 1) * size))
    return [_order(examples, seed, epoch)[place] for epoch, place in places]


@functools.lru_cache(1)
def _order(examples: int, seed: int, epoch: int) -> list[int]:
    return np.random.default_rng([seed, epoch]).permutation(examples).tolist()


def _save(path: Path, weights: dict[str, Tensor], optimiser: torch.optim.Optimizer, step: int) -> None:
    state = optimiser.state_dict()["state"]
    moments = {f"{number}:{part}": value for number, parts in state.items() for part, value in parts.items()}
    save_arrays(path, as_arrays(weights | moments), step=step)


@torch.no_grad()
def _restore(path: Path, weights: dict[str, Tensor], optimiser: torch.optim.Optimizer) -> int:
    """Load the checkpoint, and return how many steps it holds. A missing or damaged one holds none."""
    try:
        arrays, description = load_arrays(path)
    except FileNotFoundError, UserError:
        return 0
    tensors = as_tensors(arrays)
    for name, weight in weights.items():
        weight.copy_(tensors.pop(name))
    state = optimiser.state_dict()
    for name, value in tensors.items():
        number, part = name.split(":")
        state["state"].setdefault(int(number), {})[part] = value.clone()
    optimiser.load_state_dict(state)
    return int(description["step"])
