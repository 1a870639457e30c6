"""Parameters of `annotate`, `train`, `evaluate` and `name`."""

from typing import Literal

from pydantic import Field

from mvad_names.params.section import Section

Loss = Literal["proposed", "siamese", "triplet", "binary2", "binary4"]
Classifier = Literal["knn", "svm", "adaboost"]


class AnnotateParams(Section):
    key = "annotate"

    confidence: float = Field(ge=0.5, le=1)
    reviewers: int = Field(ge=1)


class TrainParams(Section):
    key = "train"

    matcher: Literal["ridge", "network"]
    network: bool | Literal["auto"]
    loss: Loss
    margin: float = Field(gt=0)
    triplet_margin: float = Field(gt=0)
    verbs: str = Field(min_length=1)
    epochs: int = Field(ge=1)
    max_steps: int = Field(ge=1)
    warm_up: float = Field(ge=0, le=1)
    batch: int = Field(ge=1, le=4096)
    rate: float = Field(gt=0)
    momentum: float = Field(gt=0, lt=1)
    decay: float = Field(ge=0)
    seed: int = Field(ge=0, lt=2**32)

    @property
    def loss_margin(self) -> float:
        return self.triplet_margin if self.loss == "triplet" else self.margin

    def trains_network(self, movies: int) -> bool:
        """One movie has too few named captions for it, and whoever edits them would wait for it each time."""
        return self.matcher == "network" or (movies > 1 if self.network == "auto" else self.network)

    def weights_file(self) -> str | None:
        return None if self.verbs == "minilm" else self.verbs


class EvaluateParams(Section):
    key = "evaluate"

    classifier: Classifier
    seeds: int = Field(ge=2)


class NameParams(Section):
    key = "name"

    confidence: float = Field(ge=0, le=1)
