"""What the tracker makes of awkward scenes."""

import cv2
import numpy as np
import pytest

from mvad_names.boxes import iou
from mvad_names.video.jpeg import decode


def spans(trajectories):
    return [(trajectory.first, trajectory.last) for trajectory in trajectories]


def methods(trajectory):
    return {look.method for look in trajectory.looks}


def blend(a, b, share):
    return cv2.addWeighted(a, 1 - share, b, share, 0)


def behind_a_board(studio, hidden, after=20):
    """A board rises to the eyes of a swaying face, stays for `hidden` frames, and sinks."""
    board = cv2.resize(np.random.default_rng(1).integers(0, 255, (6, 6, 3), np.uint8), (140, 140))
    tops = [*[200] * 30, *range(200, 112, -4), *[112] * hidden, *range(112, 200, 4), *[200] * after]
    pictures = [studio.picture((0, *sway(frame))) for frame in range(len(tops))]
    for picture, top in zip(pictures, tops, strict=True):
        picture[top : top + 140, 90:230] = board[: 240 - top]
    return pictures


def sway(frame):
    return 160 + 10 * np.sin(frame / 12), 120


def test_a_moving_face_is_one_trajectory_from_the_first_frame_to_the_last(studio):
    (found,) = studio.track([studio.picture((0, 60 + 5 * frame, 120)) for frame in range(40)])
    assert spans([found]) == [(0, 39)]
    assert studio.lies_on(found, lambda frame: (60 + 5 * frame, 120))


