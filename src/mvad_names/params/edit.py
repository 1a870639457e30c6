"""Changing a parameter file, with its comments and order kept."""

import shutil
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from mvad_names.files import replacing
from mvad_names.params.section import read_document


def set_param(path: Path, key: str, value: object) -> None:
    """Set a dotted key, keeping the file's comments."""
    document = _yaml().load(path)
    *sections, last = key.split(".")
    section = document
    for name in sections:
        section = section[name]
    section[last] = value
    _dump(document, path)


def add_new_params(shipped: Path, own: Path) -> list[str]:
    """Give `own` each key of `shipped` that it lacks, and return those."""

    def fill(defaults: MutableMapping[str, Any], values: MutableMapping[str, Any]) -> list[str]:
        added = []
        for key, default in defaults.items():
            if key not in values or (isinstance(default, dict) and values[key] is None):
                values[key] = default
                added.append(key)
            elif isinstance(default, dict) and isinstance(values[key], dict):
                added += [f"{key}.{inner}" for inner in fill(default, values[key])]
        return added

    if not own.exists() or not own.read_bytes().strip():
        with replacing(own) as scratch:
            shutil.copyfile(shipped, scratch)
        return ["every parameter"]
    read_document(own)  # names the fault in a file that is not YAML
    document = _yaml().load(own)
    if added := fill(_yaml().load(shipped), document):
        _dump(document, own)
    return added


def _yaml() -> YAML:
    yaml = YAML()
    yaml.width = 4096
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def _dump(document: object, path: Path) -> None:
    with replacing(path) as scratch:
        _yaml().dump(document, scratch)
