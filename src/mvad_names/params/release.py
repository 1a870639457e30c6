"""What a release calls itself."""

import re
from typing import Annotated

from pydantic import Field, field_validator

from mvad_names.params.section import Section


class ReleaseParams(Section):
    key = "release"

    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=96)]
    version: str
    license: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9.+-]*$")]

    @field_validator("version", mode="before")
    @classmethod
    def _three_numbers(cls, value: object) -> object:
        """Croissant asks for three, which also keeps YAML from reading 1.10 as 1.1."""
        if not re.fullmatch(r"\d+\.\d+\.\d+([-+][A-Za-z0-9.-]+)?", str(value)):
            raise ValueError("it should be three numbers, such as 0.2.0")
        return value
