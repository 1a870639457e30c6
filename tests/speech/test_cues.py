import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.speech.audio import RATE
from mvad_names.speech.cues import Cue, whole_sentences, window_cues, windows
from mvad_names.speech.names import Speller
from mvad_names.speech.voice import Span, find_speech
from mvad_names.speech.whisper import Word

WORDS = ["", " Tom", " waves.", " Mrs.", " Hall", " nods.", " [Music]"]


def spoken(timed):
    """Each word is a tenth of a second at a level of its own."""
    samples = np.zeros(60 * RATE)
    for second, word in timed.items():
        samples[int(second * RATE) :][: RATE // 10] = WORDS.index(word) / 8
    return samples


def recognise(samples):
    assert len(samples) <= 30 * RATE
    onsets = np.flatnonzero(np.diff(samples, prepend=0) > 0)
    return [Word(WORDS[round(8 * samples[onset])], onset / RATE) for onset in onsets]


def spans(*seconds):
    return [Span(start * RATE, end * RATE) for start, end in seconds]


def test_words_heard_in_one_window_go_back_to_their_own_times(sound):
    film = sound(spoken({3: " Tom", 4: " waves.", 20: " [Music]", 50: " Hall", 51: " nods."}))
    cues = window_cues(film, spans((3, 5), (20, 21), (50, 52)), recognise)
    assert cues == [Cue(3, 5, "Tom waves."), Cue(50, 52, "Hall nods.")]


def test_speech_that_is_passed_over_among_others_is_heard_alone(sound):
    film = sound(spoken({3: " waves.", 50: " nods."}))
    cues = window_cues(film, spans((3, 5), (50, 52)), lambda samples: recognise(samples)[:1])
    assert [cue.text for cue in cues] == ["waves.", "nods."]


def test_a_long_stretch_is_cut_at_its_sentences_but_not_at_a_title(sound):
    film = sound(spoken({10: " Tom", 12: " waves.", 16: " Mrs.", 18: " Hall", 21: " nods."}))
    assert window_cues(film, spans((10, 22)), recognise) == [
        (10, pytest.approx(16), "Tom waves."),
        (pytest.approx(16), 22, "Mrs. Hall nods."),
    ]


def test_a_sentence_with_a_short_pause_is_one_cue():
    cues = [Cue(0, 1, "Later,"), Cue(2, 3, "Tom waves."), Cue(3.6, 4, "The End"), Cue(9, 10, "Credits.")]
    assert whole_sentences(cues) == [Cue(0, 3, "Later, Tom waves."), *cues[2:]]


@given(st.lists(st.integers(1, 25), max_size=20))
def test_every_span_is_in_one_window_of_at_most_30_seconds(lengths):
    own = spans(*((30 * number, 30 * number + length) for number, length in enumerate(lengths)))
    assert [span for window in windows(own) for span in window] == own
    assert all(sum(span.stop - span.first for span in window) < 30 * RATE for window in windows(own))


def test_silence_noise_and_a_tune_are_no_speech(sound, noise):
    time = np.arange(RATE // 2) / RATE
    tune = [0.2 * np.sin(2 * np.pi * 220 * 2 ** (step / 12) * time) * np.exp(-4 * time) for step in [0, 4, 7, 12] * 5]
    assert find_speech(sound(np.concatenate([np.zeros(10 * RATE), noise(10, 0), *tune]))) == []


@pytest.mark.parametrize(
    ("name", "heard"),
    [
        ("Thom", "Tom"),
        ("Kathryn", "Catherine"),
        ("Geoffrey", "Jeffrey"),
        ("Marc", "Mark"),
        ("Zoë", "Zoe"),
        ("Sara", "Sarah"),
        ("Jon", "John"),
        ("Phillip", "Filip"),
        ("Alison", "Allyson"),
        ("Mrs Hall", "Mrs. Hall"),
    ],
)
def test_a_name_is_spelt_as_in_the_cast(name, heard):
    assert Speller([name, "Priya"])(f"{heard} takes {heard}'s hat.") == f"{name} takes {name}'s hat."


@pytest.mark.parametrize(
    ("cast", "text"),
    [
        (["Tom"], "Tim waves."),
        (["Jane"], "John, Joan, June and Jan wave."),
        (["Maria"], "Mario and Mara wave."),
        (["Ann", "Al"], "An owl. All is still."),
        (["Marc"], "A mark on the wall."),
        (["Kathryn", "Katherine"], "Catherine waves."),
        (["Landon"], "In London."),
    ],
)
def test_other_names_and_ordinary_words_stay(cast, text):
    assert Speller(cast)(text) == text
