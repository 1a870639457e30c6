import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mvad_names.naming.identity.propose import identify, propose


def sure(chances):
    return chances.idxmax(axis=1).where(chances.max(axis=1) >= 0.6, "unknown").to_dict()


def test_a_cluster_gets_the_name_that_it_appears_with(movie):
    script = [("a", "Ann")] * 3 + [("b", "Bob")] * 3 + [("a b", "Bob")]
    assert sure(propose(movie(script).evidence)) == {"a": "Ann", "b": "Bob"}


def test_one_caption_each_names_people_who_are_seen_alone(movie):
    chances = propose(movie([(name[0].lower(), name) for name in ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")]).evidence)
    assert chances.idxmax(axis=1).tolist() == ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
    assert chances.max(axis=1).min() > 0.8  # of mentions, four in five are taken to be of someone in view


def test_a_small_face_is_named_once_the_large_one_is_known_to_be_another(movie):
    script = [("a", "Ann")] * 6 + [("a b", "Bob")] * 3
    assert sure(propose(movie(script).evidence)) == {"a": "Ann", "b": "Bob"}


def test_an_extra_beside_the_characters_stays_unknown(movie):
    script = [("a", "Ann"), ("b", "Bob"), ("x a", "Ann"), ("x b", "Bob")] * 3
    assert sure(propose(movie(script).evidence)) == {"a": "Ann", "b": "Bob", "x": "unknown"}


def test_a_stranger_is_not_named_after_someone_out_of_view(movie):
    script = [("a", "Ann"), ("b", "Bob")] * 5 + [("x", "Ann")]
    assert sure(propose(movie(script).evidence))["x"] == "unknown"


@pytest.mark.parametrize(("anns", "bobs"), [(3, 3), (5, 3), (20, 20), (30, 10)])
def test_two_people_never_seen_apart_stay_unknown(movie, anns, bobs):
    script = [("a b", "Ann")] * anns + [("a b", "Bob")] * bobs
    assert sure(propose(movie(script).evidence)) == {"a": "unknown", "b": "unknown"}


def test_one_decision_settles_a_couple(movie):
    evidence = movie([("a b", "Ann"), ("a b", "Bob")] * 3).evidence
    assert sure(propose(evidence, {"c0/b": "Ann"})) == {"a": "Bob", "b": "Ann"}


def test_a_portrait_settles_a_couple(movie):
    evidence = movie([("a b", "Ann"), ("a b", "Bob")] * 3, portraits={"Ann": "b"}).evidence
    assert sure(propose(evidence)) == {"a": "Bob", "b": "Ann"}


def test_portraits_name_faces_without_any_caption(movie):
    evidence = movie([("a", ""), ("b", ""), ("x", "")], portraits={"Ann": "a", "Bob": "b"}).evidence
    assert sure(propose(evidence)) == {"a": "Ann", "b": "Bob", "x": "unknown"}


def test_a_cluster_without_captions_is_named_by_its_likeness(movie):
    script = [("a", "Ann"), ("b", "Bob"), ("c", "Cy")] * 3 + [("a2", "")]
    assert sure(propose(movie(script).evidence))["a2"] == "Ann"


def test_a_lookalike_in_the_same_frame_is_someone_else(movie):
    script = [("a", "Ann"), ("b", "Bob"), ("c", "Cy")] * 3 + [("a a2", "")] * 2
    assert sure(propose(movie(script).evidence))["a2"] == "unknown"


def test_a_lookalike_of_a_portrait_is_not_named_beside_the_character(movie):
    script = [("a", "Ann"), ("b", "Bob"), ("c", "Cy")] * 3 + [("a a2", "Ann"), ("b a2", "Bob")]
    assert sure(propose(movie(script, portraits={"Ann": "a"}).evidence))["a2"] == "unknown"


def test_a_decision_outranks_the_captions(movie):
    evidence = movie([("a", "Ann")] * 9).evidence
    chances = identify(evidence, {"c0/a": "Zoe", "c1/a": "wrong"})
    assert (chances.loc["c0/a", "Zoe"], chances.loc["c1/a", "unknown"]) == (1, 1)
    assert sure(chances)["c2/a"] == "Ann"


def test_a_fully_decided_cluster_gives_the_shares_of_its_labels(movie):
    evidence = movie([("a", "Ann")] * 4).evidence
    chances = propose(evidence, {"c0/a": "Bob", "c1/a": "Bob", "c2/a": "Bob", "c3/a": "unknown"})
    assert chances.loc["a"].to_dict() == pytest.approx({"Ann": 0, "Bob": 0.75, "unknown": 0.25})


CLIP = st.tuples(
    st.lists(st.sampled_from(["a", "a2", "b", "c", "x"]), unique=True, max_size=3).map(" ".join),
    st.lists(st.sampled_from(["Ann", "Bob", "?"]), max_size=3).map(" ".join),
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(CLIP, max_size=6), st.sampled_from(["Ann", "Zoe", "unknown", "wrong"]))
def test_chances_sum_to_one_for_any_movie(movie, script, label):
    chances = propose(movie(script).evidence, {"c0/a": label})
    assert np.allclose(chances.sum(axis=1), 1)
    assert (chances >= 0).all(axis=None)
