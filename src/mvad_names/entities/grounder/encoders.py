"""MDETR's two ways in: a CNN for the image and RoBERTa for the sentence."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from mvad_names.entities.grounder.pixels import pixels

POSITIONS = 256  # of the soft token prediction: 255 tokens, and "no object"
MIN_TRAINING_SCALE = 0.6  # MDETR trains on short sides of 480 to 800 pixels
CACHED_FRAMES = 4096  # and as many sentences; at the demo's size each takes 0.5 MB


class Encoded(NamedTuple):
    values: Tensor  # (batch, rows, columns, width) or (batch, tokens, width)
    padding: Tensor  # the same less the width; True where there is nothing


def image_network(name: str, stride: int = 32) -> Any:
    """A timm backbone with no weights yet, cut off at `stride`."""
    # The official code freezes every batch norm with this epsilon, though EfficientNet was trained with 1e-3.
    options = {"bn_eps": 1e-5} if "efficientnet" in name else {}
    return timm.create_model(name, features_only=True, out_indices=[stride.bit_length() - 2], **options)


class Encoders(nn.Module):
    """Both encoders, fine-tuned with the rest. Batch norms and a ResNet's first block stay as they are."""

    def __init__(self, image: Any, text: Any, tokenizer: Any, short_side: int) -> None:
        super().__init__()
        self.image, self.text, self.tokenizer, self.short_side = image, text, tokenizer, short_side
        self.image_width, self.text_width = image.feature_info.channels()[-1], text.config.hidden_size
        for name, module in image.named_modules():
            if isinstance(module, nn.BatchNorm2d) or name in ("conv1", "layer1"):
                module.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.image.eval()
        return self

    def images(self, jpegs: Sequence[bytes]) -> Encoded:
        scale = float(torch.empty(()).uniform_(MIN_TRAINING_SCALE, 1)) if self.training else 1
        return self.feature_maps([pixels(jpeg, round(scale * self.short_side)) for jpeg in jpegs])

    def feature_maps(self, images: Sequence[Tensor]) -> Encoded:
        """The CNN's last map for images (3, height, width) of any sizes."""
        batch = _pad([image.permute(1, 2, 0).to(self.text.device) for image in images])
        maps = self.image(batch.values.permute(0, 3, 1, 2))[-1]
        padding = functional.interpolate(batch.padding[None].float(), size=maps.shape[-2:])[0].bool()
        return Encoded(maps.permute(0, 2, 3, 1), padding)

    def texts(self, sentences: Sequence[Sequence[str]]) -> Encoded:
        tokens = self._tokenize(sentences, padding=True, return_tensors="pt").to(self.text.device)
        return Encoded(self.text(**tokens).last_hidden_state, tokens["attention_mask"] == 0)

    def spans(self, sentence: Sequence[str]) -> Tensor:
        """(words, 256): which of RoBERTa's tokens make up each word. A word past the last position has none."""
        offsets = torch.tensor(self._tokenize([sentence], return_offsets_mapping=True)["offset_mapping"][0])
        lengths = torch.tensor([len(word) for word in sentence], dtype=torch.long)
        ends = (lengths + 1).cumsum(0) - 1
        inside = (offsets[:, 0] < ends[:, None]) & (offsets[:, 1] > (ends - lengths)[:, None])
        return functional.pad(inside, (0, POSITIONS - len(offsets)))

    def _tokenize(self, sentences: Sequence[Sequence[str]], **options: object) -> Any:
        texts = [" ".join(sentence) for sentence in sentences]
        return self.tokenizer(texts, truncation=True, max_length=POSITIONS - 1, **options)


class FrozenEncoders(Encoders):
    """Encoders that do not learn, so each frame and sentence is encoded once for all epochs and seeds."""

    def __init__(self, image: Any, text: Any, tokenizer: Any, short_side: int) -> None:
        super().__init__(image, text, tokenizer, short_side)
        self.requires_grad_(False).eval()
        self._map = functools.lru_cache(CACHED_FRAMES)(self._one_map)
        self._states = functools.lru_cache(CACHED_FRAMES)(self._one_sentence)

    def train(self, mode: bool = True) -> Self:
        return super().train(False)

    def images(self, jpegs: Sequence[bytes]) -> Encoded:
        maps = _pad([self._map(jpeg) for jpeg in jpegs])
        return maps._replace(values=maps.values.float())

    def texts(self, sentences: Sequence[Sequence[str]]) -> Encoded:
        states = [self._states(tuple(sentence)) for sentence in sentences]
        blanks = [state.new_zeros(len(state), dtype=torch.bool) for state in states]
        return Encoded(pad_sequence(states, batch_first=True), pad_sequence(blanks, batch_first=True, padding_value=1))

    def _one_map(self, jpeg: bytes) -> Tensor:
        values = super().images([jpeg]).values[0]
        return functional.layer_norm(values, values.shape[-1:]).half()

    def _one_sentence(self, sentence: tuple[str, ...]) -> Tensor:
        return super().texts([sentence]).values[0]


def _pad(grids: Sequence[Tensor]) -> Encoded:
    """Stack (rows, columns, width) grids, filling the bottom and right with zeros."""
    rows, columns = (max(grid.shape[axis] for grid in grids) for axis in (0, 1))
    values = grids[0].new_zeros(len(grids), rows, columns, grids[0].shape[-1])
    padding = values.new_ones(values.shape[:-1], dtype=torch.bool)
    for number, grid in enumerate(grids):
        values[number, : grid.shape[0], : grid.shape[1]] = grid
        padding[number, : grid.shape[0], : grid.shape[1]] = False
    return Encoded(values, padding)
