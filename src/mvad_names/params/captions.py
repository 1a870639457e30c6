"""Parameters of the stages that read captions and split their clips."""

from typing import Literal

from pydantic import Field

from mvad_names.params.section import Section


class IngestParams(Section):
    key = "ingest"

    pad: float = Field(ge=0, le=60)
    offset: float = Field(ge=-86_400, le=86_400)


class MentionsParams(Section):
    key = "mentions"

    discover: bool


class SplitParams(Section):
    key = "split"

    by: Literal["clip", "movie"]
    val: float = Field(ge=0, lt=0.5)
    test: float = Field(ge=0, lt=0.5)
    seed: int = Field(ge=0)

    @property
    def shares(self) -> tuple[float, float, float]:
        """Of train, val and test."""
        return 1 - self.val - self.test, self.val, self.test
