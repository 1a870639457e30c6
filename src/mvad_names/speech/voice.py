"""Where somebody speaks. Whisper hears nothing else, for it makes sentences out of silence and music."""

from typing import NamedTuple

import numpy as np
lazy import silero_vad
lazy import torch

from mvad_names.errors import loading
from mvad_names.progress import progress
from mvad_names.speech.audio import RATE, Sound
lazy from mvad_names.models.silero import CHUNK, CONTEXT, Silero

BLOCK_CHUNKS = 256  # read at a time: 8 seconds
MIN_PAUSE_MS = 500  # a shorter one is a breath within a description
MAX_SECONDS = 25  # of a span, which must fit Whisper's 30 with its margins
USUAL_LEVEL = 0.9  # the quantile of the spans' levels that is the narrator's
MIN_LEVEL = 0.05  # of that, which is -26 dB: fainter speech is dialogue that bled through


class Span(NamedTuple):
    """In samples."""

    first: int
    stop: int


def find_speech(sound: Sound) -> list[Span]:
    with loading("Silero VAD"):
        model = Silero()
    chances: list[float] = []
    memory = None
    for first in progress("Finding speech", range(0, len(sound), BLOCK_CHUNKS * CHUNK)):
        samples = torch.from_numpy(sound.read(first - CONTEXT, CONTEXT + BLOCK_CHUNKS * CHUNK))
        own, memory = model(samples, memory) if samples.any() else (torch.zeros(BLOCK_CHUNKS), None)
        chances += own.tolist()
    threads = torch.get_num_threads()
    found = silero_vad.get_speech_timestamps_from_probs(
        chances, RATE, min_silence_duration_ms=MIN_PAUSE_MS, max_speech_duration_s=MAX_SECONDS
    )
    torch.set_num_threads(threads)  # importing silero_vad has set it to 1
    spans = [Span(span["start"], span["end"]) for span in found]
    levels = np.array([sound.read(first, stop - first).std() for first, stop in spans])
    usual = np.quantile(levels, USUAL_LEVEL) if spans else 0
    return [span for span, level in zip(spans, levels, strict=True) if level >= MIN_LEVEL * usual]
