"""Where each moment of the plain mix lies in the described one, which may start elsewhere, run faster or be recut."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import fft, ndimage, signal

from mvad_names.progress import progress
from mvad_names.speech.audio import RATE, Samples, Sound

BLOCK = 4 * RATE  # samples that share one offset
REACH = RATE // 4  # samples that a block is sought either side of where it is expected
STEP = RATE // 100  # samples to a value of the envelope
CONTEXT = 2  # blocks either side that help to find one anywhere in the film
CANDIDATES = 3  # of the places where the envelopes agree best, since music repeats
MIN_PEAK = 12.0  # standard deviations of the correlation; unrelated films stay under 9
MAX_SLIP = RATE // 50  # samples between the offsets of two blocks; more is an edit
MIN_DRIFT = 1e-5  # between two recorders' clocks; less does not spoil the subtraction
SILENCE = 1e-4  # root mean square: -80 dB of full scale
PROBES = 12  # blocks that the speed is chosen on
CUT_STEP = RATE // 10  # samples: how exactly an edit is placed
SPEEDS = (1.0, *(ratio**sign for ratio in (1001 / 1000, 25 / 24, 25025 / 24000) for sign in (1, -1)))
"""Of one copy of a film against another: they are made at 23.976, 24 and 25 frames a second."""


class Piece(NamedTuple):
    """Samples of the plain mix, which are `offset` later in the described one."""

    first: int
    stop: int
    offset: int

    def agrees(self, other: Piece) -> bool:
        """Whether no edit lies between the two."""
        return abs(self.offset - other.offset) <= MAX_SLIP


@dataclass(frozen=True)
class Retimed:
    """A sound that was made `speed` times as fast as the film, at the film's speed."""

    sound: Sound
    speed: float

    def read(self, first: int, count: int) -> Samples:
        if self.speed == 1:
            return self.sound.read(first, count)
        return signal.resample(self.sound.read(round(first / self.speed), round(count / self.speed)), count)


