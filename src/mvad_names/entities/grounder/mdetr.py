"""MDETR (Kamath et al., 2021): boxes for an image, each tied to the words of a sentence that it shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from mvad_names.entities.events import Word
from mvad_names.entities.grounder.encoders import POSITIONS, Encoded, Encoders
from mvad_names.entities.grounder.transformer import DecoderLayer, EncoderLayer, cell_centres, sine_positions
from mvad_names.models.device import device, in_batches

ALIGNMENT_WIDTH = 64
TEMPERATURE = 0.07
ANCHOR_SIZE = 0.2  # of the image's sides


@dataclass(frozen=True)
class Shape:
    """The defaults are those of every official checkpoint.

    `anchored` departs from MDETR so that a small model learns in a minute rather than in days. Each image cell
    proposes a box around itself and the best cells become the queries, as in two-stage Deformable DETR; and a query's
    alignment with each token is added to its soft token logits.
    """

    width: int = 256
    heads: int = 8
    inner: int = 2048
    encoder_layers: int = 6
    decoder_layers: int = 6
    queries: int = 100
    dropout: float = 0.1
    anchored: bool = False


class Prediction(NamedTuple):
    logits: Tensor  # (batch, queries, 256): the soft token prediction; the last position means "no object"
    boxes: Tensor  # (batch, queries, 4): centre and size, as shares of the image
    alignment: Tensor  # (batch, queries, tokens): cosine similarity over the temperature


class MDETR(nn.Module):
    def __init__(self, encoders: Encoders, shape: Shape) -> None:
        super().__init__()
        width, layer = shape.width, (shape.width, shape.heads, shape.inner, shape.dropout)
        self.encoders, self.shape = encoders, shape
        self.image_projection = nn.Linear(encoders.image_width, width)
        self.text_projection = nn.Sequential(
            nn.Linear(encoders.text_width, width), nn.LayerNorm(width, eps=1e-12), nn.Dropout(shape.dropout)
        )
        self.encoder = nn.ModuleList(EncoderLayer(*layer) for _ in range(shape.encoder_layers))
        self.decoder = nn.ModuleList(DecoderLayer(*layer) for _ in range(shape.decoder_layers))
        self.decoder_norm = nn.LayerNorm(width)
        self.queries = None if shape.anchored else nn.Parameter(torch.randn(shape.queries, width))
        self.token_head = nn.Linear(width, POSITIONS)
        self.box_head = nn.Sequential(
            nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 4)
        )
        self.query_alignment = nn.Linear(width, ALIGNMENT_WIDTH)
        self.token_alignment = nn.Linear(width, ALIGNMENT_WIDTH)

    def forward(self, images: Encoded, texts: Encoded) -> list[Prediction]:
        """One prediction a decoder layer, for the auxiliary losses. The last is the answer."""
        cells, words = self.image_projection(images.values.flatten(1, 2)), self.text_projection(texts.values)
        memory = torch.cat([cells, words], dim=1)
        memory_at = torch.cat([sine_positions(images.padding, self.shape.width), torch.zeros_like(words)], dim=1)
        padding = torch.cat([images.padding.flatten(1), texts.padding], dim=1)
        for layer in self.encoder:
            memory = layer(memory, memory_at, padding)
        cells, words = memory.split([cells.shape[1], words.shape[1]], dim=1)
        tokens = functional.normalize(self.token_alignment(words), dim=-1)

        predictions = []
        if self.queries is not None:
            queries_at = self.queries.expand(len(memory), -1, -1)
            queries, anchors = torch.zeros_like(queries_at), memory.new_zeros(())
        else:
            centres = cell_centres(images.padding, 0.5)
            anchors = torch.cat([centres, torch.full_like(centres, ANCHOR_SIZE)], dim=-1).logit(eps=1e-4)
            proposals = self._predict(cells, anchors, tokens, texts.padding)
            predictions.append(proposals)
            emptiness = proposals.logits.log_softmax(-1)[..., -1].masked_fill(images.padding.flatten(1), 1)
            best = emptiness.topk(min(self.shape.queries, cells.shape[1]), largest=False).indices[..., None]
            queries, queries_at = cells.take_along_dim(best, dim=1), memory_at.take_along_dim(best, dim=1)
            anchors = proposals.boxes.detach().take_along_dim(best, dim=1).logit(eps=1e-4)
        for layer in self.decoder:
            queries = layer(queries, queries_at, memory, memory_at, padding)
            predictions.append(self._predict(self.decoder_norm(queries), anchors, tokens, texts.padding))
        return predictions

    def _predict(self, queries: Tensor, anchors: Tensor, tokens: Tensor, text_padding: Tensor) -> Prediction:
        alignment = functional.normalize(self.query_alignment(queries), dim=-1) @ tokens.mT / TEMPERATURE
        logits = self.token_head(queries)
        if self.shape.anchored:
            hint = alignment.masked_fill(text_padding[:, None], -1 / TEMPERATURE)
            hint = functional.pad(hint, (0, POSITIONS - 1 - hint.shape[-1]), value=-1 / TEMPERATURE)
            logits = logits + functional.pad(hint, (0, 1))
        return Prediction(logits, (self.box_head(queries) + anchors).sigmoid(), alignment)


class MdetrGrounder:
    def __init__(self, model: MDETR) -> None:
        self._model = model.to(device()).eval()

    def ground(self, jpegs: Sequence[bytes], tokens: Sequence[str], words: Sequence[Word]) -> NDArray[np.float32]:
        """(frames, words, 5): a score, then centre and size as shares of the frame.

        A word gets the box of the query whose soft token prediction puts most weight on it.
        """
        encoders = self._model.encoders
        spans = encoders.spans(tokens)[[word.place for word in words]].float().to(device())
        with torch.inference_mode():
            text = encoders.texts([tokens])

        def best(numbers: Tensor) -> Tensor:
            texts = Encoded(text.values.expand(len(numbers), -1, -1), text.padding.expand(len(numbers), -1))
            prediction = self._model(encoders.images([jpegs[number] for number in numbers.tolist()]), texts)[-1]
            scores, queries = (prediction.logits.softmax(-1) @ spans.T).max(dim=1)
            return torch.cat([scores[..., None], prediction.boxes.take_along_dim(queries[..., None], dim=1)], dim=-1)

        return in_batches(best, np.arange(len(jpegs)), size=1)
