from pathlib import Path

import numpy as np
import pytest
import torch
from facenet_pytorch import MTCNN, ONet, PNet, RNet
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from mvad_names.boxes import iou
from mvad_names.errors import UnusableFile
from mvad_names.faces.crops import CROP_SIZE, Photo, portrait_crop
from mvad_names.faces.detect import Detector
from mvad_names.faces.networks import ONET, PNET, RNET, judge
from mvad_names.faces.pyramid import Pyramid
from mvad_names.models.state import read_state
from mvad_names.video.jpeg import decode

PEOPLE = [(0, 60, 70, 50), (1, 170, 90, 112), (2, 370, 130, 220)]


@pytest.fixture(autouse=True)
def old_format(monkeypatch):
    """facenet-pytorch loads its weights with a call that today's torch refuses."""
    monkeypatch.setattr(torch, "load", lambda path: read_state(Path(path)))


@pytest.mark.parametrize(
    ("network", "reference", "shape"), [(PNET, PNet, (30, 44)), (RNET, RNet, (24, 24)), (ONET, ONet, (48, 48))]
)
def test_each_network_answers_as_facenet_pytorchs(network, reference, shape):
    images = np.random.default_rng(0).integers(0, 255, (3, *shape, 3), np.uint8)
    with torch.no_grad():
        *values, scores = reference()((torch.from_numpy(images).permute(0, 3, 1, 2) - 127.5) / 128)
    ours = judge(network, images)
    assert np.allclose(ours[0], scores[:, 1], atol=1e-5)
    assert np.allclose(ours[1], torch.cat(values, 1).movedim(1, -1), atol=1e-4)


def test_the_cascade_finds_the_faces_that_facenet_pytorch_finds(studio):
    picture = studio.picture(*PEOPLE, size=(480, 260))
    expected = MTCNN(min_face_size=28).detect(picture)[0].astype(float)
    found = np.array([face.box for face in Detector(480, 260).detect(Photo(picture), 28)])
    assert len(found) == len(expected) == 3
    assert iou(expected[:, None], found).max(axis=1).min() > 0.8


def test_known_faces_small_faces_and_those_outside_the_searched_box_are_left_out(studio):
    photo, detector = Photo(studio.picture(*PEOPLE, size=(480, 260))), Detector(480, 260)
    faces = np.array([studio.face(*person[1:]) for person in PEOPLE])

    def found(*args, **options):
        return sorted(int(iou(face.box, faces).argmax()) for face in detector.detect(photo, *args, **options))

    assert found(28, known=faces[1:2]) == [0, 2]
    assert found(80) == [1, 2]
    assert found(28, within=np.array([110.0, 10, 250, 250])) == [1]


@given(st.integers(24, 300), st.integers(24, 300))
def test_each_window_of_the_mosaic_shows_the_part_of_the_picture_that_its_box_names(width, height):
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    pyramid = Pyramid(np.rint(255 * np.dstack([x, y, x])).astype(np.uint8))
    mosaic = pyramid.mosaic()
    (rows, columns), windows = pyramid.windows(np.ones(np.array(mosaic.shape[:2]) // 2 - 5, bool))
    shown = (mosaic[2 * rows + 5, 2 * columns + 5, :2] / 255 + mosaic[2 * rows + 6, 2 * columns + 6, :2] / 255) / 2
    assert np.allclose(shown, (windows[:, :2] + windows[:, 2:]) / 2 / [width, height], atol=0.02)
    assert (windows[:, 2] - windows[:, 0]).max() >= min(width, height)


def test_a_portrait_gives_its_largest_face_turned_upright(studio, tmp_path):
    Image.fromarray(studio.picture(PEOPLE[2], size=(480, 260))).save(tmp_path / "alone.png")
    turned = Image.fromarray(studio.picture(*PEOPLE, size=(480, 260))).rotate(90, expand=True)
    (exif := Image.Exif())[0x0112] = 6
    turned.save(tmp_path / "group é.jpg", exif=exif, quality=95)
    alone, group = (decode(portrait_crop(tmp_path / name).jpeg) for name in ("alone.png", "group é.jpg"))
    assert group.shape == (CROP_SIZE, CROP_SIZE, 3)
    assert np.abs(group.astype(int) - alone).mean() < 12


def test_a_tightly_cut_portrait_gives_its_face(studio, tmp_path):
    Image.fromarray(studio.picture((3, 40, 42), size=(80, 96))).save(tmp_path / "tight.png")
    assert decode(portrait_crop(tmp_path / "tight.png").jpeg).std() > 20


def test_a_portrait_with_no_face_or_no_picture_is_refused_with_the_cause(tmp_path):
    Image.new("RGB", (200, 200), "teal").save(tmp_path / "wall.png")
    (tmp_path / "notes.jpg").write_text("not a picture")
    with pytest.raises(UnusableFile, match="no face"):
        portrait_crop(tmp_path / "wall.png")
    with pytest.raises(UnusableFile, match="not a readable picture"):
        portrait_crop(tmp_path / "notes.jpg")
