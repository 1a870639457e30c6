"""What we train, on disk: arrays as safetensors, with a format version and a description in JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from mvad_names.errors import UserError
from mvad_names.files import replacing

FORMAT = 1
ENTRY = "mvad_names"  # the only one, since safetensors writes several in no fixed order


def save_arrays(path: Path, arrays: Mapping[str, NDArray[Any]], **description: Any) -> None:
    dense = {name: np.require(array, requirements="C") for name, array in arrays.items()}
    with replacing(path) as scratch:
        save_file(dense, scratch, {ENTRY: json.dumps({"format": FORMAT, **description})})


def load_arrays(path: Path) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
    """The arrays and the description."""
    try:
        with safe_open(path, "np") as file:
            arrays, description = file.get_tensors(), json.loads((file.metadata() or {}).get(ENTRY, "{}"))
    except SafetensorError as error:
        raise UserError(f"{path} is damaged ({error}). Delete it and run `dvc repro`.") from None
    if description.pop("format", None) != FORMAT:
        raise UserError(f"{path} is not a model of format {FORMAT}. Upgrade mvad-names, or delete the file.")
    return arrays, description
