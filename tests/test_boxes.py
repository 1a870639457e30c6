import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names import boxes

box = st.tuples(*[st.integers(0, 20)] * 2, *[st.integers(0, 12)] * 2).map(lambda b: [*b[:2], b[0] + b[2], b[1] + b[3]])


def pixels(corners):
    return {(x, y) for x in range(corners[0], corners[2]) for y in range(corners[1], corners[3])}


@given(box, box)
def test_iou_is_the_share_of_pixels_in_common(a, b):
    assert boxes.iou(a, b) == pytest.approx(len(pixels(a) & pixels(b)) / max(len(pixels(a) | pixels(b)), 1))


@given(box, st.integers(1, 30), st.integers(1, 30))
def test_a_clipped_box_keeps_the_pixels_inside_the_frame(a, width, height):
    assert pixels(boxes.clip(a, width, height).astype(int)) == pixels(a) & pixels([0, 0, width, height])


@given(box)
def test_a_box_is_rebuilt_from_its_centre_and_size(a):
    assert boxes.around(boxes.centres(a), boxes.sizes(a)).tolist() == a


def test_the_body_is_a_square_of_three_face_heights_with_the_face_at_the_top():
    np.testing.assert_array_equal(boxes.body([[100, 50, 130, 90]]), [[55, 50, 175, 170]])
