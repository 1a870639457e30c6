import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.naming.presence import in_clips, presence

VIDEOS = pd.DataFrame({"video": ["film"], "width": 200, "height": 100, "fps": 10.0, "duration": 10.0})


def faces(*rows):
    columns = ["trajectory", "start", "end", "x_min", "y_min", "x_max", "y_max"]
    return pd.DataFrame(rows, columns=columns).assign(video="film", score=1.0)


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


SPANS = st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 9), st.integers(1, 6)), max_size=8)


@given(SPANS, SPANS)
def test_the_sweep_finds_what_trying_every_pair_finds(cues, spans):
    clips, seen = (pd.DataFrame(rows, columns=["video", "start", "length"]) for rows in (cues, spans))
    start, end = seen["start"].to_numpy(float), (seen["start"] + seen["length"]).to_numpy(float)
    found = in_clips(clips.assign(end=clips["start"] + clips["length"]), seen["video"], start, end)
    assert list(zip(*found, strict=True)) == [
        (clip, span)
        for clip, (video, opens, length) in enumerate(cues)
        for span, (other, enters, stay) in enumerate(spans)
        if video == other and opens < enters + stay and enters < opens + length
    ]
