"""The concept predictor (section 2.1, "Multi-modal Input"): which nouns and verbs a video calls for."""

from itertools import batched, chain
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.features import Whitener, stack
from mvad_names.entities.captioner.vocabulary import commonest
from mvad_names.entities.training import fit
from mvad_names.entities.words import nouns_and_verbs
from mvad_names.models.device import device
from mvad_names.params.entities import ConceptSizes

MAX_CONCEPTS = 1000  # the commonest nouns and verbs; a rarer one has too few sentences to learn it from
BATCH = 256  # windows predicted at a time


class ConceptPredictor(nn.Module):
    def __init__(self, feature_width: int, units: int, concepts: int) -> None:
        super().__init__()
        self.whitener = Whitener(feature_width, 2 * units)
        self.lstm = nn.LSTM(2 * units, units, batch_first=True)
        self.head = nn.Linear(units, concepts)

    def forward(self, segments: Tensor) -> Tensor:
        """The logit of each concept at each segment, (batch, segments, concepts)."""
        return self.head(self.lstm(self.whitener(segments))[0])


def predict_concepts(corpus: Corpus, sizes: ConceptSizes, seed: int, checkpoint: Path) -> dict[str, list[str]]:
    """Train on the sentences that may be learned, and give the top concepts of every window."""
    training, features = corpus.training_events(pretraining=True), corpus.features
    labels = nouns_and_verbs([event.tokens for event in training]) if sizes.top and training else []
    concepts = commonest(chain.from_iterable(labels), MAX_CONCEPTS)
    if not concepts:
        return {window: [] for window in features}
    numbers = {concept: number for number, concept in enumerate(concepts)}
    windows = [event.window for event in training]
    torch.manual_seed(seed)
    model = ConceptPredictor(features[windows[0]].shape[1], sizes.units, len(concepts))
    model.whitener.calibrate(features, windows)

    def loss(batch: list[int]) -> Tensor:
        values, padding = stack(features, [windows[example] for example in batch], device())
        wanted = torch.zeros(len(batch), 1, len(concepts))
        for row, example in enumerate(batch):
            wanted[row, 0, [numbers[label] for label in labels[example] if label in numbers]] = 1
        logits = model(values)
        errors = functional.binary_cross_entropy_with_logits(
            logits, wanted.to(logits).expand_as(logits), reduction="none"
        )
        return _over_segments(errors, padding).sum(-1).mean()

    fit(model, loss, len(training), sizes, seed, checkpoint)
    found: dict[str, list[str]] = {}
    for batch in batched(features, BATCH, strict=False):
        values, padding = stack(features, batch, device())
        with torch.inference_mode():
            best = _over_segments(model(values).sigmoid(), padding).topk(min(sizes.top, len(concepts))).indices
        found |= {
            window: [concepts[number] for number in row] for window, row in zip(batch, best.tolist(), strict=True)
        }
    return found


def _over_segments(values: Tensor, padding: Tensor) -> Tensor:
    real = ~padding[..., None]
    return (values * real).sum(1) / real.sum(1)
