import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mvad_names import boxes
from mvad_names.demo.actions import ACTIONS
from mvad_names.demo.draw import CLIPS
from mvad_names.demo.figures import Role, draw_figure
from mvad_names.demo.people import cast_people
from mvad_names.demo.script import write_script
from mvad_names.demo.sentences import write_caption


def plan(seed, clips=CLIPS):
    rng = np.random.default_rng(seed)
    people = cast_people(rng, 0, seed)
    return rng, people, write_script(rng, people, clips)


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_any_seed_gives_a_movie_with_all_that_the_pipeline_is_to_meet(seed):
    _, people, scenes = plan(seed)
    named = [role for scene in scenes if not scene.bare for role in scene.subjects]
    assert {role.person for role in named} == {person for person in people if not person.extra}
    assert len({role.action for role in named}) >= 8
    assert {role.person.pronoun for role in named} == {"he", "she"}
    assert any(role.person.extra for scene in scenes for role in scene.shots[0].roles)
    assert any(scene.bare and scene.subjects for scene in scenes)
    assert min(shot.frames for scene in scenes for shot in scene.shots) >= 16


def test_the_largest_face_is_the_one_mentioned_no_more_often_than_by_chance():
    pairs = [scene for scene in plan(0, 2000)[2] if len(scene.shots[0].roles) == 2 and len(scene.subjects) == 1]
    largest = [max(reversed(scene.shots[0].roles), key=lambda role: role.size) in scene.subjects for scene in pairs]
    assert np.mean(largest) == pytest.approx(0.5, abs=0.07)


def test_a_caption_about_one_person_has_only_their_pronouns():
    rng, _, scenes = plan(0, 300)
    foreign = {"he": {"she", "her"}, "she": {"he", "his", "him"}}
    used = set()
    for scene in (scene for scene in scenes if len(scene.subjects) == 1):
        words = set(write_caption(rng, scene).text.lower().split())
        assert not words & foreign[scene.subjects[0].person.pronoun]
        used |= words
    assert used >= {"he", "his", "she", "her"}


@pytest.mark.parametrize("action", ACTIONS, ids=lambda action: action.name)
def test_an_action_moves_within_any_track_and_keeps_to_the_body_box(action):
    role = Role(plan(0, 1)[1][0], action, x=200, y=100, size=60)
    figures = [draw_figure(role, step, 360) for step in range(0, 16, 3)]
    assert len({figure.sprite.tobytes() for figure in figures}) >= 3
    for figure in figures:
        body = boxes.body(figure.face)
        assert body[0] - 6 <= figure.person[0] and figure.person[2] <= body[2] + 6
        if action.prop:
            assert boxes.overlap(figure.prop, body) >= 0.9 * boxes.areas(figure.prop)
