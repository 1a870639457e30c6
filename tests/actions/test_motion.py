import cv2
import numpy as np
import pytest

from mvad_names.actions.motion import GRID, SIZE, activity, histograms

TEXTURE = cv2.resize(np.random.default_rng(0).integers(0, 256, (25, 25), np.uint8), (100, 100))


def view(x, y):
    return TEXTURE[20 - y : 20 - y + SIZE, 20 - x : 20 - x + SIZE].copy()


@pytest.mark.parametrize(("x", "y", "direction"), [(3, 0, 0), (2, 2, 1), (0, 3, 2), (-3, 0, 4), (0, -3, 6)])
def test_a_pan_has_its_speed_and_direction_and_no_edges(x, y, direction):
    inner = histograms(view(0, 0), view(x, y), seconds=0.1).reshape(GRID, GRID, -1)[1:-1, 1:-1].mean(axis=(0, 1))
    assert inner == pytest.approx(np.eye(16)[direction] * np.hypot(x, y) / SIZE / 0.1, abs=0.03)


def test_a_small_moving_patch_shows_in_its_own_cell():
    before, after = view(0, 0), view(0, 0)
    before[11:22, 43:54] = after[11:22, 45:56] = TEXTURE[:11, :11]
    moving = activity(histograms(before, after, seconds=0.1)[None])
    assert np.unravel_index(moving.argmax(), moving.shape) == (1, 4)
