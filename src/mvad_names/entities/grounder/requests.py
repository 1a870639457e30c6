"""What the grounders must box: which words, of which sentence, on which frames."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from mvad_names.entities.events import FRAMES, HIDDEN, TESTING, TRAINING, VALIDATION, Event, Word
from mvad_names.entities.words import object_queries, parse, vocabulary_words


class Sentence(StrEnum):
    TRUE = "true"
    GENERATED = "generated"
    TRUE_SHUFFLED = "true, shuffled"
    GENERATED_SHUFFLED = "generated, shuffled"
    FREQUENT = "most frequent"


@dataclass(frozen=True)
class Request:
    """Box `words` on the `frames` of `shown`, which is `event` but in the shuffled controls.

    `queries` are the words that pass query extraction. With `compared`, every grounder runs, not only the best.
    """

    sentence: Sentence
    event: Event
    shown: Event
    tokens: tuple[str, ...]
    words: tuple[Word, ...]
    queries: tuple[Word, ...]
    frames: tuple[int, ...]
    compared: bool = False


def submitted_splits(events: Sequence[Event]) -> dict[Sentence, str]:
    """The challenge scores sub-task I on the test set and II on the hidden one. Others stand in for those absent."""
    present = {event.split for event in events}
    true = TESTING if TESTING in present else VALIDATION
    return {Sentence.TRUE: true, Sentence.GENERATED: HIDDEN if HIDDEN in present else true}


def most_frequent_caption(events: Sequence[Event]) -> tuple[str, ...]:
    counts = Counter(tuple(map(str.lower, event.tokens)) for event in events if event.split == TRAINING)
    return min(filter(None, counts), key=lambda tokens: (-counts[tokens], tokens), default=())


def evaluation_requests(
    events: Sequence[Event],
    visible: Sequence[Event],
    generated: Mapping[str, Sequence[str]],
    classes: Collection[str],
    abstract: Collection[str],
    seed: int,
) -> list[Request]:
    """The requests for the `visible` ones of `events`: those that have frames.

    The submission needs all ten frames. The tables need only those that hold a box, which is a few times less work.
    """
    if not visible:
        return []
    submitted, frequent = submitted_splits(events), most_frequent_caption(events)
    sentences = sorted({frequent, *map(tuple, generated.values())})
    found = {
        tokens: (tuple(vocabulary_words(document, classes)), tuple(object_queries(document, classes, abstract)))
        for tokens, document in zip(sentences, parse(sentences), strict=True)
    }
    others = _shuffled([event for event in visible if event.split == VALIDATION], seed)
    requests = []
    for event in visible:
        cases = [(kind, event) for kind, split in submitted.items() if event.split in (split, VALIDATION)]
        if other := others.get(event.id):
            cases += [(Sentence.FREQUENT, event), (Sentence.TRUE_SHUFFLED, other), (Sentence.GENERATED_SHUFFLED, other)]
        for kind, shown in cases:
            if kind in (Sentence.TRUE, Sentence.TRUE_SHUFFLED):
                tokens, words, queries = event.tokens, tuple(event.words), tuple(event.words)
            else:
                tokens = frequent if kind == Sentence.FREQUENT else tuple(generated.get(shown.id, ()))
                words, queries = found.get(tokens, ((), ()))
            frames = range(FRAMES) if submitted.get(kind) == event.split else event.frames
            compared = event.split == VALIDATION and kind in submitted
            if words and frames:
                requests.append(Request(kind, event, shown, tokens, words, queries, tuple(frames), compared))
    return requests


def _shuffled(events: Sequence[Event], seed: int) -> dict[str, Event]:
    """For each event another one, of another video as far as that can be."""
    videos = sorted({event.video for event in events})
    ranks = dict(zip(videos, np.random.default_rng(seed).permutation(len(videos)).tolist(), strict=True))
    ordered = sorted(events, key=lambda event: ranks[event.video])
    half = len(ordered) // 2
    return {event.id: other for event, other in zip(ordered, ordered[half:] + ordered[:half], strict=True)}
