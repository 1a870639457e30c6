import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names import boxes
from mvad_names.actions.bodies import Body, backgrounds, choose_tracks


def chosen(count, every):
    tracks = pd.DataFrame({"video": "v", "trajectory": "t", "first_frame": 16 * np.arange(count)})
    return (choose_tracks(tracks, pd.Series({"v": 16.0}), every)["first_frame"] // 16).tolist()


@pytest.mark.parametrize(
    ("count", "every", "expected"), [(1, 3, [0]), (3, 3, [1]), (9, 3, [1, 4, 7]), (4, 0.1, [0, 1, 2, 3]), (0, 3, [])]
)
def test_tracks_of_a_second_each_are_chosen_evenly(count, every, expected):
    assert chosen(count, every) == expected


@given(st.integers(1, 200), st.integers(1, 20))
def test_a_trajectory_gets_one_track_for_each_interval_begun(count, every):
    assert len(chosen(count, every)) == -(-count // every)


def standing(box, frames=192):
    return Body(0, np.tile(np.float32(box), (frames, 1)), tuple(range(0, frames, 16)))


@given(st.integers(0, 300), st.integers(0, 1000))
def test_backgrounds_lie_in_the_frame_clear_of_everyone_and_their_legs(left, seed):
    described, other = standing([left, 20, left + 120, 140]), standing([500, 60, 600, 160])
    found = list(backgrounds([described], [described, other], (640, 360), 24, np.random.default_rng(seed)))
    assert len(found) == 2
    for background in found:
        box = background.box(background.tracks[0])
        assert not boxes.overlap(box, [[left, 20, left + 120, 360], [500, 60, 600, 360]]).any()
        assert boxes.clip(box, 640, 360) == pytest.approx(box)


def test_a_close_up_leaves_no_room_for_a_background():
    close = standing([-100, -50, 740, 790])
    assert not list(backgrounds([close], [close], (640, 360), 24, np.random.default_rng(0)))
