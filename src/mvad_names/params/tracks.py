"""Parameters of the `frames` and `track` stages."""

from typing import Literal

from pydantic import Field

from mvad_names.params.section import Section


class FramesParams(Section):
    key = "frames"

    seconds: float = Field(ge=0)
    keyframes_only: bool
    size: int = Field(ge=16, le=8192)


class TrackParams(Section):
    key = "track"

    min_face: float = Field(gt=0, le=1)
    min_score: float = Field(ge=0, le=1)
    min_frames: int = Field(ge=1)
    detect_every: int = Field(ge=1, le=250)
    follow: Literal["onet", "mil"]
    follow_every: int = Field(ge=1, le=8)
    max_pixel_change: float = Field(gt=0, le=255)
    max_hidden: float = Field(ge=0, le=30)
    crops: int = Field(ge=1, le=32)
