"""The queue of SOMEONEs. Clip n shows face n alone; faces 0 to 23 are Ana's, 24 to 45 Ben's, and 49 an extra's."""

from unittest.mock import Mock

import pytest

from mvad_names.decisions.log import Log
from mvad_names.review import state as movie_state
from mvad_names.tables.tracks import TRAJECTORIES


@pytest.fixture
def queue(open_tab, rewrite):
    """`queue(hidden)` is a tab on the queue, in a film whose captions for those faces say SOMEONE."""

    def start(hidden, **view):
        rewrite(hidden=hidden)
        tab = open_tab()
        tab.look(queue="someone", **view)
        return tab

    return start


def listed(state):
    return [(question["face"], question["label"]) for question in state["questions"]]


def labelled(root):
    return [(face.video, face.label) for one in Log(root / "data/review").read() for face in one.faces]


def test_the_least_sure_comes_first_or_the_first_in_the_film(queue):
    tab = queue([3, 30, 49])
    assert tab.state["question"]["face"] == 49
    assert listed(tab.look(order="film"))[:2] == [(3, "Ana"), (30, "Ben")]


def test_one_answer_names_the_face_and_so_the_other_someones_at_once(queue, made_up):
    tab = queue(range(24, 46), order="film")
    assert "Ben" not in dict(listed(tab.state)).values()
    state = tab.answer(tab.state["question"], character="Ben")
    assert listed(state) == [(face, "Ben") for face in range(25, 46)]
    assert labelled(made_up) == [("v24", "Ben")]
    assert tab.look(queue="answered")["question"]["label"] == "Ben"


@pytest.mark.parametrize(("pointed", "faces"), [(False, []), (True, [("v03", "Ben")])])
def test_a_face_that_is_surely_anothers_takes_the_name_only_if_it_was_pointed_at(queue, made_up, pointed, faces):
    tab = queue([3])
    assert tab.answer(tab.state["question"], character="Ben", pointed=pointed)["queues"]["someone"] == 0
    assert labelled(made_up) == faces


def test_a_name_refused_on_a_sure_page_comes_back_first_and_is_not_proposed_again(queue, start_app, made_up):
    tab = queue([3, 4, 49])
    tab.do("label", faces=[0, 1, 2, 3, 4], label="Ana")
    right, wrong = tab.look(order="sure")["page"]
    tab.do("mentions", answers=[right | {"character": "Ana"}, wrong | {"refused": "Ana"}])
    tab.client = start_app()
    assert (tab.look()["sure"], tab.state["queues"]["answered"]) == (0, 1)
    again = [one["label"] for one in tab.look(order="doubt")["questions"][:2] if one["clip"] == wrong["clip"]]
    assert len(again) == 1
    assert "Ana" not in again


def test_after_a_refusal_no_other_name_is_sure(queue):
    tab = queue([3, 49])
    tab.do("label", faces=[3], label="Ana")
    (sure,) = tab.look(order="sure")["page"]
    assert tab.answer(sure, refused="Ben")["sure"] == 0
    assert (tab.look(order="doubt")["question"]["id"], tab.state["question"]["label"]) == (sure["id"], "Ana")


def test_undo_returns_to_the_someone_and_takes_back_the_faces_name_too(queue, made_up):
    tab = queue([3, 30, 49], order="film", position=1)
    asked = tab.state["question"]
    tab.do("undo", decision=tab.answer(asked, character="Ben")["undo"]["id"])
    assert (tab.state["question"]["id"], labelled(made_up)) == (asked["id"], [])


@pytest.mark.parametrize(("given", "inferences"), [("Ben", 0), ("Cy", 1)])
def test_a_foreseen_answer_is_not_saved_and_need_not_be_worked_out_again(
    queue, made_up, monkeypatch, given, inferences
):
    tab = queue(range(24, 46), order="film")
    before = tab.state
    foreseen = tab.send("foresee", answers=[before["question"] | {"character": "Ben"}]).json()["question"]
    assert (foreseen["label"], tab.look(), labelled(made_up)) == ("Ben", before, [])
    monkeypatch.setattr(movie_state, "name_mentions", spy := Mock(wraps=movie_state.name_mentions))
    after = tab.answer(before["question"], character=given)
    assert (after["question"]["id"], after["question"]["label"], spy.call_count) == (foreseen["id"], given, inferences)


def test_a_captions_clip_is_described_with_its_faces(queue):
    tab = queue([3])
    query = {"movie": "Film", "token": tab.view["token"], "clip": "v03"}
    assert [face["face"] for face in tab.client.get("/api/clip", params=query).json()["faces"]] == [3]
    assert tab.client.get("/api/clip", params=query | {"clip": "gone"}).status_code == 409


@pytest.mark.parametrize(("beside_name", "faces"), [(False, []), (True, [("v24", "Ben")])])
def test_beside_another_nameless_face_the_proposed_one_takes_the_name_only_from_the_picker(
    queue, made_up, beside_name, faces
):
    tab = queue(range(24, 46), order="film")
    rows = TRAJECTORIES.read(made_up / "data")
    rows.loc[49, ["video", "sha256"]] = "v24", "hash-v24"
    TRAJECTORIES.write(made_up / "data", rows)
    del tab.view["token"]
    tab.answer(tab.look()["question"], character="Ben", face=24, beside_name=beside_name)
    assert labelled(made_up) == faces
