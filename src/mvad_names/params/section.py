"""Reading a parameter file, and checking a section of it."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator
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

    @field_validator("*", mode="before")
    @classmethod
    def _as_yaml_means_it(cls, value: object, info: ValidationInfo) -> object:
        """`true` is no number, and a section with no key left in it reads as null."""
        wanted = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, bool) and "bool" not in str(wanted):
            raise ValueError("this is not a switch")
        emptied = value is None and isinstance(wanted, type) and issubclass(wanted, Section)
        return {} if emptied else value

    def weights_file(self) -> str | None:
        """The user's own weights file, if the section names one. `ingest` watches its content."""
        return None


def read_document(path: Path) -> dict[str, Any]:
    """The file as DVC reads it: YAML 1.2."""
    try:
        document = YAML(typ="safe").load(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        document = None
    except UnicodeError:
        raise UserError(f"{path.name} is not in UTF-8, which DVC needs. Save it as UTF-8.") from None
    except (YAMLError, ValueError) as error:
        raise UserError(f"{path.name} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(document, dict):
        raise UserError(f"{path.name} is missing or holds no parameters; `mvad-names upgrade` puts the defaults back.")
    return document


def _explain(key: str, errors: list[ErrorDetails]) -> str:
    # Past a section and a key, a location names the members of a union, each of which has its own complaint.
    named = [(".".join(map(str, [*filter(None, [key]), *error["loc"]][:2])), error) for error in errors]
    missing = [name for name, error in named if error["type"] == "missing"]
    faults: dict[str, str] = {}
    for name, error in named:
        if error["type"] == "extra_forbidden":
            meant = difflib.get_close_matches(name, missing, n=1)
            missing = [other for other in missing if other not in meant]
            faults[name] = "is no parameter" + "".join(f" (did you mean `{other}`?)" for other in meant)
        elif error["type"] != "missing":
            wanted = error["msg"].removeprefix("Value error, ").replace("Input", "input")
            faults[name] = f"{faults[name]}, or {wanted}" if name in faults else f"is {error['input']!r}: {wanted}"
    if missing:
        faults["`, `".join(missing)] = "missing; `mvad-names upgrade` adds the default"
    return "; ".join(f"`{name}` {fault}" for name, fault in faults.items()) + "."
