import av
import cv2
import numpy as np
import pytest

from mvad_names.video.cuts import CutFinder
from mvad_names.video.frame import Frame, Geometry


def shot(seed, length, speed=0.5):
    """A pan over a landscape with coarse and fine detail."""
    random = np.random.default_rng(seed)
    coarse, fine = (cv2.resize(random.normal(0, 1, (rows, 4 * rows)), (1440, 360)) for rows in (8, 60))
    land = (120 + 40 * coarse + 15 * fine).clip(30, 230)
    return [cv2.warpAffine(land, np.array([[1, 0, -speed * i], [0, 1, 0.0]]), (320, 180)) for i in range(length)]


def scan(pictures):
    finder = CutFinder()
    planes = (np.stack([np.rint(p).clip(0, 255).astype(np.uint8)] * 3) for p in pictures)
    decoded = (av.VideoFrame.from_ndarray(yuv, "yuv444p") for yuv in planes)
    frames = (Frame(i, i / 25, picture, Geometry(picture)) for i, picture in enumerate(decoded))
    glances = list(finder.scan(frames))
    return finder.cuts(), glances


@pytest.mark.parametrize("contrast", [1, 0.15], ids=["day", "night"])
def test_hard_cuts_are_found_on_their_frames(contrast):
    pictures = shot(0, 20) + shot(1, 3) + shot(2, 20) + shot(3, 1)
    assert scan([30 + contrast * (picture - 30) for picture in pictures])[0] == [20, 23, 43]


@pytest.mark.parametrize("speed", [0, 0.2, 2, 12])
def test_a_pan_is_one_shot(speed):
    assert scan(shot(0, 70, speed))[0] == []


def test_a_pan_that_repeats_its_frames_is_one_shot():
    assert scan([picture for picture in shot(0, 20, 16) for _ in range(3)])[0] == []


def test_a_change_of_light_or_of_focus_is_no_cut():
    pictures = shot(0, 60)
    assert scan([picture * (0.5 if i > 30 else 1) for i, picture in enumerate(pictures)])[0] == []
    assert (
        scan([cv2.GaussianBlur(p, (0, 0), 0.1 + max(6 - abs(i - 30) / 3, 0)) for i, p in enumerate(pictures)])[0] == []
    )


def test_a_flash_is_marked_and_is_no_cut():
    cuts, glances = scan([picture + 200 * (i in (10, 11)) for i, picture in enumerate(shot(0, 30))])
    assert cuts == []
    assert [glance.frame.index for glance in glances if glance.flash] == [10, 11]


def test_a_flash_between_two_shots_does_not_hide_the_cut():
    assert scan([*shot(0, 10), np.full((180, 320), 255), *shot(1, 10)])[0] == [10, 11]


@pytest.mark.parametrize("length", [6, 20, 48])
def test_a_dissolve_is_cut_once_near_its_middle(length):
    shares = np.clip((np.arange(120) - 60) / length + 0.5, 0, 1)
    (cut,) = scan([(1 - w) * a + w * b for w, a, b in zip(shares, shot(0, 120), shot(1, 120), strict=True)])[0]
    assert abs(cut - 60) <= length / 6


def test_a_fade_is_cut_where_the_picture_vanishes():
    gains = np.clip((50 - np.arange(70)) / 20, 0, 1)
    (cut,) = scan([16 + gain * (picture - 16) for gain, picture in zip(gains, shot(0, 70), strict=True)])[0]
    assert cut in (49, 50)


def test_black_bars_are_found_to_within_a_thumbnails_pixel():
    _, glances = scan([np.pad(picture, [(45, 45), (0, 0)], constant_values=16) for picture in shot(0, 3)])
    assert np.allclose(glances[-1].picture, [0, 45, 320, 225], atol=270 / 36)
    assert glances[-1].picture[1] <= 45
