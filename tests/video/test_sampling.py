from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from mvad_names.params.tracks import FramesParams
from mvad_names.video.jpeg import decode
from mvad_names.video.sampling import sample_frames, windows


@pytest.fixture
def film(encode, cards):
    """24 seconds at 5 frames a second, with a keyframe every 12 frames."""
    return encode("film.mp4", cards.deck(120), rate=5, options={"sc_threshold": "0"})


def sample(path, duration, params):
    parts = [sample_frames(path, *window, params) for window in windows(duration, params)]
    return parts[0]["index"], pd.concat(part["samples"] for part in parts)


@pytest.mark.parametrize("stated_duration", [1, 24, 90])
def test_the_index_lists_every_frame_whatever_duration_the_file_states(film, defaults, stated_duration):
    index, _ = sample(film, stated_duration, defaults(FramesParams, seconds=0))
    assert index["frame"].tolist() == list(range(120))
    assert np.allclose(index["time"], np.arange(120) / 5)
    assert index["frame"][index["keyframe"]].tolist() == list(range(0, 120, 12))


@pytest.mark.parametrize(("keyframes_only", "expected"), [(True, [0, 36, 60, 84, 108]), (False, [0, 25, 50, 75, 100])])
def test_a_sample_is_the_first_fit_frame_of_its_stretch(film, cards, defaults, keyframes_only, expected):
    _, samples = sample(film, 24, defaults(FramesParams, seconds=5, keyframes_only=keyframes_only, size=80))
    pictures = [decode(jpeg) for jpeg in samples["jpeg"]]
    assert samples["frame"].tolist() == expected
    assert [cards.number(SimpleNamespace(grey=picture[..., 1])) for picture in pictures] == expected
    assert pictures[0].shape == (48, 80, 3)
