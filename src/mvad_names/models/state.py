"""Reading a state dict that may be anything."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import torch

from mvad_names.errors import UserError

State = Mapping[str, torch.Tensor]


def read_state(path: Path) -> State:
    """The tensors of a `torch.save` or safetensors file, on the CPU. No code in the file is run."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about the pickle protocols of old files
            state = torch.load(path, map_location="cpu", weights_only=True)
    except (PermissionError, MemoryError):
        raise
    except Exception:  # unpickling damaged bytes can raise nearly anything
        raise UserError(f"{path} is damaged, or is not a PyTorch state dict. Get the file again.") from None
    if isinstance(state, Mapping):
        state = state.get("state_dict", state)
    if not isinstance(state, Mapping):
        raise UserError(f"{path} holds no state dict. Save one with `torch.save(network.state_dict(), path)`.")
    # A network saved from within DataParallel has `module.` before each name.
    tensors = {str(name).removeprefix("module."): value for name, value in state.items() if torch.is_tensor(value)}
    return {name: value.detach().float() for name, value in tensors.items()}
