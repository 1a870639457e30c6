from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mvad_names.identity.evidence import Answers
from mvad_names.identity.infer import identify


def by_face(evidence, decided=(), refused=()):
    found = identify(evidence, Answers(dict(decided), refused))
    return pd.DataFrame(found.chances, evidence.trajectories, found.labels)


def by_person(evidence, decided=()):
    return by_face(evidence, decided).groupby(lambda trajectory: trajectory.split("/")[1]).mean()


def sure(chances):
    return chances.idxmax(axis=1).where(chances.max(axis=1) >= 0.6, "unknown").to_dict()


def test_a_cluster_gets_the_name_that_it_appears_with(movie):
    script = [("a", "Ann")] * 3 + [("b", "Bob")] * 3 + [("a b", "Bob")]
    assert sure(by_person(movie(script).evidence)) == {"a": "Ann", "b": "Bob"}


def test_one_caption_each_names_people_who_are_seen_alone(movie):
    chances = by_person(movie([(name[0].lower(), name) for name in ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")]).evidence)
    assert chances.idxmax(axis=1).tolist() == ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
    assert chances.max(axis=1).min() > 0.8  # of mentions, four in five are taken to be of someone in view


@pytest.mark.parametrize("others", ["", "x", "x y z"])
def test_captions_that_name_just_one_person_label_that_person(movie, others):
    script = [("a", "Ann")] * 2 + [(f"a {other}", "Ann") for other in others.split()] + [(others, "?")] * 3
    found = sure(by_person(movie(script).evidence))
    assert found == {"a": "Ann"} | dict.fromkeys(others.split(), "unknown")


def test_the_speakers_of_dialogue_name_faces_without_any_caption(movie):
    speakers = {"c0": "Ann", "c1": "Bob", "c2": "Ann", "c3": "Bob"}
    evidence = movie([("a", ""), ("b", "")] * 2, speakers=speakers).evidence
    assert sure(by_person(evidence)) == {"a": "Ann", "b": "Bob"}


def test_a_poster_is_wrong_and_takes_no_name_unless_review_gives_it_one(movie):
    evidence = movie([("x a", "Ann")] * 3).evidence
    evidence = replace(evidence, person=np.where(evidence.trajectories.str.endswith("x"), 0.05, 1))
    assert sure(by_person(evidence)) == {"a": "Ann", "x": "wrong"}
    assert sure(by_face(evidence, {"c0/x": "Zoe"}))["c0/x"] == "Zoe"


def test_a_small_face_is_named_once_the_large_one_is_known_to_be_another(movie):
    script = [("a", "Ann")] * 6 + [("a b", "Bob")] * 3
    assert sure(by_person(movie(script).evidence)) == {"a": "Ann", "b": "Bob"}


def test_an_extra_beside_the_characters_stays_unknown(movie):
    script = [("a", "Ann"), ("b", "Bob"), ("x a", "Ann"), ("x b", "Bob")] * 3
    assert sure(by_person(movie(script).evidence)) == {"a": "Ann", "b": "Bob", "x": "unknown"}


def test_a_stranger_is_not_named_after_someone_out_of_view(movie):
    script = [("a", "Ann"), ("b", "Bob")] * 5 + [("x", "Ann")]
    assert sure(by_person(movie(script).evidence))["x"] == "unknown"


@pytest.mark.parametrize(("anns", "bobs"), [(3, 3), (5, 3), (20, 20), (30, 10)])
def test_two_people_never_seen_apart_stay_unknown(movie, anns, bobs):
    script = [("a b", "Ann")] * anns + [("a b", "Bob")] * bobs
    assert sure(by_person(movie(script).evidence)) == {"a": "unknown", "b": "unknown"}


def test_one_decision_settles_a_couple(movie):
    evidence = movie([("a b", "Ann"), ("a b", "Bob")] * 3).evidence
    assert sure(by_person(evidence, {"c0/b": "Ann"})) == {"a": "Bob", "b": "Ann"}


def test_a_portrait_settles_a_couple(movie):
    evidence = movie([("a b", "Ann"), ("a b", "Bob")] * 3, portraits={"Ann": "b"}).evidence
    assert sure(by_person(evidence)) == {"a": "Bob", "b": "Ann"}


def test_portraits_name_faces_without_any_caption(movie):
    evidence = movie([("a", ""), ("b", ""), ("x", "")], portraits={"Ann": "a", "Bob": "b"}).evidence
    assert sure(by_person(evidence)) == {"a": "Ann", "b": "Bob", "x": "unknown"}


def test_a_cluster_without_captions_is_named_by_its_likeness(movie):
    script = [("a", "Ann"), ("b", "Bob"), ("c", "Cy")] * 3 + [("a2", "")]
    assert sure(by_person(movie(script).evidence))["a2"] == "Ann"


def test_a_lookalike_in_the_same_frame_is_someone_else(movie):
    script = [("a", "Ann"), ("b", "Bob"), ("c", "Cy")] * 3 + [("a a2", "")] * 2
    assert sure(by_person(movie(script).evidence))["a2"] == "unknown"


def test_a_lookalike_of_a_portrait_is_not_named_beside_the_character(movie):
    script = [("a", "Ann"), ("b", "Bob"), ("c", "Cy")] * 3 + [("a a2", "Ann"), ("b a2", "Bob")]
    assert sure(by_person(movie(script, portraits={"Ann": "a"}).evidence))["a2"] == "unknown"


def test_a_decision_outranks_the_captions(movie):
    evidence = movie([("a", "Ann")] * 9).evidence
    chances = by_face(evidence, {"c0/a": "Zoe", "c1/a": "wrong"})
    assert (chances.loc["c0/a", "Zoe"], chances.loc["c1/a", "wrong"]) == (1, 1)
    assert sure(chances)["c2/a"] == "Ann"


def test_a_refused_name_has_no_chance_and_the_rest_of_the_cluster_keeps_it(movie):
    chances = by_face(movie([("a", "Ann"), ("b", "Bob")] * 5).evidence, refused=[("c0/a", "Ann")])
    assert chances.loc["c0/a", "Ann"] == 0
    assert (sure(chances)["c0/a"], sure(chances)["c2/a"]) == ("unknown", "Ann")


def test_a_refusal_settles_a_couple(movie):
    evidence = movie([("a b", "Ann"), ("a b", "Bob")] * 3).evidence
    found = sure(by_face(evidence, refused=[(f"c{clip}/a", "Ann") for clip in range(6)]))
    assert (found["c0/a"], found["c0/b"]) == ("Bob", "Ann")


def test_a_face_that_is_no_stranger_does_not_get_the_only_name_for_that(movie):
    evidence = movie([("a", "Ann")] * 5 + [("x", "")]).evidence
    assert by_face(evidence, refused=[("c5/x", "unknown")]).loc["c5/x", "Ann"] < 0.5


def test_a_face_in_another_persons_cluster_gets_its_own_name(movie):
    evidence = movie([("a", "Ann"), ("b", "Bob"), ("c", "Cy")] * 9 + [("b", "")]).evidence
    found = sure(by_face(replace(evidence, cluster=np.append(evidence.cluster[:-1], evidence.cluster[0]))))
    assert (found["c27/b"], found["c0/a"]) == ("Bob", "Ann")


def test_a_man_and_a_woman_in_one_cluster_are_named_apart(movie):
    evidence = movie([("a", "Ann"), ("a1", "Bob"), ("c", "Cy")] * 6, pronouns={"Ann": "she", "Bob": "he"}).evidence
    joined = replace(evidence, cluster=evidence.cluster // 2, she=np.tile([5.0, -5, -5], 6))
    assert sure(by_person(joined)) == {"a": "Ann", "a1": "Bob", "c": "Cy"}


def test_a_face_like_a_false_one_is_false_too(movie):
    evidence = movie([("a", "Ann"), ("b", "Bob")] * 3 + [("x", ""), ("x", ""), ("y", "")]).evidence
    found = sure(by_face(evidence, {"c6/x": "wrong"}))
    assert (found["c7/x"], found["c8/y"]) == ("wrong", "unknown")


CLIP = st.tuples(
    st.lists(st.sampled_from(["a", "a2", "b", "c", "x"]), unique=True, max_size=3).map(" ".join),
    st.lists(st.sampled_from(["Ann", "Bob", "?"]), max_size=3).map(" ".join),
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(CLIP, max_size=6), st.sampled_from(["Ann", "Zoe", "unknown", "wrong"]))
def test_chances_sum_to_one_for_any_movie(movie, script, label):
    chances = by_face(movie(script).evidence, {"c0/a": label}, [("c1/a", label), ("c1/a", "Ann"), ("c0/b", "unknown")])
    assert np.allclose(chances.sum(axis=1), 1)
    assert (chances >= 0).all(axis=None)
