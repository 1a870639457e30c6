"""Parameters of `actions`."""

from pydantic import Field

from mvad_names.params.section import Section


class ActionsParams(Section):
    key = "actions"

    encoder: str = Field(min_length=1)
    every: float = Field(gt=0)

    def weights_file(self) -> str | None:
        return None if self.encoder in ("flow", "dinov2") else self.encoder
