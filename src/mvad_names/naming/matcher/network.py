"""The paper's multi-modal network: a branch for tracks and one for verbs, into one space of 16 dimensions."""

from itertools import pairwise
from typing import Self

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mvad_names.models.device import device, in_batches
from mvad_names.models.threads import one_thread
from mvad_names.naming.matcher.scaling import Vectors, standard_scale

TRACK_UNITS, VERB_UNITS = (1024, 256, 64, 16), (256, 64, 16)
INPUT_LENGTH = 6.0
"""Of a whole input, whatever its width. The loss's curvature grows with the square of it: at 20, the paper's rate
overshoots in the first steps, and nearly all units of the third layer die."""


class Standardise(nn.Module):
    """Centres each column and gives all the same spread, so that the paper's rate suits any features."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, sample: Vectors) -> None:
        mean, scale = standard_scale(sample)
        self.mean, self.scale = tensor(mean), tensor(scale * INPUT_LENGTH / len(scale) ** 0.5)

    def forward(self, inputs: Tensor) -> Tensor:
        return (inputs - self.mean) * self.scale


class Network(nn.Module):
    """With `binary`, a learnt classifier d over the two outputs takes the place of their distance."""

    def __init__(self, track_width: int, verb_width: int, binary: bool, seed: int = 0) -> None:
        super().__init__()
        self.track_input, self.verb_input = Standardise(track_width), Standardise(verb_width)
        self.track_branch, self.verb_branch = _branch(track_width, *TRACK_UNITS), _branch(verb_width, *VERB_UNITS)
        self.classifier = nn.Linear(TRACK_UNITS[-1] + VERB_UNITS[-1], 1) if binary else None
        generator = torch.Generator().manual_seed(seed)
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                nn.init.xavier_uniform_(layer.weight, generator=generator)
                nn.init.zeros_(layer.bias)
        for branch in (self.track_branch, self.verb_branch):
            nn.init.ones_([*branch.parameters()][-1])  # the 16 biases; at 0, most of those units die
        self.to(device())

    def tracks(self, features: Tensor) -> Tensor:
        return self.track_branch(self.track_input(features))

    def verbs(self, vectors: Tensor) -> Tensor:
        return self.verb_branch(self.verb_input(vectors))

    def compare(self, tracks: Tensor, verbs: Tensor) -> Tensor:
        """Of projections, row by row: the squared distance, or the logit of d."""
        if self.classifier is None:
            return (tracks - verbs).square().sum(-1)
        return self.classifier(torch.cat(torch.broadcast_tensors(tracks, verbs), -1))[..., 0]

    def distances(self, tracks: Vectors, verb_vectors: Vectors) -> Vectors:
        """The paper's p(t, v), (tracks, verbs)."""

        def to_each_verb(features: Tensor) -> Tensor:
            compared = self.compare(self.tracks(features.float())[:, None], verbs)
            return compared if self.classifier is None else F.softplus(-compared)

        with one_thread(), torch.inference_mode():
            verbs = self.verbs(tensor(verb_vectors))
            return in_batches(to_each_verb, tracks, 128)

    def tensors(self) -> dict[str, Vectors]:
        return {name: value.cpu().numpy() for name, value in self.state_dict().items()}

    @classmethod
    def of(cls, tensors: dict[str, Vectors]) -> Self:
        network = cls(len(tensors["track_input.mean"]), len(tensors["verb_input.mean"]), "classifier.bias" in tensors)
        network.load_state_dict({name: tensor(value) for name, value in tensors.items()})
        return network


def tensor(values: Vectors) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device())


def _branch(*widths: int) -> nn.Sequential:
    return nn.Sequential(*(layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())))
