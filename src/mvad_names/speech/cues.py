"""Packing stretches of speech into Whisper's windows, and making cues of the words that come back."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mvad_names.speech.audio import RATE, Samples, Sound
from mvad_names.speech.voice import Span
from mvad_names.speech.whisper import Word

WINDOW = 30 * RATE  # samples; a window costs the same however little it holds
MARGIN = RATE // 5  # samples either side of a span, for soft starts and ends of words
PAUSE = RATE // 4  # samples of silence either side of that
MAX_CUE_SECONDS = 8  # a longer stretch is cut where a sentence ends
MAX_HESITATION_SECONDS = 1.5  # a sentence may go on after a pause this long
SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?][\"'”)]*$")
NOT_SPEECH = re.compile(r"\[[^]]*]|\([^)]*\)|\*[^*]*\*|♪")  # as in [Music]


class Cue(NamedTuple):
    """In seconds."""

    start: float
    end: float
    text: str


def windows(spans: Sequence[Span]) -> list[list[Span]]:
    packed: list[list[Span]] = []
    for span in spans:
        if not packed or sum(map(_length, [*packed[-1], span])) > WINDOW:
            packed.append([])
        packed[-1].append(span)
    return packed


def window_cues(sound: Sound, spans: Sequence[Span], recognise: Callable[[Samples], list[Word]]) -> list[Cue]:
    """The cues of one window. A span that Whisper passes over among others is heard again alone."""
    parts = [np.pad(sound.read(span.first - MARGIN, _length(span) - 2 * PAUSE), PAUSE) for span in spans]
    starts = np.cumsum([0, *map(len, parts[:-1])]) / RATE
    words: list[list[Word]] = [[] for _ in spans]
    for word in recognise(np.concatenate(parts)):
        number = max(int(starts.searchsorted(word.time)) - 1, 0)
        origin = (spans[number].first - MARGIN - PAUSE) / RATE - starts[number]
        words[number].append(word._replace(time=origin + word.time))
    cues: list[Cue] = []
    for span, own in zip(spans, words, strict=True):
        cues += window_cues(sound, [span], recognise) if not own and len(spans) > 1 else _cues(span, own)
    return cues


def whole_sentences(cues: Sequence[Cue]) -> list[Cue]:
    """Join the cues of a sentence in which the narrator paused."""
    joined: list[Cue] = []
    for cue in cues:
        if joined and cue.start - joined[-1].end < MAX_HESITATION_SECONDS and not SENTENCE_END.search(joined[-1].text):
            joined[-1] = Cue(joined[-1].start, cue.end, f"{joined[-1].text} {cue.text}")
        else:
            joined.append(cue)
    return joined


def _length(span: Span) -> int:
    return span.stop - span.first + 2 * (MARGIN + PAUSE)


def _cues(span: Span, words: Sequence[Word]) -> Iterator[Cue]:
    start, end = span.first / RATE, span.stop / RATE
    cuts = [(0, start)]
    if end - start > MAX_CUE_SECONDS:
        for place, (word, after) in enumerate(pairwise(words), 1):
            if SENTENCE_END.search(word.text) and cuts[-1][1] < after.time < end:
                cuts.append((place, after.time))
    for (first, begins), (stop, ends) in pairwise([*cuts, (len(words), end)]):
        text = " ".join(NOT_SPEECH.sub("", "".join(word.text for word in words[first:stop])).split())
        if any(map(str.isalnum, text)):
            yield Cue(begins, ends, text)
