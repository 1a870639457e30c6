"""Trained weights on disk: safetensors, with a format version and a JSON description."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from mvad_names.errors import UserError
from mvad_names.files import replacing

FORMAT = 1


def save_tensors(path: Path, tensors: Mapping[str, Tensor], **description: Any) -> None:
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with replacing(path) as scratch:
        # One entry, since safetensors writes several in no fixed order.
        save_file(plain, scratch, {"mvad_names": json.dumps({"format": FORMAT, **description})})


def load_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    with safe_open(path, "pt") as file:
        description = json.loads(file.metadata()["mvad_names"])
        if description.pop("format") != FORMAT:
            raise UserError(f"{path} was written by another version of mvad-names; delete it and run the pipeline.")
        return file.get_tensors(), description


def learned(model: nn.Module) -> dict[str, Tensor]:
    """The weights that training changes. The rest come back from wherever the model started."""
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
