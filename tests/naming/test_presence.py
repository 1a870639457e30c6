import numpy as np
import pandas as pd
import pytest

from mvad_names.naming.presence import presence

VIDEOS = pd.DataFrame({"video": ["film"], "width": 200, "height": 100, "fps": 10.0, "duration": 10.0})


def faces(*rows):
    columns = ["trajectory", "start", "end", "x_min", "y_min", "x_max", "y_max"]
    frames = {"first_frame": pd.col("start") * 10, "last_frame": pd.col("end") * 10}
    return pd.DataFrame(rows, columns=columns).assign(video="film", score=1.0, **frames)


def test_a_cue_holds_the_part_of_a_trajectory_in_its_window():
    clips = pd.DataFrame({"clip": ["cue"], "video": "film", "start": 2.0, "end": 6.0})
    found = presence(clips, faces(("early", 0, 2.9, 140, 0, 160, 25), ("late", 6, 9, 0, 0, 9, 9)), VIDEOS)
    assert found["trajectory"].tolist() == ["early"]
    assert found.loc[0, ["share", "size", "side", "when"]].tolist() == pytest.approx([0.25, 0.25, 0.5, 0.125])


def test_prominence_grows_with_time_and_size_and_sums_to_one():
    clips = pd.DataFrame({"clip": ["whole"], "video": "film", "start": np.nan, "end": np.nan})
    seen = faces(
        ("large", 0, 9.9, 90, 0, 110, 40), ("small", 0, 9.9, 90, 0, 110, 20), ("brief", 0, 4.9, 90, 0, 110, 20)
    )
    assert presence(clips, seen, VIDEOS)["prominence"].tolist() == pytest.approx([4 / 7, 2 / 7, 1 / 7])


def test_a_clip_without_a_video_holds_nobody():
    clips = pd.DataFrame({"clip": ["lost"], "video": pd.Series([None], dtype="str"), "start": np.nan, "end": np.nan})
    assert presence(clips, faces(("face", 0, 1, 0, 0, 9, 9)), VIDEOS).empty
