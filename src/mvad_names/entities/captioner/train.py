"""Pre-training, fine-tuning and running UMPM."""

from collections.abc import Sequence
from itertools import batched
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.features import stack
from mvad_names.entities.captioner.phrases import Phrases
from mvad_names.entities.captioner.umpm import UMPM, Context
from mvad_names.entities.captioner.vocabulary import EOS, MASK, PAD, SOS, SPECIAL, Vocabulary
from mvad_names.entities.events import Event
from mvad_names.entities.training import fit
from mvad_names.models.device import device
from mvad_names.params.entities import Schedule, UmpmSizes

CHOSEN = 0.15  # of the words are predicted, as in BERT
MASKED, SWAPPED = 0.8, 0.1  # of the chosen words; the rest stay as they are
BATCH = 64  # captions written at a time


def pretrain(corpus: Corpus, sizes: UmpmSizes, schedule: Schedule, seed: int, checkpoint: Path) -> UMPM:
    """A new model, after multi-modal masked language modelling (equation 1) on every caption set.

    The paper gives no steps or rates, for this or for fine-tuning, so those under `paper` are our untried choice.
    """
    events = corpus.training_events(pretraining=True)
    windows = [event.window for event in events]
    concepts = [corpus.concepts[window] for window in windows]
    vocabulary = Vocabulary.of([*(event.tokens for event in events), *concepts])
    torch.manual_seed(seed)
    model = UMPM(sizes, vocabulary, corpus.features[windows[0]].shape[1], len(concepts[0]))
    model.whitener.calibrate(corpus.features, windows)
    _train(model, corpus, events, schedule, seed, checkpoint, causal=False)
    return model


def finetune(model: UMPM, corpus: Corpus, schedule: Schedule, seed: int, checkpoint: Path) -> None:
    """The same task under the causal mask, on the in-domain sentences alone."""
    _train(model, corpus, corpus.training_events(pretraining=False), schedule, seed, checkpoint, causal=True)


def write_captions(
    model: UMPM, corpus: Corpus, events: Sequence[Event], *, known_phrases: bool = False
) -> dict[str, list[str]]:
    """By event id. With `known_phrases`, any four words in a row stand so in a training sentence."""
    training = (model.vocabulary.encode(event.tokens) for event in corpus.training_events(pretraining=False))
    phrases = Phrases(training) if known_phrases else None
    model.to(device()).eval()
    captions: dict[str, list[str]] = {}
    for batch in batched(events, BATCH, strict=False):
        sentences = model.generate(_context(model, corpus, batch), phrases)
        captions.update(zip((event.id for event in batch), sentences, strict=True))
    return captions


def corrupt(words: Tensor, vocabulary_size: int, *, causal: bool) -> tuple[Tensor, Tensor]:
    """Choose 15% of the words for prediction: return the changed sentences, and where the chosen words are.

    [EOS] may be chosen, or the model could not learn to stop. Fine-tuning always masks, as decoding does.
    """
    draws = torch.rand(words.shape).masked_fill((words == PAD) | (words == SOS), 1)
    chosen = draws < CHOSEN
    chosen.view(-1)[draws.argmin()] = True  # a batch of short sentences must still have a loss
    change = torch.zeros(words.shape) if causal else torch.rand(words.shape)
    others = torch.randint(len(SPECIAL), vocabulary_size, words.shape)
    changed = torch.where(change < MASKED, MASK, torch.where(change < MASKED + SWAPPED, others, words))
    return torch.where(chosen, changed, words), chosen


def _train(
    model: UMPM, corpus: Corpus, events: list[Event], schedule: Schedule, seed: int, checkpoint: Path, *, causal: bool
) -> None:
    def loss(numbers: list[int]) -> Tensor:
        batch = [events[number] for number in numbers]
        rows = [[SOS, *model.vocabulary.encode(event.tokens)[: model.sizes.words], EOS] for event in batch]
        words = pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=PAD)
        changed, chosen = corrupt(words, len(model.vocabulary), causal=causal)
        fused = model(_context(model, corpus, batch), changed.to(device()), causal=causal)
        return functional.cross_entropy(model.logits(fused[chosen]), words[chosen].to(device()))

    fit(model, loss, len(events), schedule, seed, checkpoint)


def _context(model: UMPM, corpus: Corpus, events: Sequence[Event]) -> Context:
    windows = [event.window for event in events]
    concepts = [model.vocabulary.encode(corpus.concepts[window]) for window in windows]
    segments, padding = stack(corpus.features, windows, device())
    return Context(segments, padding, torch.tensor(concepts, dtype=torch.long, device=device()))
