"""MiniLM, a small BERT for sentences. It runs straight from its tensors: importing transformers takes longer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import ndtr, softmax
from threadpoolctl import threadpool_limits
lazy from tokenizers import Tokenizer

from mvad_names.models.download import hub_file

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HEADS, LAYERS = 384, 12, 6

Floats = NDArray[np.float32]


def minilm_file() -> Path:
    return hub_file(REPOSITORY, "model.safetensors")


def embed_sentences(sentences: Sequence[str]) -> Floats:
    """Unit vectors, (n, 384)."""
    tokenizer, state = Tokenizer.from_file(str(hub_file(REPOSITORY, "tokenizer.json"))), load_file(minilm_file())
    tokenizer.no_padding()
    tokens = [tokenizer.encode(sentence).ids for sentence in sentences]
    lengths, vectors = np.array(list(map(len, tokens))), np.zeros((len(tokens), WIDTH), np.float32)
    with threadpool_limits(1):  # the last digits depend on how sums are shared among threads
        for rows in (np.flatnonzero(lengths == length) for length in np.unique(lengths)):
            vectors[rows] = _bert(state, np.array([tokens[row] for row in rows])).mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _bert(state: dict[str, Floats], tokens: NDArray[np.intp]) -> Floats:
    """(n, length) to (n, length, 384). Names are those of the checkpoint."""

    def linear(name: str, x: Floats) -> Floats:
        return np.tensordot(x, state[f"{name}.weight"].T, 1) + state[f"{name}.bias"]

    def norm(name: str, x: Floats) -> Floats:
        x = (x - x.mean(axis=-1, keepdims=True)) / x.std(axis=-1, keepdims=True)
        return x * state[f"{name}.LayerNorm.weight"] + state[f"{name}.LayerNorm.bias"]

    words, places, kinds = (state[f"embeddings.{of}_embeddings.weight"] for of in ("word", "position", "token_type"))
    x = norm("embeddings", words[tokens] + places[: tokens.shape[1]] + kinds[0])
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        queries, keys, values = (
            linear(f"{layer}.attention.self.{part}", x).reshape(*tokens.shape, HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        attended = (softmax(queries @ keys.mT / (WIDTH / HEADS) ** 0.5, axis=-1) @ values).swapaxes(1, 2)
        x = norm(f"{layer}.attention.output", x + linear(f"{layer}.attention.output.dense", attended.reshape(x.shape)))
        inner = linear(f"{layer}.intermediate.dense", x)
        x = norm(f"{layer}.output", x + linear(f"{layer}.output.dense", inner * ndtr(inner)))
    return x
