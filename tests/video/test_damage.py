"""Damage that is not enough to refuse a file is told. `test_frame_numbers.py` checks that sound files have none."""

import os

import numpy as np
import pytest

from mvad_names.video.damage import BROKEN_DATA, CUT_OFF, GAP, gaps
from mvad_names.video.reader import Video


def read(path):
    with Video(path) as video:
        return len(list(video.frames())), video.damage


@pytest.mark.parametrize(
    ("name", "codec", "muxer"),
    [("a.ts", "libx264", {}), ("a.flv", "libx264", {"flvflags": "no_duration_filesize"})],
)
def test_a_stream_that_states_no_length_is_read_as_far_as_it_goes_and_said_to_break_off(
    encode, cards, name, codec, muxer
):
    path = encode(name, cards.deck(60), codec, muxer=muxer)
    os.truncate(path, path.stat().st_size - 30)
    with Video(path) as video:
        assert [cards.number(frame) for frame in video.frames(0, 30)] == list(range(30))
        assert (CUT_OFF, None) in video.damage


def test_a_truncated_windows_media_file_is_said_to_break_off(encode, cards):
    path = encode("a.wmv", cards.deck(300), "mpeg4")
    os.truncate(path, path.stat().st_size * 2 // 3)
    with Video(path) as video:
        assert (CUT_OFF, None) in video.damage


def test_a_program_stream_is_said_to_break_off(encode, cards):
    path = encode("a.mpg", cards.deck(120), "mpeg2video")
    os.truncate(path, path.read_bytes().rindex(b"\0\0\1\xb3"))  # between two pictures
    assert read(path) == (108, [(CUT_OFF, None)])


def test_an_flv_that_was_cut_to_length_with_its_old_header_is_sound(encode, cards):
    short = encode("short.flv", cards.deck(20)).read_bytes()
    whole = (path := encode("whole.flv", cards.deck(60))).read_bytes()
    at = short.index(b"filesize") + 9
    path.write_bytes(short[:at] + whole[at : at + 8] + short[at + 8 :])
    assert read(path) == (20, [])


def test_frames_lost_from_a_broadcast_are_told_with_their_place(encode, cards):
    path = encode("a.ts", cards.deck(60), "mpeg2video", edit=lambda packets: packets[:22] + packets[24:])
    assert read(path) == (58, [(GAP, 22)])


def test_a_page_that_fails_its_checksum_is_told(encode, cards):
    data = bytearray((path := encode("a.ogv", cards.deck(60), "libvpx")).read_bytes())
    data[len(data) // 2] ^= 255
    path.write_bytes(data)
    count, damage = read(path)
    assert count < 60
    assert (BROKEN_DATA, None) in damage


@pytest.mark.parametrize("steps", [[2, 3] * 30, [1, 1, 1, 4] * 15, []], ids=["pulldown", "variable", "one frame"])
def test_an_uneven_rate_is_no_gap(steps):
    assert gaps(np.cumsum([0, *steps]) / 60) == []
