"""Segment features as the two networks take them."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mvad_names.entities.inputs.windows import evenly

Features = Mapping[str, NDArray[np.float32]]
"""By window, (segments, width)."""

SAMPLED_WINDOWS = 5000  # that the directions are taken from
SAMPLED_SEGMENTS = 4  # of each of those, so that a long one counts for no more
# Both floors keep what hardly varied in training from exploding later.
VARIANCE_FLOOR = 1  # added to the variance along each direction; a single feature has 1
MIN_DEVIATION = 0.1  # of the median feature's
DROPOUT = 0.1


def stack(features: Features, windows: Sequence[str], device: torch.device) -> tuple[Tensor, Tensor]:
    """The features (batch, segments, width), and (batch, segments) with True at the padding."""
    rows = [torch.from_numpy(features[window]) for window in windows]
    values = pad_sequence(rows, batch_first=True)
    padding = torch.arange(values.shape[1]) >= torch.tensor([len(row) for row in rows])[:, None]
    return values.to(device), padding.to(device)


class Whitener(nn.Module):
    """The features' main directions, all on one scale. Left as they are, the scenery would drown a small object."""

    mean: Tensor
    axes: Tensor

    def __init__(self, feature_width: int, directions: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(feature_width))
        self.register_buffer("axes", torch.eye(feature_width, directions))
        self.dropout = nn.Dropout(DROPOUT)

    def calibrate(self, features: Features, windows: Sequence[str]) -> None:
        distinct = sorted(set(windows))
        sample = [features[distinct[place]] for place in evenly(len(distinct), SAMPLED_WINDOWS)]
        rows = torch.from_numpy(np.concatenate([row[evenly(len(row), SAMPLED_SEGMENTS)] for row in sample]))
        self.mean, deviation = rows.mean(0), rows.std(0, correction=0)
        deviation = deviation.clamp(min=MIN_DEVIATION * float(deviation.median()) + 1e-6)
        count = min(self.axes.shape[1], *rows.shape)
        _, strengths, axes = torch.svd_lowrank((rows - self.mean) / deviation, count, niter=4)
        self.axes.zero_()[:, :count] = axes / (strengths**2 / len(rows) + VARIANCE_FLOOR).sqrt() / deviation[:, None]

    def forward(self, values: Tensor) -> Tensor:
        return self.dropout((values - self.mean) @ self.axes)
