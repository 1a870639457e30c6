"""UMPM, the Unified Multi-modal Pre-training Model (section 2.1, "Model Architecture")."""

from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from mvad_names.entities.captioner.features import Whitener
from mvad_names.entities.captioner.phrases import Phrases
from mvad_names.entities.captioner.vocabulary import EOS, MASK, PAD, SOS, UNK, Vocabulary
from mvad_names.entities.training import as_arrays, as_tensors
from mvad_names.models.trained import load_arrays, save_arrays
from mvad_names.params.entities import UmpmSizes

DROPOUT = 0.1
INITIAL_DEVIATION = 0.02  # of the embeddings, as in BERT


class Context(NamedTuple):
    """What a sentence is about."""

    segments: Tensor  # (batch, segments, feature width)
    padding: Tensor  # (batch, segments): True where there is no segment
    concepts: Tensor  # (batch, concepts): word ids, the likeliest first; there may be none


class _Stream(nn.Module):
    """One modality's own one-layer encoder. Its positions also tell the cross encoder which modality it is."""

    def __init__(self, sizes: UmpmSizes, length: int) -> None:
        super().__init__()
        self.positions = nn.Parameter(INITIAL_DEVIATION * torch.randn(length, sizes.width))
        self.norm = nn.LayerNorm(sizes.width)
        self.layer = _layer(sizes)

    def forward(self, x: Tensor, padding: Tensor | None = None, mask: Tensor | None = None) -> Tensor:
        return self.layer(self.norm(x + self.positions[: x.shape[1]]), mask, padding) if x.shape[1] else x


class UMPM(nn.Module):
    def __init__(self, sizes: UmpmSizes, vocabulary: Vocabulary, feature_width: int, concepts: int) -> None:
        super().__init__()
        self.sizes, self.vocabulary = sizes, vocabulary
        self.whitener = Whitener(feature_width, 2 * sizes.width)
        self.projection = nn.Linear(2 * sizes.width, sizes.width)
        self.embedding = nn.Embedding(len(vocabulary), sizes.width)
        nn.init.normal_(self.embedding.weight, std=INITIAL_DEVIATION)
        self.video, self.concepts = _Stream(sizes, sizes.segments), _Stream(sizes, concepts)
        self.sentence = _Stream(sizes, sizes.words + 2)
        self.cross = nn.ModuleList(_layer(sizes) for _ in range(sizes.cross_layers))
        self.bias = nn.Parameter(torch.zeros(len(vocabulary)))

    def forward(self, context: Context, words: Tensor, *, causal: bool) -> Tensor:
        """The fused feature at each of `words` (batch, length).

        With `causal`, a word sees no later word. Segments and concepts then see no word at all: they would hand
        later words back to earlier ones in the next layer.
        """
        video = self.video(self.projection(self.whitener(context.segments)), context.padding)
        concepts = self.concepts(self.embedding(context.concepts))
        prefix = video.shape[1] + concepts.shape[1]
        places = torch.arange(prefix + words.shape[1], device=words.device)
        mask = (places > places[:, None]) & (places >= prefix) & causal
        sentence = self.sentence(self.embedding(words), words == PAD, mask[prefix:, prefix:])
        fused = torch.cat([video, concepts, sentence], dim=1)
        padding = torch.cat([context.padding, context.concepts == PAD, words == PAD], dim=1)
        for layer in self.cross:
            fused = layer(fused, mask, padding)
        return fused[:, prefix:]

    def logits(self, fused: Tensor) -> Tensor:
        """The output layer is tied to the embedding."""
        return fused @ self.embedding.weight.T + self.bias

    @torch.inference_mode()
    def generate(self, context: Context, phrases: Phrases | None = None) -> list[list[str]]:
        """Append [MASK], put the likeliest word in its place, and go on until [EOS]. `phrases` narrow the choice."""
        words = torch.full((len(context.segments), 1), SOS, device=context.segments.device)
        ended = torch.zeros_like(words[:, 0], dtype=torch.bool)
        while not ended.all() and words.shape[1] <= self.sizes.words:
            masked = nn.functional.pad(words, (0, 1), value=MASK)
            logits = self.logits(self(context, masked, causal=True)[:, -1])
            logits[:, [PAD, SOS, MASK, UNK] + [EOS] * (words.shape[1] == 1)] = -torch.inf
            if phrases:
                allowed = torch.zeros(logits.shape, dtype=torch.bool)
                for row, written in enumerate(words.tolist()):
                    allowed[row, phrases.after(written)] = True
                logits = logits.masked_fill(~allowed.to(logits.device), -torch.inf)
            chosen = logits.argmax(-1).masked_fill(ended, EOS)
            words, ended = torch.cat([words, chosen[:, None]], dim=1), chosen == EOS
        return [self.vocabulary.decode(row) for row in words.tolist()]

    def save(self, path: Path) -> None:
        save_arrays(path, as_arrays(self.state_dict()), sizes=self.sizes.model_dump(), words=self.vocabulary.words)

    @classmethod
    def load(cls, path: Path) -> Self:
        state, description = load_arrays(path)
        widths = len(state["whitener.mean"]), len(state["concepts.positions"])
        model = cls(UmpmSizes(**description["sizes"]), Vocabulary(description["words"]), *widths)
        model.load_state_dict(as_tensors(state))
        return model.eval()


def _layer(sizes: UmpmSizes) -> nn.Module:
    return nn.TransformerEncoderLayer(sizes.width, sizes.heads, 4 * sizes.width, DROPOUT, "gelu", batch_first=True)
