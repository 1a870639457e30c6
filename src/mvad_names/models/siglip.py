"""SigLIP 2 (Tschannen et al., 2025): pictures and sentences as unit vectors of one space.

The towers run straight from the checkpoint's tensors. Importing transformers and loading the whole model, half of
which is a table of words, would cost each process more than a hundred pictures do.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
lazy import torch
lazy from tokenizers import Tokenizer
lazy from torch import Tensor
lazy from torch.nn import functional

from mvad_names.models.download import hub_file
from mvad_names.models.gpus import network
lazy from mvad_names.models.device import device, in_batches
lazy from mvad_names.models.int8 import TINY, Linear

REPOSITORY, REVISION = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
SHA256 = "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"  # of that revision's weights
WIDTH, HEADS, LAYERS = 768, 12, 12
PATCH, GRID = 16, 14  # pixels on a patch's side, and patches on a side of the pictures that it was trained on
TOKENS = 64  # a sentence is cut or padded to this many
GELU_FLOOR = -0.171  # the least that it gives
OUTLIERS_FROM = 8  # from this layer on, a few of the image tower's hidden units dwarf the rest
WORDS = "embeddings.token_embedding.weight"


def siglip_files() -> tuple[Path, Path]:
    """The weights and the tokenizer. They are downloaded if need be."""
    return hub_file(REPOSITORY, "model.safetensors", REVISION), hub_file(REPOSITORY, "tokenizer.json", REVISION)


def embed_images(images: NDArray[np.uint8]) -> NDArray[np.float32]:
    """RGB, (n, height, width, 3), to (n, 768). The sides are multiples of 16, and the cost goes with the area."""
    return _image_model()(images)


def embed_texts(texts: Sequence[str]) -> NDArray[np.float32]:
    """Sentences to (n, 768). They are put in small letters, as in training."""
    ids = [encoding.ids for encoding in _tokenizer().encode_batch([text.lower() for text in texts])]
    return _text_model()(np.array(ids, np.int64).reshape(-1, TOKENS))


class _Tower:
    """One tower's tensors, and the layers that both towers have. Names are those of the checkpoint."""

    def __init__(self, name: str) -> None:
        # The tensors stay mapped from the file, so of the table of words only the rows that are used are ever read.
        with safe_open(siglip_files()[0], "pt") as file:
            keys = [key for key in file.offset_keys() if key.startswith(name)]
            self.stored = {key.removeprefix(f"{name}."): file.get_tensor(key) for key in keys}
        self._layers = [self._layer(number, name == "vision_model") for number in range(LAYERS)]

    def __getitem__(self, name: str) -> Tensor:
        self.stored[name] = self.stored[name].to(device())
        return self.stored[name]

    def linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self[f"{name}.weight"].flatten(1), self[f"{name}.bias"])

    def norm(self, name: str, x: Tensor) -> Tensor:
        return _standard(x) * self[f"{name}.weight"] + self[f"{name}.bias"]

    def encode(self, x: Tensor, wanted: slice = slice(None)) -> Tensor:
        """Tokens, (n, length, 768), through the transformer. The last layer works out only those that are `wanted`."""
        for number, (project, mix, widen, narrow) in enumerate(self._layers, 1):
            queries, keys, values = project(_standard(x)).chunk(3, dim=-1)
            if number == LAYERS:
                x, queries = x[:, wanted], queries[:, wanted]
            x = x + mix(_attend(queries, keys, values))
            x += narrow(functional.gelu(widen(_standard(x))))
        return x

    def _layer(self, number: int, of_images: bool) -> tuple[Callable[[Tensor], Tensor], ...]:
        """The image tower's first layer is too delicate for 8 bits."""
        layer, exact = f"encoder.layers.{number}", of_images and number == 0
        projections = zip(*(self._tensors(f"{layer}.self_attn.{part}_proj") for part in "qkv"), strict=True)
        narrow = self._tensors(f"{layer}.mlp.fc2")
        return (
            Linear(*self._after_norm(f"{layer}.layer_norm1", *map(torch.cat, projections)), exact=exact),
            Linear(*self._tensors(f"{layer}.self_attn.out_proj"), exact=exact),
            Linear(*self._after_norm(f"{layer}.layer_norm2", *self._tensors(f"{layer}.mlp.fc1")), exact=exact),
            _balanced(*narrow) if of_images and number >= OUTLIERS_FROM else Linear(*narrow, GELU_FLOOR, exact),
        )

    def _tensors(self, name: str) -> tuple[Tensor, Tensor]:
        return self.stored[f"{name}.weight"], self.stored[f"{name}.bias"]

    def _after_norm(self, norm: str, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """A layer that also applies the gains and shifts of the layer norm before it."""
        gains, shifts = self._tensors(norm)
        return weight * gains, bias + weight @ shifts


@network
def _image_model() -> Callable[[NDArray[np.uint8]], NDArray[np.float32]]:
    return partial(in_batches, partial(_image_tower, _Tower("vision_model")), size=4)


@network
def _text_model() -> Callable[[NDArray[np.int64]], NDArray[np.float32]]:
    return partial(in_batches, partial(_text_tower, _Tower("text_model")), size=8)


@cache
def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(siglip_files()[1]))
    tokenizer.enable_truncation(TOKENS)
    return tokenizer


def _image_tower(tower: _Tower, images: Tensor) -> Tensor:
    patches = (images / 127.5 - 1).unfold(1, PATCH, PATCH).unfold(2, PATCH, PATCH)
    places = tower["embeddings.position_embedding.weight"].T.reshape(1, WIDTH, GRID, GRID)
    # The network leans on the places at the picture's rim, so a smaller grid keeps those as they are.
    places = functional.interpolate(places, patches.shape[1:3], mode="bicubic", align_corners=True).flatten(2).mT
    x = tower.linear("embeddings.patch_embedding", patches.flatten(3).flatten(1, 2)) + places
    x = tower.norm("post_layernorm", tower.encode(x))
    # One learnt query pools the patches.
    inputs = tower["head.probe"].expand(len(x), -1, -1), x, x
    matrices, biases = (tower[f"head.attention.in_proj_{part}"].chunk(3) for part in ("weight", "bias"))
    x = tower.linear("head.attention.out_proj", _attend(*map(functional.linear, inputs, matrices, biases, strict=True)))
    x = x + tower.linear("head.mlp.fc2", functional.gelu(tower.linear("head.mlp.fc1", tower.norm("head.layernorm", x))))
    return functional.normalize(x[:, 0])


def _text_tower(tower: _Tower, ids: Tensor) -> Tensor:
    x = tower.stored[WORDS][ids.cpu()].to(device()) + tower["embeddings.position_embedding.weight"]
    return functional.normalize(
        tower.linear("head", tower.norm("final_layer_norm", tower.encode(x, slice(-1, None))[:, 0]))
    )


def _balanced(weight: Tensor, bias: Tensor) -> Callable[[Tensor], Tensor]:
    """Huge inputs have tiny weights, so moving a part of each weight's size to its input lets both fit 8 bits."""
    gains = weight.norm(dim=0).clamp(min=TINY).sqrt()
    layer, gains = Linear(weight / gains, bias), gains.to(device())
    return lambda x: layer(x.mul_(gains))


def _standard(x: Tensor) -> Tensor:
    return functional.layer_norm(x, [WIDTH], eps=1e-6)


def _attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    heads = (x.unflatten(-1, (HEADS, -1)).transpose(1, 2) for x in (queries, keys, values))
    return functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
