"""Two textured squares in a video: the left one bobs up and down, and the right one sways."""

import cv2
import numpy as np
import pandas as pd
import pytest

from mvad_names.actions import chunks, features
from mvad_names.actions.bodies import Body
from mvad_names.actions.features import describe_bodies
from mvad_names.boxes import BODY
from mvad_names.errors import UnusableFile
from mvad_names.models.obtain import action_weights
from mvad_names.models.weights import Weights
from mvad_names.video.writer import write_video

FRAMES, FPS = 96, 24
LEFT, RIGHT = (0, 0, 96, 96), (96, 0, 192, 96)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    square = cv2.resize(np.random.default_rng(0).integers(0, 256, (6, 6, 3), np.uint8), (24, 24))

    def draw(number):
        picture, swing = np.full((96, 288, 3), 2 * number, np.uint8), round(8 * np.sin(number / 3))
        picture[36 + swing : 60 + swing, 36:60] = picture[36:60, 132 + swing : 156 + swing] = square
        return picture

    write_video(path := tmp_path_factory.mktemp("source") / "clip.mp4", map(draw, range(FRAMES)), FPS, crf=10)
    return path


def body(box, tracks, frames=FRAMES):
    return Body(0, np.tile(np.float32(box), (frames, 1)), tracks)


def describe(video, bodies, weights=None):
    return np.stack(describe_bodies(video, bodies, FPS, weights or action_weights(None))["rows"]["feature"])


def test_the_same_action_at_another_time_is_nearer_than_another_action(video):
    bob, later_bob, sway = describe(video, [body(LEFT, (0, 80)), body(RIGHT, (0,))])
    assert np.linalg.norm(bob - later_bob) < np.linalg.norm(bob - sway)


def test_dinov2_adds_the_look_of_each_tracks_middle_frame_to_the_flow(video, monkeypatch):
    """Every token is the backdrop's grey, which is twice the frame's number."""
    monkeypatch.setattr(features, "image_encoder", lambda _: lambda crops: np.ones((50, 1)) * crops[:, :1, :1, 0])
    bodies = [body(LEFT, (0, 64))]
    found = describe(video, bodies, Weights("dinov2", ""))
    assert found[:, 0] / 2 == pytest.approx([8, 72], abs=2)
    np.testing.assert_allclose(found[:, 2:], describe(video, bodies))


def test_a_track_past_the_videos_end_is_reported(video):
    with pytest.raises(UnusableFile, match="no frame"):
        describe(video, [body(LEFT, (96,), frames=112)])


def test_c3d_is_given_each_tracks_own_sixteen_frames(video, monkeypatch):
    """The backdrop's grey is twice the frame's number."""
    monkeypatch.setattr(features, "clip_encoder", lambda _: lambda tracks: tracks[:, :, 5, 5].mean(axis=2) / 2)
    seen = describe(video, [body(LEFT, (16, 64)), body(RIGHT, (20,))], Weights("c3d", ""))
    assert seen == pytest.approx(np.add.outer([16, 64, 20], range(16)), abs=1)


def in_chunks(name="clip"):
    people = {f"m/{name}/0": LEFT, f"m/{name}/1": RIGHT}
    rows = pd.DataFrame(
        [(trajectory, frame, *box) for trajectory, box in people.items() for frame in range(FRAMES)],
        columns=["trajectory", "frame", *BODY],
    ).assign(video=name)
    tracks = rows[rows["frame"] % 16 == 0].rename(columns={"frame": "first_frame"})
    tracks = tracks.assign(track=tracks["trajectory"] + "/" + tracks["first_frame"].astype(str))
    videos = pd.DataFrame([{"video": name, "sha256": "ab", "width": 288, "height": 96, "fps": FPS}])
    return list(chunks.chunks(videos, tracks, rows, 2))


def by_track(video, found):
    return {
        track: feature
        for _, bodies, tracks in found
        for (_, track), feature in zip(tracks, describe(video, bodies), strict=False)
    }


def test_cutting_a_video_into_chunks_changes_no_feature(video, monkeypatch):
    whole = in_chunks()
    monkeypatch.setattr(chunks, "CHUNK_FRAMES", 48)
    halves = in_chunks()
    assert (len(whole), len(halves)) == (1, 2)
    expected, found = by_track(video, whole), by_track(video, halves)
    assert sorted(found) == ["m/clip/0/16", "m/clip/0/64", "m/clip/1/16", "m/clip/1/64"]
    np.testing.assert_allclose([found[track] for track in expected], list(expected.values()), atol=1e-3)


def test_renaming_a_video_leaves_its_cached_work_valid():
    assert in_chunks()[0].key == in_chunks("renamed")[0].key