def test_a_scene_with_no_face_gives_nothing(studio):
    assert studio.track([studio.picture(seed=frame // 20) for frame in range(40)]) == []


def test_a_black_video_gives_nothing(studio):
    assert studio.track([np.zeros((120, 160, 3), np.uint8)] * 20) == []


def test_a_face_that_fills_the_frame_is_tracked(studio):
    (found,) = studio.track([studio.picture((0, 160, 100, 320))] * 20)
    assert spans([found]) == [(0, 19)]
    assert studio.lies_on(found, lambda _: (160, 100, 320))


@pytest.mark.parametrize("place", [(22, 120), (298, 120), (160, 22), (160, 200)])
def test_a_face_cut_by_the_edge_is_tracked(studio, place):
    (found,) = studio.track([studio.picture((0, *place))] * 20)
    assert studio.lies_on(found, lambda _: place)


def test_a_trajectory_ends_when_its_face_leaves(studio):
    (found,) = studio.track([studio.picture((0, 200 + 4 * frame, 120)) for frame in range(60)])
    assert 21 <= found.last <= 39  # the face touches the edge at 21 and is gone at 39
    assert studio.lies_on(found, lambda frame: (200 + 4 * frame, 120))


def test_a_face_that_enters_is_followed_back_to_its_entry(studio):
    (found,) = studio.track([studio.picture((0, -100 + 4 * frame, 120)) for frame in range(60)])
    assert 16 <= found.first <= 34


def test_fifty_faces_are_fifty_trajectories(studio):
    places = [(48 + 96 * column, 60 + 116 * row) for row in range(5) for column in range(10)]
    picture = studio.picture(*((number % 20, *place) for number, place in enumerate(places)), size=(960, 584))
    found = studio.track([picture] * 16)
    assert spans(found) == [(0, 15)] * 50
    assert all(any(studio.lies_on(t, lambda _, place=place: place) for t in found) for place in places)


@pytest.mark.parametrize(("speed", "people"), [(2, (0, 1)), (3, (4, 2)), (6, (7, 9))])
def test_no_trajectory_passes_from_one_person_to_another_who_crosses(studio, speed, people):
    paths = [lambda frame: (60 + speed * frame, 120), lambda frame: (260 - speed * frame, 124)]
    count = 200 // speed
    found = studio.track(
        [studio.picture((people[0], *paths[0](f)), (people[1], *paths[1](f))) for f in range(count)], min_frames=8
    )
    behind, in_front = ([t for t in found if studio.lies_on(t, path)] for path in paths)
    assert len(behind) + len(in_front) == len(found)
    assert spans(in_front) == [(0, count - 1)]
    assert (behind[0].first, behind[-1].last) == (0, count - 1)


@pytest.mark.parametrize("backdrop", [0, 1], ids=["same backdrop", "new backdrop"])
@pytest.mark.parametrize(("cut", "people"), [(20, (0, 1)), (21, (2, 3)), (22, (4, 5))])
def test_a_cut_between_two_faces_at_the_same_spot_parts_them(studio, cut, people, backdrop):
    first, second = studio.picture((people[0], 160, 120)), studio.picture((people[1], 160, 120), seed=backdrop)
    assert spans(studio.track([first] * cut + [second] * 20)) == [(0, cut - 1), (cut, cut + 19)]


@pytest.mark.parametrize(("length", "light"), [(1, 255), (3, 255), (2, 90)])
def test_a_flash_does_not_break_a_trajectory(studio, length, light):
    picture = studio.picture((0, 160, 120))
    flash = cv2.add(picture, np.full_like(picture, light))
    assert spans(studio.track([picture] * 20 + [flash] * length + [picture] * 20)) == [(0, 39 + length)]


def test_a_face_is_followed_into_a_fade_and_the_next_is_another(studio):
    first, second = studio.picture((0, 160, 120)), studio.picture((1, 160, 120))
    shares = np.linspace(0, 1, 12)
    fade = [blend(first, 0 * first, share) for share in shares] + [blend(0 * first, second, share) for share in shares]
    before, after = studio.track([first] * 20 + fade + [second] * 20)
    assert (before.first, after.last) == (0, 63)
    assert 24 <= before.last <= 31 < after.first <= 39


@pytest.mark.parametrize("backdrop", [0, 1], ids=["same backdrop", "new backdrop"])
@pytest.mark.parametrize("length", [6, 24])
def test_a_dissolve_between_two_faces_at_the_same_spot_parts_them(studio, length, backdrop):
    first, second = studio.picture((0, 160, 120)), studio.picture((1, 160, 120), seed=backdrop)
    dissolve = [blend(first, second, share) for share in np.linspace(0, 1, length)]
    before, after = studio.track([first] * 30 + dissolve + [second] * 30)
    assert before.last < after.first
    assert abs(after.first - (30 + length / 2)) <= length / 4
    assert not 30 < before.crops[0].frame < 29 + length
    assert not 30 < after.crops[0].frame < 29 + length


def test_clear_faces_in_shots_of_a_few_frames_are_kept_unless_min_frames_says_no(studio):
    shots = [studio.picture((shot, 90 + 140 * (shot % 2), 120), seed=shot) for shot in range(3)]
    pictures = [picture for picture in shots for _ in range(6)]
    assert spans(studio.track(pictures)) == [(0, 5), (6, 11), (12, 17)]
    assert studio.track(pictures, min_frames=16) == []


def test_the_boxes_stay_on_a_face_that_a_shaking_camera_throws_about_in_the_dark(studio):
    places = np.random.default_rng(0).normal([160, 120], 8, (40, 2))
    (found,) = studio.track([studio.picture((0, *place, 90)) // 4 for place in places])
    faces = [studio.face(*place, 90) for place in places]
    assert np.percentile(iou(found.boxes_at(range(40)), faces), 10) > 0.7


def test_a_small_face_that_comes_into_a_calm_shot_is_followed_back_to_its_entry(studio):
    alone, both = studio.picture((0, 100, 120)), studio.picture((0, 100, 120), (1, 250, 80, 36))
    assert studio.track([alone] * 70 + [both] * 60)[1].first == pytest.approx(70, abs=3)


@pytest.mark.parametrize("size", [(2, 2), (16, 16), (400, 8)])
def test_a_clip_smaller_than_a_face_gives_nothing(studio, size):
    assert studio.track([cv2.resize(studio.picture((0, 160, 120)), size)] * 20) == []


def test_mil_carries_a_face_behind_a_board(studio):
    pictures = behind_a_board(studio, 30)
    (found,) = studio.track(pictures)
    assert spans([found]) == [(0, len(pictures) - 1)]
    assert "mil" in methods(found)
    assert studio.lies_on(found, sway)
    assert len(studio.track(pictures, max_hidden=0)) == 2


def test_chunk_borders_break_no_trajectory_even_while_the_face_is_hidden(studio):
    pictures = behind_a_board(studio, 30, after=150)
    (found,) = studio.track(pictures, chunk_frames=50)
    assert spans([found]) == [(0, len(pictures) - 1)]
    assert studio.lies_on(found, sway)


def test_the_papers_way_detects_once_and_then_follows_with_mil_alone(studio):
    pictures = [studio.picture((0, 100 + 3 * frame, 120)) for frame in range(30)]
    (found,) = studio.track(pictures, follow="mil", follow_every=1)
    assert [look.method for look in found.looks] == ["mtcnn"] + ["mil"] * 29
    assert studio.lies_on(found, lambda frame: (100 + 3 * frame, 120))


def test_mil_stops_when_the_pixels_change_by_more_than_allowed(studio):
    picture = studio.picture((0, 160, 120))
    pictures = [picture] * 20 + [cv2.add(picture, np.full_like(picture, 35))] * 20
    paper = {"follow": "mil", "follow_every": 1}
    assert studio.track(pictures, **paper, max_pixel_change=25)[0].last == 19
    assert studio.track(pictures, **paper, max_pixel_change=40)[0].last == 39


def test_anamorphic_video_gives_boxes_in_stored_pixels_and_true_crops(studio):
    picture = studio.picture((0, 200, 120), size=(480, 240))
    (plain,) = studio.track([picture] * 16)
    (found,) = studio.track([cv2.resize(picture, (240, 240), interpolation=cv2.INTER_AREA)] * 16, pixel_aspect=2)
    assert iou(found.boxes_at(8) * [2, 1, 2, 1], plain.boxes_at(8)) > 0.85
    assert cv2.absdiff(decode(found.crops[0].jpeg), decode(plain.crops[0].jpeg)).mean() < 12


def test_black_bars_move_the_boxes_and_change_nothing_else(studio):
    pictures = [studio.picture((0, 100, 120), (1, 240, 120, 34))] * 20 + [studio.picture((2, 100, 120), seed=1)] * 20
    plain = studio.track(pictures)
    boxed = studio.track([np.pad(picture, [(120, 120), (80, 80), (0, 0)]) for picture in pictures])
    assert spans(boxed) == spans(plain) == [(0, 19), (0, 19), (20, 39)]
    assert all(
        iou(b.boxes_at(b.last) - [80, 120, 80, 120], p.boxes_at(p.last)) > 0.75
        for b, p in zip(boxed, plain, strict=True)
    )


@pytest.mark.parametrize("size", [(320, 240), (1920, 1080), (3840, 2160)])
def test_faces_of_a_tenth_and_of_half_the_picture_are_found_at_any_resolution(studio, size):
    width, height = size
    small, large = (0.2 * width, 0.5 * height, 0.13 * height), (0.6 * width, 0.5 * height, 0.64 * height)
    found = studio.track([studio.picture((0, *small), (1, *large), size=size)] * 16)
    assert spans(found) == [(0, 15)] * 2
    assert studio.lies_on(found[0], lambda _: small)
    assert studio.lies_on(found[1], lambda _: large)


def test_the_best_crop_is_the_sharp_one(studio):
    picture = studio.picture((0, 160, 120))
    pictures = [cv2.GaussianBlur(picture, (0, 0), 0.1 + abs(frame - 40) / 14) for frame in range(80)]
    (found,) = studio.track(pictures, crops=2)
    assert len(found.crops) == 2
    assert 28 <= found.crops[0].frame <= 52


def test_a_long_take_keeps_a_crop_near_every_moment_however_good_its_start_is(studio):
    picture = studio.picture((0, 80, 60), size=(160, 120))
    (found,) = studio.track([cv2.GaussianBlur(picture, (0, 0), 0.5 + frame / 200) for frame in range(300)], crops=2)
    frames = np.array([crop.frame for crop in found.crops])
    assert len(frames) <= 6
    assert np.abs(np.arange(300)[:, None] - frames).min(axis=1).max() < 72 + 16
