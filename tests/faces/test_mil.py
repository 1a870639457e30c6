import cv2
import numpy as np
import pytest

from mvad_names.boxes import centres
from mvad_names.faces.mil import MilTracker


def texture(seed, side):
    return cv2.resize(np.random.default_rng(seed).integers(0, 255, (side // 8, side // 8), np.uint8), (side, side))


@pytest.fixture(scope="module")
def scene():
    """A textured square that circles over another texture, and its true boxes."""
    corners = [(round(60 + 30 * np.cos(step / 8)), round(60 + 30 * np.sin(step / 8))) for step in range(24)]
    pictures = [texture(0, 176) for _ in corners]
    for picture, (x, y) in zip(pictures, corners, strict=True):
        picture[y : y + 48, x : x + 48] = texture(1, 48)
    return pictures, np.hstack([corners, np.add(corners, 48)]).astype(float)


def follow(pictures, box):
    tracker, found = MilTracker(pictures[0], box), [box]
    for picture in pictures[1:]:
        found.append(tracker.locate(picture, found[-1]))
        tracker.learn(picture, found[-1])
    return np.array(found)


def error(found, truth):
    return np.linalg.norm(centres(found) - centres(truth), axis=1).mean()


def test_it_follows_as_closely_as_opencvs_tracker(scene):
    pictures, truth = scene
    reference = cv2.TrackerMIL_create()
    reference.init(pictures[0], (*truth[0, :2].astype(int).tolist(), 48, 48))
    corners = np.array([truth[0, :2], *(reference.update(picture)[1][:2] for picture in pictures[1:])])
    ours = error(follow(pictures, truth[0]), truth)
    assert ours < 2
    assert ours < error(np.hstack([corners, corners + 48]), truth) + 1.5


def test_it_holds_on_when_a_third_is_covered(scene):
    pictures, truth = scene
    covered = [picture.copy() for picture in pictures]
    for picture, (left, _, right, bottom) in list(zip(covered, truth.astype(int), strict=True))[6:]:
        picture[bottom - 16 : bottom, left:right] = 255
    assert error(follow(covered, truth[0]), truth) < 4


def test_the_same_pictures_give_the_same_boxes(scene):
    pictures, truth = scene
    assert np.array_equal(follow(pictures, truth[0]), follow(pictures, truth[0]))


@pytest.mark.parametrize("box", [[10, 10, 12, 12], [-30, -30, 20, 20], [-50, -50, 300, 300]])
def test_a_tiny_box_or_one_past_the_edge_stays_put_in_a_still_picture(box):
    found = follow([texture(0, 176)] * 4, np.array(box, float))
    assert np.abs(found - box).max() < 0.1 * (box[2] - box[0])


def test_a_blank_picture_leaves_the_box_where_it_is():
    box = np.array([20.0, 20, 60, 60])
    assert np.allclose(follow([np.full((90, 90), 80, np.uint8)] * 4, box), box, atol=0.1)
