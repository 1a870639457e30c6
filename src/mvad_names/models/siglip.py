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
lazy from tokenizers import Tokenizer
lazy from torch import Tensor
lazy from torch.nn import functional

from mvad_names.models.download import hub_file
from mvad_names.models.gpus import network
lazy from mvad_names.models.device import device, in_batches, precision

REPOSITORY, REVISION = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
SHA256 = "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"  # of that revision's weights
WIDTH, HEADS, LAYERS = 768, 12, 12
PATCH, GRID = 16, 14  # pixels on a patch's side, and patches on a side of the pictures that it was trained on
TOKENS = 64  # a sentence is cut or padded to this many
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
        with safe_open(siglip_files()[0], "pt") as file:
            keys = [key for key in file.offset_keys() if key.startswith(name)]
            stored = {key.removeprefix(f"{name}."): file.get_tensor(key) for key in keys}
        # The table of words stays mapped from the file, so only the rows that are used are ever read.
        self.state = {key: value if key == WORDS else value.to(device(), precision()) for key, value in stored.items()}

    def linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self.state[f"{name}.weight"].flatten(1), self.state[f"{name}.bias"])

    def norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, [WIDTH], self.state[f"{name}.weight"], self.state[f"{name}.bias"], eps=1e-6)

    def mlp(self, name: str, x: Tensor) -> Tensor:
        return self.linear(f"{name}.fc2", functional.gelu(self.linear(f"{name}.fc1", x), approximate="tanh"))

    def encode(self, x: Tensor) -> Tensor:
        """Tokens, (n, length, 768), through the transformer."""
        for layer in (f"encoder.layers.{number}" for number in range(LAYERS)):
            normed = self.norm(f"{layer}.layer_norm1", x)
            attended = _attend(*(self.linear(f"{layer}.self_attn.{part}_proj", normed) for part in "qkv"))
            x = x + self.linear(f"{layer}.self_attn.out_proj", attended)
            x = x + self.mlp(f"{layer}.mlp", self.norm(f"{layer}.layer_norm2", x))
        return x


@network
def _image_model() -> Callable[[NDArray[np.uint8]], NDArray[np.float32]]:
    return partial(in_batches, partial(_image_tower, _Tower("vision_model")), size=8)


@network
def _text_model() -> Callable[[NDArray[np.int64]], NDArray[np.float32]]:
    return partial(in_batches, partial(_text_tower, _Tower("text_model")), size=8)


@cache
def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(siglip_files()[1]))
    tokenizer.enable_truncation(TOKENS)
    return tokenizer


def _image_tower(tower: _Tower, images: Tensor) -> Tensor:
    patches = (images / 127.5 - 1).to(precision()).unfold(1, PATCH, PATCH).unfold(2, PATCH, PATCH)
    places = tower.state["embeddings.position_embedding.weight"].T.reshape(1, WIDTH, GRID, GRID)
    places = functional.interpolate(places, patches.shape[1:3], mode="bicubic").flatten(2).mT
    x = tower.linear("embeddings.patch_embedding", patches.flatten(3).flatten(1, 2)) + places
    x = tower.norm("post_layernorm", tower.encode(x))
    # One learnt query pools the patches.
    inputs = tower.state["head.probe"].expand(len(x), -1, -1), x, x
    matrices, biases = (tower.state[f"head.attention.in_proj_{part}"].chunk(3) for part in ("weight", "bias"))
    x = tower.linear("head.attention.out_proj", _attend(*map(functional.linear, inputs, matrices, biases, strict=True)))
    x = x + tower.mlp("head.mlp", tower.norm("head.layernorm", x))
    return functional.normalize(x[:, 0].float())


def _text_tower(tower: _Tower, ids: Tensor) -> Tensor:
    x = tower.state[WORDS][ids.cpu()].to(device(), precision()) + tower.state["embeddings.position_embedding.weight"]
    return functional.normalize(tower.linear("head", tower.norm("final_layer_norm", tower.encode(x)[:, -1])).float())


def _attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    heads = (x.unflatten(-1, (HEADS, -1)).transpose(1, 2) for x in (queries, keys, values))
    return functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