def align(plain: Sound, described: Sound) -> tuple[Retimed, list[Piece]]:
    """The pieces are in order and at most a block long. What the described mix lacks is in none."""
    ours, theirs = _envelope(plain), _envelope(described)
    searches = [_Search(plain, ours, Retimed(described, speed), theirs) for speed in SPEEDS]
    blocks = range(0, len(plain), BLOCK)
    probes = blocks[:: max(len(blocks) // PROBES, 1)]
    search = max(searches, key=lambda search: sum(search.anywhere(first)[0] for first in probes))
    anchors = search.anchors()
    if abs(drift := _drift(anchors)) > MIN_DRIFT:
        search = _Search(plain, ours, Retimed(described, search.described.speed / (1 + drift)), theirs)
        anchors = search.anchors()
    pieces, length = [], int(len(described) * search.described.speed)
    for first, stop, offset in _spans(plain, search.described, anchors):
        first, stop = max(first, -offset), min(stop, length - offset, len(plain))
        pieces += [Piece(place, min(place + BLOCK, stop), offset) for place in range(first, stop, BLOCK)]
    return search.described, pieces


class _Search:
    """Finds blocks of the plain mix: roughly by the envelopes, then to the sample by the waveforms."""

    def __init__(self, plain: Sound, ours: Samples, described: Retimed, theirs: Samples) -> None:
        self.plain, self.described, self._ours = plain, described, ours
        steps = np.arange(len(theirs))
        self._theirs = np.interp(np.arange(len(theirs) * described.speed) / described.speed, steps, theirs).astype("f4")

    def anchors(self) -> list[Piece]:
        """The blocks that are found, if a neighbour bears them out. A lone one is music that comes twice, or chance."""
        expected = (int(signal.correlate(self._theirs, self._ours, method="fft").argmax()) - len(self._ours) + 1) * STEP
        found = []
        for first in progress("Aligning the mixes", range(0, len(self.plain), BLOCK)):
            peak, offset = self.near(first, expected)
            if peak < MIN_PEAK:
                peak, offset = self.anywhere(first)
            if peak >= MIN_PEAK:
                found.append(Piece(first, first + BLOCK, expected := offset))
        return sorted({piece for pair in pairwise(found) if Piece.agrees(*pair) for piece in pair})

    def near(self, first: int, offset: int) -> tuple[float, int]:
        """The height of the peak, and its offset, by GCC-PHAT (Knapp and Carter, 1976)."""
        ours, theirs = self.plain.read(first, BLOCK), self.described.read(first + offset - REACH, BLOCK + 2 * REACH)
        if min(ours.std(), theirs.std()) < SILENCE:
            return 0, offset
        taper = signal.windows.tukey(BLOCK, 0.1).astype("f4")  # the two cut edges would match each other
        cross = fft.rfft(theirs) * fft.rfft(ours * taper, len(theirs)).conj()
        correlation = np.abs(fft.irfft(cross / (np.abs(cross) + 1e-12))[: 2 * REACH + 1])
        return float(correlation.max() / np.sqrt(np.mean(correlation**2))), offset + int(correlation.argmax()) - REACH

    def anywhere(self, first: int) -> tuple[float, int]:
        if self.plain.read(first, BLOCK).std() < SILENCE:
            return 0, 0
        start = max(first - CONTEXT * BLOCK, 0) // STEP
        ours = self._ours[start : (first + (CONTEXT + 1) * BLOCK) // STEP]
        agreement = signal.oaconvolve(self._theirs, ours[::-1])
        peaks = signal.find_peaks(agreement, height=agreement.max() / 2, distance=REACH // STEP)[0]
        lags = peaks[np.argsort(-agreement[peaks])[:CANDIDATES]] - len(ours) + 1 - start
        return max((self.near(first, int(lag) * STEP) for lag in lags), default=(0, 0))


def _envelope(sound: Sound) -> Samples:
    """How the loudness changes, which no difference in level or phase alters."""
    levels = []
    for first in range(0, len(sound), BLOCK):
        treble = np.diff(sound.read(first - 1, BLOCK + 1))  # rumble would hide the rest
        levels.append(np.log(treble.reshape(-1, STEP).std(axis=1) + SILENCE))
    level = np.concatenate(levels)
    return np.tanh(level - ndimage.uniform_filter1d(level, REACH // STEP))


def _drift(anchors: list[Piece]) -> float:
    """Samples that the offset grows by in a sample."""
    pairs = [(one, other) for one, other in pairwise(anchors) if one.agrees(other)]
    distance = sum(other.first - one.first for one, other in pairs)
    return sum(other.offset - one.offset for one, other in pairs) / max(distance, 1)


def _spans(plain: Sound, described: Retimed, anchors: list[Piece]) -> Iterator[Piece]:
    """Each anchor, stretched to the next one. At an edit, each side goes as far as it matches."""
    first = 0
    for anchor, after in pairwise(anchors):
        if anchor.agrees(after):
            yield Piece(first, after.first, anchor.offset)
            first = max(first, after.first)
            continue
        places = np.arange(first, after.stop, CUT_STEP)
        early, late = (np.cumsum([0, *_matches(plain, described, places, side.offset)]) for side in (anchor, after))
        lacking = min(max(anchor.offset - after.offset, 0) // CUT_STEP, len(places))
        cut = int((early[: len(early) - lacking] - late[lacking:]).argmax())
        yield Piece(first, first + (cut - 1) * CUT_STEP, anchor.offset)  # the step either side may hold the edit
        first += (cut + lacking + 1) * CUT_STEP
    if anchors:
        yield Piece(first, len(plain), anchors[-1].offset)


def _matches(plain: Sound, described: Retimed, places: np.ndarray, offset: int) -> Iterator[float]:
    """For each place, the size of the two waveforms' correlation."""
    for place in places.tolist():
        ours, theirs = plain.read(place, CUT_STEP), described.read(place + offset, CUT_STEP)
        yield abs(ours @ theirs) / (np.linalg.norm(ours) * np.linalg.norm(theirs) + SILENCE)
