import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.video.chunks import chunks


@given(st.integers(1, 3000), st.integers(1, 500))
def test_chunks_cover_each_frame_once_and_are_of_about_the_length(count, keyframe_every):
    found = chunks(np.arange(count) % keyframe_every == 0, 200)
    assert [frame for chunk in found for frame in chunk] == list(range(count))
    assert all(min(count, 50) <= len(chunk) <= 350 for chunk in found)


def test_a_chunk_starts_on_a_keyframe_only_if_one_is_near():
    assert chunks(np.isin(np.arange(300), [0, 90, 160]), 100) == [range(90), range(90, 200), range(200, 300)]
