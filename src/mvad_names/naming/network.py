"""The paper's multi-modal network: a branch for tracks and one for verbs, into one space of 16 dimensions."""

from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

TRACK_UNITS, VERB_UNITS = (1024, 256, 64, 16), (256, 64, 16)
INPUT_SPREAD = 0.5


class Standardise(nn.Module):
    """Centres each input and gives all the same spread, so that the paper's rate suits any features."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, sample: Tensor) -> None:
        self.mean.copy_(sample.mean(0))
        spread = sample.std(0)
        # An input that hardly varied in training must not be blown up when it does.
        self.scale.copy_(INPUT_SPREAD / spread.clamp(min=max(0.05 * spread.median().item(), 1e-3)))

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

    def tracks(self, features: Tensor) -> Tensor:
        return self.track_branch(self.track_input(features))

    def verbs(self, vectors: Tensor) -> Tensor:
        return self.verb_branch(self.verb_input(vectors))

    def compare(self, tracks: Tensor, verbs: Tensor) -> Tensor:
        """Of projections, row by row: the squared distance, or the logit of d."""
        if self.classifier is None:
            return (tracks - verbs).square().sum(-1)
        return self.classifier(torch.cat([tracks, verbs], -1))[..., 0]

    def distances(self, tracks: Tensor, verbs: Tensor) -> Tensor:
        """p(t, v) for every pair of projections, (tracks, verbs)."""
        if self.classifier is None:
            return torch.cdist(tracks, verbs).square()
        for_track, for_verb = self.classifier.weight[0].split([TRACK_UNITS[-1], VERB_UNITS[-1]])
        return F.softplus(-((tracks @ for_track)[:, None] + verbs @ for_verb + self.classifier.bias))


def _branch(*widths: int) -> nn.Sequential:
    return nn.Sequential(*(layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())))
