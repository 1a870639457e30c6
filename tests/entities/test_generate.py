import re

import pandas as pd
import pytest

from mvad_names.entities.describe.generate import person_sentence, scene_sentence
from mvad_names.entities.describe.people import name_by_faces
from mvad_names.entities.describe.views import faces_in, main_people
from mvad_names.entities.events import Event
from mvad_names.tables.entities import SENTENCES
from mvad_names.tables.naming import PARTS

SIZE = 1000, 500


def tokens(text):
    """The model doubts a token with a `?`. A `|` cuts a word in two."""
    return [(own.strip("?"), 0.1 if "?" in own else 0.9) for own in re.findall(r" ?[\w?]+|[,.]", text)]


def face(trajectory, x, frames, height=100):
    box = {"x_min": x - height / 2, "y_min": 100, "x_max": x + height / 2, "y_max": 100 + height}
    return pd.DataFrame({"video": "v", "trajectory": trajectory, "frame": frames, **box}).assign(
        time=pd.col("frame") / 10
    )


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [
        (" a red coat is sitting on a bench.", "SOMEONE, in a red coat, is sitting on a bench."),
        (" a red coat is standing in front of a window?, waving.", "SOMEONE, in a red coat, is standing."),
        (" a red coat is on a boat? with a dog.", "SOMEONE is in a red coat."),
        (" a red? coat is holding a cup.", "SOMEONE is holding a cup."),
        (" a coat and a hat? is waving, and smiling?.", "SOMEONE, in a coat, is waving."),
        (" a coat is waving, possibly to a friend.", "SOMEONE, in a coat, is waving."),
        (" a coat is holding a cup and a small", "SOMEONE, in a coat, is holding a cup."),
        (" a coat is holding an on|ion?.", "SOMEONE is in a coat."),
        (" a coat holding a cup.", "SOMEONE is in a coat holding a cup."),
        (" a pink and white? coat is waving.", "SOMEONE is waving."),
        (" a coat is? standing in a hallway.", "SOMEONE, in a coat, is standing."),
        (" a coat is standing outdoors.", "SOMEONE, in a coat, is standing."),
        (" a coat is walking down a street.", "SOMEONE is in a coat."),
        (" a red? coat is waving?.", ""),
        ("", ""),
    ],
)
def test_a_sentence_ends_before_the_first_phrase_that_the_model_doubts(answer, sentence):
    assert person_sentence(tokens(answer), 0.25) == sentence


def test_the_main_garment_needs_less_certainty_than_what_follows():
    unsure = [(text, 0.3) for text, _ in tokens(" a coat and a hat is waving.")]
    assert person_sentence(unsure, 0.4) == "SOMEONE is in a coat."


def test_a_scene_with_nobody_gets_a_sentence_too():
    assert scene_sentence(tokens(" a city at night with a rocket?."), 0.25) == "A city at night."


def test_a_view_ends_at_the_next_face_and_at_the_edge_of_the_frame():
    faces = pd.concat([face("a", 100, range(9)), face("b", 250, range(9)), face("far", 320, range(9), height=30)])
    assert main_people(faces, pd.Series(), SIZE, 3, 1) == [
        ("a", [4], [[0, 40, 200, 500]]),
        ("b", [4], [[150, 40, 450, 500]]),
    ]


def test_a_person_is_shown_once_and_only_when_no_face_is_close_enough_to_be_mixed_up():
    faces = pd.concat([face("a", 500, range(30)), face("b", 560, range(20)), face("a again", 500, range(30, 55))])
    views = main_people(faces, pd.Series({"a": 0, "b": 1, "a again": 0}), SIZE, 3, 2)
    assert [(view.trajectory, view.frames) for view in views] == [("a", [22, 27])]


def test_a_clip_has_the_faces_of_its_own_time_and_video():
    events = [Event("m", "v", "0", "", 1, 2), Event("m", "v", "1", ""), Event("m", "other", "0", "")]
    found = [own for _, own in faces_in(events, face("a", 500, range(30)))]
    assert [own["frame"].tolist() for own in found] == [list(range(10, 20)), list(range(30)), []]
    assert main_people(found[2], pd.Series(), SIZE, 2, 1) == []


def test_each_sentence_takes_the_label_of_its_own_face_if_that_is_sure():
    known = [("a", "Zoë", 0.9), ("a2", "Zoë", 0.9), ("b", "Tom", 0.5), ("c", "unknown", 1), ("d", "wrong", 1)]
    labels = pd.DataFrame([*known, ("e", "Tom", 1)], columns=["trajectory", "label", "confidence"])
    parts = pd.DataFrame([("m", "e", 0, 49, "Tom", 1), ("m", "e", 50, 59, "Mara", 1)], columns=list(PARTS.columns))
    events = [Event("m", "v", clip, "uncaptioned") for clip in "012"]
    rows = [("m/v/0", own, 55, f"SOMEONE wears {own}.") for own in ["d", "a", "b", "a2", "c", "e"]]
    sentences = pd.DataFrame([*rows, ("m/v/1", None, 0, "A city.")], columns=list(SENTENCES.columns))
    clips, people = name_by_faces(events, sentences, labels, parts, 0.6)
    assert clips["text"].tolist() == ["Zoë wears a. SOMEONE wears b. SOMEONE wears c. Mara wears e.", "A city."]
    assert people["start"].tolist() == [own.start() for own in re.finditer("SOMEONE", clips["someone"][0])]
    assert all(table.empty for table in name_by_faces(events, SENTENCES.empty(), labels, parts, 0.6))
