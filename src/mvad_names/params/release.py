"""What a release calls itself."""

from typing import Annotated

from pydantic import Field

from mvad_names.params.section import Section


class ReleaseParams(Section):
    key = "release"

    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=96)]
    # Croissant asks for three numbers, which also keeps YAML from reading 1.10 as 1.1.
    version: Annotated[str, Field(pattern=r"^\d+\.\d+\.\d+([-+][A-Za-z0-9.-]+)?$")]
    license: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9.+-]*$")]
