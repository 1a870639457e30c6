"""Reading a parameter file, and checking a section of it."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML, YAMLError

from mvad_names.errors import UserError


class Section(BaseModel):
    """The parameters under one key of `params.yaml`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
    key: ClassVar[str] = ""

    @classmethod
    def of(cls, document: Mapping[str, Any]) -> Self:
        """Check this section of a whole document; a class with no `key` checks all of it."""
        try:
            return cls.model_validate(document.get(cls.key) if cls.key else document)
        except ValidationError as error:
            raise UserError(f"params.yaml: {_explain(cls.key, error.errors())}") from None

    def weights_file(self) -> str | None:
        """The user's own weights file, if the section names one. `ingest` watches its content."""
        return None


def read_document(path: Path) -> dict[str, Any]:
    """The file as DVC reads it: YAML 1.2."""
    try:
        document = YAML(typ="safe").load(path)
    except YAMLError as error:
        raise UserError(f"{path.name} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(document, dict):
        raise UserError(f"{path.name} holds no parameters; `mvad-names upgrade` puts the defaults back.")
    return document


def _explain(key: str, errors: list[ErrorDetails]) -> str:
    named = [(".".join(map(str, (key, *error["loc"]))).strip("."), error) for error in errors]
    missing = [name for name, error in named if error["type"] == "missing"]
    faults = []
    for name, error in named:
        if error["type"] == "extra_forbidden":
            meant = difflib.get_close_matches(name, missing, n=1)
            missing = [other for other in missing if other not in meant]
            faults.append(f"`{name}` is no parameter" + "".join(f" (did you mean `{other}`?)" for other in meant))
        elif error["type"] != "missing":
            faults.append(f"`{name}` is {error['input']!r}: {error['msg'][0].lower()}{error['msg'][1:]}")
    if missing:
        faults.append(f"`{'`, `'.join(missing)}` missing; `mvad-names upgrade` adds the default")
    return "; ".join(faults) + "."
