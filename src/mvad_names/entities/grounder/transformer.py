"""DETR's transformer layer and position encoding (Carion et al., 2020), which MDETR keeps."""

import math

import torch
from torch import Tensor, nn


def cell_centres(padding: Tensor, offset: float) -> Tensor:
    """Where each cell lies in its own unpadded image: (batch, rows, columns) to (batch, cells, 2), x then y.

    `offset` is 0 for a cell's far corner and 0.5 for its middle.
    """
    x, y = (~padding).cumsum(2), (~padding).cumsum(1)
    shares = [(x - offset) / (x[:, :, -1:] + 1e-6), (y - offset) / (y[:, -1:] + 1e-6)]
    return torch.stack(shares, dim=-1).flatten(1, 2)


def sine_positions(padding: Tensor, width: int) -> Tensor:
    """(batch, cells, width): interleaved sines and cosines of y, then of x."""
    periods = 10_000 ** (torch.arange(0, width // 2, 2, device=padding.device) / (width // 2))
    angles = 2 * math.pi * cell_centres(padding, 0).flip(-1)[..., None] / periods
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(2)


class Attention(nn.Module):
    """Attention with its residual and norm. Positions join queries and keys, never values."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, heads, dropout, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, x_at: Tensor, source: Tensor, source_at: Tensor, padding: Tensor | None) -> Tensor:
        seen, _ = self.attention(x + x_at, source + source_at, source, key_padding_mask=padding, need_weights=False)
        return self.norm(x + self.dropout(seen))


class FeedForward(nn.Module):
    def __init__(self, width: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.up, self.down = nn.Linear(width, inner), nn.Linear(inner, width)
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(x + self.dropout(self.down(self.dropout(self.up(x).relu()))))


class EncoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.own = Attention(width, heads, dropout)
        self.feed = FeedForward(width, inner, dropout)

    def forward(self, x: Tensor, at: Tensor, padding: Tensor) -> Tensor:
        return self.feed(self.own(x, at, x, at, padding))


class DecoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.own = Attention(width, heads, dropout)
        self.cross = Attention(width, heads, dropout)
        self.feed = FeedForward(width, inner, dropout)

    def forward(self, x: Tensor, at: Tensor, memory: Tensor, memory_at: Tensor, padding: Tensor) -> Tensor:
        return self.feed(self.cross(self.own(x, at, x, at, None), at, memory, memory_at, padding))
