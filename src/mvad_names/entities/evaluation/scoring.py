"""The challenge's metrics (Zhou et al., 2019), with every convention of its own scorer.

A repeated class is judged by its first mention. The two differ only where the official one gives NaN: for a box whose
corners are swapped, or when nothing at all is right. Our lemmas are spaCy's, where it has CoreNLP's.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mvad_names import boxes
from mvad_names.entities.events import Event, Word

MIN_IOU = 0.5  # a hit must exceed it
INCLUSIVE = np.array([0, 0, 1, 1])  # a box holds its last row and column of pixels


class Grounded(NamedTuple):
    """A word and its box on each of the ten frames, (10, 4), in a frame of width 720."""

    word: Word
    boxes: boxes.Boxes


Predictions = Mapping[str, Sequence[Grounded]]
"""By event id, in the order of each sentence."""


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float
    precision_per_sent: float
    recall_per_sent: float
    f1_per_sent: float


def accuracy_by_class(events: Iterable[Event], predictions: Predictions) -> dict[str, list[bool]]:
    """Sub-task I: whether each annotated word was found, by its class."""
    hits = defaultdict(list)
    for event in events:
        if event.frames:
            first = {found.word.place: found for found in reversed(predictions.get(event.id, ()))}
            for word in event.words:
                hits[word.name].append(word.place in first and _hit(event, word.place, first[word.place]))
    return dict(hits)


def localization_accuracy(events: Iterable[Event], predictions: Predictions) -> float:
    """Sub-task I: the mean over classes of the share of their words that were found."""
    return _mean([_mean(hits) for hits in accuracy_by_class(events, predictions).values()])


def generation_scores(
    events: Iterable[Event], predictions: Predictions, lemma: Callable[[str], str], *, all_words: bool
) -> Scores:
    """Sub-task II. With `all_words`, a missed or invented word is an error (`all`); without, it is ignored (`loc`)."""
    precisions: dict[str, list[bool]] = defaultdict(list)
    recalls: dict[str, list[bool]] = defaultdict(list)
    classes: set[str] = set()
    sentences = []
    # The official divisor counts every submitted sentence, annotated or not, less those with nothing to recall.
    divisor = len(predictions)
    for event in events:
        if not event.frames:
            continue
        if event.id not in predictions:
            for word in event.words:
                recalls[word.name].append(False)
            continue
        classes.update(word.name for annotation in event.annotations for word in annotation.words)
        precise = _precision(event, predictions[event.id], lemma, all_words)
        recalled = _recall(event, predictions[event.id], all_words)
        for by_class, outcomes in ((precisions, precise), (recalls, recalled)):
            for name, hit in outcomes:
                by_class[name].append(hit)
        if recalled:
            precision, recall = (_mean([hit for _, hit in outcomes]) for outcomes in (precise, recalled))
            sentences.append((precision, recall, _f1(precision, recall)))
        else:
            divisor -= 1
    precision, recall = (sum(map(_mean, hits.values())) / max(len(classes), 1) for hits in (precisions, recalls))
    per_sentence = np.reshape(sentences, (-1, 3)).sum(axis=0) / max(divisor, 1)
    return Scores(precision, recall, _f1(precision, recall), *per_sentence.tolist())


def _precision(
    event: Event, predicted: Sequence[Grounded], lemma: Callable[[str], str], all_words: bool
) -> list[tuple[str, bool]]:
    words = sorted((word for annotation in event.annotations for word in annotation.words), reverse=True)
    first = {word.name: word.place for word in words}
    annotated = {word.place for word in words}
    # A word of the true sentence that nobody boxed is neither right nor wrong.
    unboxed = {lemma(token) for place, token in enumerate(event.tokens) if token and place not in annotated}
    outcomes = []
    for found in predicted:
        name = found.word.name
        if name in first:
            outcomes.append((name, _hit(event, first[name], found)))
        elif all_words and lemma(name) not in unboxed:
            outcomes.append((name, False))
    return outcomes


def _recall(event: Event, predicted: Sequence[Grounded], all_words: bool) -> list[tuple[str, bool]]:
    first = {found.word.name: found for found in reversed(predicted)}
    return [
        (word.name, word.name in first and _hit(event, word.place, first[word.name]))
        for word in event.words
        if all_words or word.name in first
    ]


def _hit(event: Event, place: int, found: Grounded) -> bool:
    """Whether the prediction meets any box of the word at `place`, on that box's frame."""
    for words, frame, box in event.annotations:
        if frame is not None and box is not None and any(word.place == place for word in words):
            pair = np.array([box, found.boxes[frame]])
            is_point = (boxes.sizes(pair) == 0).all(axis=1).any()
            if not is_point and boxes.iou(*(pair + INCLUSIVE)) > MIN_IOU:
                return True
    return False


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
