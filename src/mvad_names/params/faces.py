"""Parameters of `embed` and `cluster`."""

from typing import Annotated, Literal

from pydantic import Field

from mvad_names.params.section import Section

NAMED_WEIGHTS = ("vggface2", "casia-webface", "stand-in")


class EmbedParams(Section):
    key = "embed"

    weights: str = Field(min_length=1)
    crops: int = Field(ge=1)
    person_crops: int = Field(ge=1)
    person_size: int = Field(ge=96, le=224, multiple_of=16)

    def weights_file(self) -> str | None:
        return None if self.weights in NAMED_WEIGHTS else self.weights


class ClusterParams(Section):
    key = "cluster"

    distance: Annotated[float, Field(gt=0, le=2)] | Literal["auto"]
