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

SAMPLE = 5000  # windows that the mean and deviation are taken from
DROPOUT = 0.3


def stack(features: Features, windows: Sequence[str], device: torch.device) -> tuple[Tensor, Tensor]:
    """The features (batch, segments, width), and (batch, segments) with True at the padding."""
    rows = [torch.from_numpy(features[window]) for window in windows]
    values = pad_sequence(rows, batch_first=True)
    padding = torch.arange(values.shape[1]) >= torch.tensor([len(row) for row in rows])[:, None]
    return values.to(device), padding.to(device)


class Standardiser(nn.Module):
    """Puts appearance and motion, or any two of the user's encoders, on one scale."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("deviation", torch.ones(width))
        self.dropout = nn.Dropout(DROPOUT)

    def calibrate(self, features: Features, windows: Sequence[str]) -> None:
        sample = [features[windows[place]] for place in evenly(len(windows), SAMPLE)]
        rows = torch.from_numpy(np.concatenate([row[evenly(len(row), 4)] for row in sample])).float()
        deviation = rows.std(0, correction=0)
        # The floor keeps a number that hardly varied in training from exploding later.
        self.mean, self.deviation = rows.mean(0), deviation.clamp(min=0.1 * float(deviation.median()) + 1e-6)

    def forward(self, values: Tensor) -> Tensor:
        return self.dropout((values - self.mean) / self.deviation)
