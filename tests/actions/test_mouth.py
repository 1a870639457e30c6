import cv2
import numpy as np
import pytest

from mvad_names import boxes
from mvad_names.actions import mouth


def face(opening=1, shift=0):
    picture = cv2.resize(np.random.default_rng(0).integers(90, 200, (12, 12), np.uint8), (mouth.SIZE, mouth.SIZE))
    cv2.ellipse(picture, (24, 37), (7, opening), 0, 0, 360, 20, -1)
    return np.roll(picture, shift, axis=1)


def test_a_mouth_that_opens_counts_and_a_head_that_moves_does_not():
    assert mouth.change(face(), face(opening=4)) > 5 * mouth.change(face(), face(shift=2))


def test_the_face_square_is_found_again_from_the_body_box():
    assert mouth.face_square(boxes.body([105, 50, 135, 90]).astype(np.float32)) == pytest.approx([100, 50, 140, 90])
