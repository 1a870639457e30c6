"""The narration of a described mix: what is left once the plain mix is taken out of it."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
lazy import torch

from mvad_names.progress import progress
from mvad_names.speech.align import Piece, Retimed
from mvad_names.speech.audio import Samples, Sound

WINDOW, HOP = 512, 256  # samples; a spectrum is (frequencies, frames)
MARGIN = 32 * HOP  # samples either side of a piece, so that its edges are fitted as well as its middle
FIT_CELLS = (5, 63)  # that one gain and phase are fitted over: 150 Hz and a second
FIT_ROUNDS = 3
MASKING_CELLS = (9, 5)  # that a codec spreads its noise over
SPEECH_BAND = slice(4, 128)  # 125 Hz to 4 kHz
FLOOR = 1e-5  # the power of a cell that counts as silence: noise at -73 dB of full scale
SAMPLED_PIECES = 40  # that the leftover is measured on
LEFTOVER_QUANTILE = 0.3  # of their frames: the narrator may talk over more than half of them
HEADROOM = 30  # times the usual leftover, for a cell to be narration; that of a loud voice is 10 times the usual
MIN_SHARE = 0.5  # of a frame's power, in such cells
MIN_AUDIBLE = 0.2  # of the described mix's power, which is -7 dB: a narrator is mixed to be heard, unlike codec noise
MIN_FRAMES = 5  # in a row; a shorter difference is a click
HOLD_FRAMES = 15  # kept either side, for soft starts and ends of words

Spectrum = NDArray[np.complex64]


def narration(plain: Sound, described: Retimed, pieces: Sequence[Piece]) -> Iterator[tuple[int, Samples]]:
    """The first sample and the narration of each piece, with silence wherever the two mixes are alike."""
    leftover = _usual_leftover(plain, described, pieces)
    for number, piece in enumerate(progress("Separating the narration", pieces)):
        ours, theirs = _spectra(plain, described, pieces, number)
        residual, masking = _subtract(ours, theirs)
        power, mix = _power(residual[SPEECH_BAND]), _power(theirs[SPEECH_BAND]).sum(axis=0)
        new = power > HEADROOM * (leftover * masking[SPEECH_BAND] + FLOOR)
        differs = (power * new).sum(axis=0) > np.maximum(MIN_SHARE * power.sum(axis=0), MIN_AUDIBLE * mix)
        kept = ndimage.maximum_filter1d(ndimage.binary_opening(differs, np.ones(MIN_FRAMES)), 2 * HOLD_FRAMES + 1)
        samples = torch.istft(torch.from_numpy(residual * kept), WINDOW, HOP, window=torch.hann_window(WINDOW))
        yield piece.first, samples.numpy()[MARGIN:][: piece.stop - piece.first]


def _usual_leftover(plain: Sound, described: Retimed, pieces: Sequence[Piece]) -> Samples:
    """(frequencies, 1): the share of the plain mix's power that stays, as two encodings never cancel exactly."""
    shares = []
    for number in range(0, len(pieces), max(len(pieces) // SAMPLED_PIECES, 1)):
        residual, masking = _subtract(*_spectra(plain, described, pieces, number))
        audible = masking[SPEECH_BAND].mean(axis=0) > HEADROOM * FLOOR
        shares.append((_mean(_power(residual), MASKING_CELLS) / (masking + FLOOR))[SPEECH_BAND, audible])
    every = np.hstack(shares)
    usual = np.quantile(every, LEFTOVER_QUANTILE, axis=1, keepdims=True) if every.size else np.zeros((1, 1))
    return usual.astype(np.float32)


def _spectra(plain: Sound, described: Retimed, pieces: Sequence[Piece], number: int) -> list[Spectrum]:
    """Of one piece in both mixes, with its margins. These are silent past an edit or an end."""
    piece = pieces[number]
    joined = [other for other in pieces[max(number - 1, 0) : number + 2] if other.agrees(piece)]
    first, stop = max(piece.first - MARGIN, joined[0].first), min(piece.stop + MARGIN, joined[-1].stop)
    mixes = np.stack([plain.read(first, stop - first), described.read(first + piece.offset, stop - first)])
    padded = torch.from_numpy(np.pad(mixes, [(0, 0), (first - piece.first + MARGIN, piece.stop + MARGIN - stop)]))
    return list(torch.stft(padded, WINDOW, HOP, window=torch.hann_window(WINDOW), return_complex=True).numpy())


def _subtract(ours: Spectrum, theirs: Spectrum) -> tuple[Spectrum, Samples]:
    """From the plain and the described mix: the residual, and the former's power as a codec's noise follows it.

    The described mix is taken as narration + response * ducking * plain. The response changes slowly, and covers level,
    equalisation and what is left of the delay. The ducking changes fast, and alike at all frequencies. They are
    fitted in turn by least squares, in which the cells that hold narration count for little.
    """
    power, cross = _power(ours), theirs * ours.conj()
    residual, ducking = theirs, np.ones(ours.shape[1], np.float32)
    for _ in range(FIT_ROUNDS):
        trust = 1 / (_mean(_power(residual), (3, 3)) + FLOOR)
        response = _mean(trust * ducking * cross, FIT_CELLS) / (_mean(trust * ducking**2 * power, FIT_CELLS) + 1e-6)
        ducking = (trust * cross * response.conj()).real.sum(0) / ((trust * _power(response) * power).sum(0) + 1e-6)
        residual = theirs - response * ducking * ours
    return residual, _mean(power, MASKING_CELLS)


def _power(spectrum: Spectrum) -> Samples:
    return spectrum.real**2 + spectrum.imag**2


def _mean[T: np.ndarray](values: T, cells: tuple[int, int]) -> T:
    return ndimage.uniform_filter(values, cells)
