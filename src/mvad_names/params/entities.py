"""The parameters of `pipelines/entities/params.yaml`."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from mvad_names.params.section import Section


class PretrainingSet(Section):
    captions: str
    videos: str | None = None


class DatasetParams(Section):
    annotations: Literal["auto"] | list[str]
    splits: str | None
    videos: str | None
    features: list[str]
    pretraining: list[PretrainingSet]

    @model_validator(mode="after")
    def _has_splits(self) -> Self:
        if self.annotations not in ("auto", []) and not self.splits:
            raise ValueError("annotations need `splits`, the file that puts each video in a split")
        return self


class QueryParams(Section):
    abstract: list[str]


class Schedule(Section):
    steps: NonNegativeInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat


class ConceptSizes(Schedule):
    units: PositiveInt
    top: NonNegativeInt


class UmpmSizes(Section):
    width: PositiveInt
    heads: PositiveInt
    cross_layers: PositiveInt
    segments: PositiveInt
    words: PositiveInt

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError("`width` must be a multiple of `heads`")
        return self


class SmallGrounder(Section):
    width: Annotated[int, Field(gt=0, multiple_of=4)]
    layers: PositiveInt
    queries: PositiveInt


class GrounderSizes(Section):
    checkpoint: str | None
    small: SmallGrounder | None
    image_size: Annotated[int, Field(ge=64, le=1600)]
    seeds: NonNegativeInt
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat

    @model_validator(mode="after")
    def _one_architecture(self) -> Self:
        if self.checkpoint and self.small:
            raise ValueError("a checkpoint has its own sizes; name it under `paper`, and set `size: paper`")
        return self

    def weights_file(self) -> str | None:
        return self.checkpoint


class Sizes(Section):
    concepts: ConceptSizes
    umpm: UmpmSizes
    pretrain: Schedule
    finetune: Schedule
    grounder: GrounderSizes


class DescribeParams(Section):
    model: Annotated[str, Field(min_length=1)]
    people: PositiveInt
    frames: Annotated[int, Field(ge=1, le=16)]
    min_chance: Annotated[float, Field(ge=0, le=1)]
    min_captions: PositiveInt
    min_score: Annotated[float, Field(ge=0, le=1)]

    @property
    def pretrained(self) -> bool:
        return self.model != "umpm"


class EntitiesParams(Section):
    """The whole file."""

    size: Literal["demo", "paper"]
    seed: NonNegativeInt
    dataset: DatasetParams
    queries: QueryParams
    describe: DescribeParams
    demo: Sizes
    paper: Sizes

    @property
    def sizes(self) -> Sizes:
        return self.demo if self.size == "demo" else self.paper
