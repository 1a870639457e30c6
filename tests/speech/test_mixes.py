import numpy as np
import pytest
from scipy import signal

from mvad_names.speech.align import align
from mvad_names.speech.audio import RATE
from mvad_names.speech.subtract import narration


@pytest.fixture(scope="module")
def film(noise):
    """The plain mix, and the described one: ducked and at half the level, with a narrator from 9 to 12 and 31 to 33."""
    plain, voice, ducking = noise(40, 0), np.zeros(40 * RATE), np.ones(40 * RATE)
    for start, end in ((9, 12), (31, 33)):
        voice[start * RATE : end * RATE] = 0.1 * signal.sawtooth(np.arange((end - start) * RATE) * 2 * np.pi / 97)
        ducking[start * RATE : end * RATE] = 0.3
    return plain, 0.5 * (signal.fftconvolve(ducking, np.ones(1600) / 1600, "same") * plain + voice)


@pytest.fixture
def heard(sound):
    """The seconds at which the narration of two mixes begins and ends, and how many the described one lacks."""

    def separate(plain, mix):
        plain, voice = sound(plain), np.zeros(len(plain))
        described, pieces = align(plain, sound(mix))
        for first, samples in narration(plain, described, pieces):
            voice[first : first + len(samples)] = samples
        loud = voice.reshape(-1, RATE // 10).std(axis=1) > 0.006  # a fifth of the narrator's level
        lacking = (len(plain) - sum(piece.stop - piece.first for piece in pieces)) / RATE
        return (np.flatnonzero(np.diff(loud, prepend=False)) / 10).tolist(), lacking

    return separate


TRUE = pytest.approx([9, 12, 31, 33], abs=0.3)


@pytest.mark.parametrize("shift", [0, 1234, 30 * RATE])
def test_the_narration_is_found_on_the_film_s_clock_however_late_the_mix_starts(film, heard, shift):
    assert heard(film[0], np.pad(film[1], (shift, 0))) == (TRUE, 0)


def test_a_mix_may_start_early_and_have_another_tone_and_sign(film, heard):
    assert heard(film[0], -signal.lfilter([0.5], [1, -0.5], film[1])[2 * RATE :]) == (TRUE, pytest.approx(2, abs=0.01))


@pytest.mark.parametrize("speed", [25025 / 24000, 1000 / 1001, 1.00005])
def test_a_mix_may_be_of_another_frame_rate_or_drift(film, heard, speed):
    assert heard(film[0], signal.resample(film[1], round(len(film[1]) / speed)))[0] == TRUE


def test_an_advertisement_in_the_mix_is_no_narration(film, heard, noise):
    assert heard(film[0], np.insert(film[1], int(21.3 * RATE), noise(15, 1))) == (TRUE, pytest.approx(0, abs=0.3))


def test_a_scene_that_the_mix_lacks_is_counted_and_moves_nothing(film, heard):
    cut = np.delete(film[1], slice(int(17.5 * RATE), int(23.5 * RATE)))
    assert heard(film[0], cut) == (TRUE, pytest.approx(6, abs=0.3))


def test_the_narration_of_a_silent_scene_is_kept(film, heard, noise):
    plain = np.insert(film[0], 20 * RATE, np.zeros(12 * RATE))
    mix = np.insert(film[1], 20 * RATE, np.pad(film[1][9 * RATE : 12 * RATE], (4 * RATE, 5 * RATE)))
    assert heard(plain, mix)[0] == pytest.approx([9, 12, 24, 27, 43, 45], abs=0.3)


def test_two_copies_of_one_mix_have_no_narration(film, heard, noise):
    assert heard(film[0], 2 * film[0] + 0.1 * film[0] * np.sign(noise(40, 2))) == ([], 0)


def test_a_moment_that_a_codec_renders_badly_is_no_narration(film, heard, noise):
    mix, moment = 2 * film[0], slice(20 * RATE, 22 * RATE)
    mix[moment] *= 1 + 0.2 * np.sign(noise(2, 2))  # noise 14 dB under the sound, which has none elsewhere
    assert heard(film[0], mix) == ([], 0)


def test_two_films_have_nothing_in_common(film, sound, noise):
    assert align(sound(film[0]), sound(noise(40, 1)))[1] == []
