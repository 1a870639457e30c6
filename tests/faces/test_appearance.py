import cv2
import numpy as np
import pandas as pd
import pytest

from mvad_names.faces.appearance import describe_appearance
from mvad_names.faces.crops import Photo, cut_crop
from mvad_names.faces.detect import Detector


def appearance(*pictures):
    detector = Detector(*pictures[0].shape[1::-1])
    crops = [cut_crop(photo, 0, detector.detect(photo, 40)[0], detector) for photo in map(Photo, pictures)]
    rows = pd.DataFrame(crops).assign(trajectory=0)
    return describe_appearance(rows.assign(person_face=rows["person_face"].map(np.array))).iloc[0]


def dressed(studio, colour, x=160, seed=0):
    picture = studio.picture((0, x, 70), size=(320, 360), seed=seed)
    picture[126:, x - 90 : x + 90] = colour
    return picture


def test_a_costume_is_its_colour_wherever_the_person_stands(studio):
    red, moved, blue = (
        appearance(picture)
        for picture in (
            dressed(studio, (170, 30, 40)),
            dressed(studio, (150, 28, 35), x=110, seed=1),
            dressed(studio, (40, 60, 170)),
        )
    )
    assert red["costume"] @ moved["costume"] > 0.85
    assert red["costume"] @ blue["costume"] < 0.25
    assert red["backdrop"] @ red["backdrop"] == pytest.approx(1, abs=1e-3)


def test_a_close_up_shows_no_costume(studio):
    assert np.square(appearance(studio.picture((0, 160, 110, 230)))["costume"]).sum() < 0.1


def test_a_photograph_does_not_change_as_the_camera_moves_but_a_face_does(studio, shared_data):
    first, tilted = studio.picture((0, 160, 120)), np.array([[1.1, 0.08, -20], [-0.05, 1.15, -10]])
    other = first.copy()
    other[64:176, 114:206] = cv2.imread(str(shared_data / "orl/s1.png"))[:, 92:184]
    assert appearance(first, cv2.warpAffine(first, tilted, (320, 240)))["change"] < 0.01
    assert appearance(first, other)["change"] > 0.05
    assert np.isnan(appearance(first)["change"])
