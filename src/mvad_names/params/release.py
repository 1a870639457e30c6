"""What a release calls itself."""

import re
from contextlib import suppress
from datetime import date
from typing import Annotated, Any

from pydantic import Field, field_validator

from mvad_names.params.section import Section


class ReleaseParams(Section):
    key = "release"

    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=96)]
    version: str
    license: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9.+-]*$")]
    url: Annotated[str, Field(pattern=r"^(https?://\S+)?$")]
    creator: str
    published: str

    @field_validator("published", mode="before")
    @classmethod
    def _quoted_date(cls, value: Any) -> object:
        """DVC refuses a file in which YAML reads a date."""
        with suppress(TypeError, ValueError):
            if value == "" or value == date.fromisoformat(value).isoformat():
                return value
        raise ValueError('it should be a date in quotes, such as "2026-12-31"')

    @field_validator("version", mode="before")
    @classmethod
    def _three_numbers(cls, value: object) -> object:
        """Croissant asks for three, which also keeps YAML from reading 1.10 as 1.1."""
        if not re.fullmatch(r"\d+\.\d+\.\d+([-+][A-Za-z0-9.-]+)?", str(value)):
            raise ValueError("it should be three numbers, such as 0.2.0")
        return value
