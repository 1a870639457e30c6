"""Reading a state dict from any file that people publish one in. No code in the file is run."""

import argparse
import pickle
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.numpy import save_file
lazy import torch
lazy from safetensors.torch import load_file

from mvad_names.errors import UserError
from mvad_names.files import replacing, sha256
from mvad_names.models.legacy import read_legacy

WRAPPERS = ("model_ema", "state_dict", "model")
"""Where a training checkpoint holds its weights. MDETR's averaged ones are its best."""
# MDETR's checkpoints hold their command line, with a `PosixPath` in it, which Windows cannot make.
COMMAND_LINE: list[Any] = [
    argparse.Namespace,
    *((PurePosixPath, f"pathlib{part}.PosixPath") for part in ("", "._local")),
]
# What unpickling makes of damaged bytes. Torch's reader of zip files raises `RuntimeError`.
DAMAGE = pickle.UnpicklingError, EOFError, ValueError, TypeError, LookupError, OverflowError, RuntimeError


def read_state(path: Path) -> dict[str, torch.Tensor]:
    """The tensors of a `torch.save` or safetensors file, on the CPU, in single precision."""
    try:
        state = load_file(kept := as_safetensors(path))
    except SafetensorError as error:
        raise UserError(f"{kept.resolve()} is damaged ({error}). Delete it, and get it again.") from None
    # A network saved from within DataParallel has `module.` before each name.
    return {name.removeprefix("module."): value.float() for name, value in state.items()}


def as_safetensors(path: Path) -> Path:
    """`path` if it is in that format, else a copy in the user's cache that is made once."""
    with path.open("rb") as file:
        if file.read(9).endswith(b"{"):  # a length, then JSON
            return path
    copy = user_cache_path("mvad-names") / "weights" / f"{sha256(path)}.safetensors"
    if not copy.exists():
        arrays = _arrays(path)
        with replacing(copy) as scratch:
            save_file(arrays, scratch)
    return copy


def _arrays(path: Path) -> dict[str, NDArray[Any]]:
    try:
        saved = _unpickle(path)
    except DAMAGE as error:
        cause = " ".join(str(error).rpartition("WeightsUnpickler error:")[2].split()).partition(". ")[0]
        raise UserError(f"{path} cannot be read as a PyTorch state dict: {cause or 'it ends too soon'}.") from None
    arrays = {}
    if isinstance(saved, Mapping):
        state = next((saved[name] for name in WRAPPERS if isinstance(saved.get(name), Mapping) and saved[name]), saved)
        for name, value in state.items():
            if isinstance(value, np.ndarray):
                arrays[str(name)] = np.array(value, order="C")
            elif torch.is_tensor(value):
                arrays[str(name)] = value.detach().float().contiguous().numpy()
    if not arrays:
        raise UserError(f"{path} holds no state dict. Save one with `torch.save(network.state_dict(), path)`.")
    return arrays


def _unpickle(path: Path) -> Any:
    with path.open("rb") as file:
        if file.peek().startswith(b"PK"):  # a zip file, since PyTorch 1.6
            with torch.serialization.safe_globals(COMMAND_LINE):
                return torch.load(file, map_location="cpu", weights_only=True)
        return read_legacy(file)
