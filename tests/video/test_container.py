"""Awkward paths open; broken files, impostors and files past a limit are refused with their cause."""

import os
import socket

import av
import numpy as np
import pytest

from mvad_names.errors import UnusableFile
from mvad_names.video import container
from mvad_names.video.reader import Video, probe


@pytest.mark.parametrize(
    "name", ["LOUD.MP4", 'Amélie\'s "cut" 2.mp4', "Ame\u0301lie.mp4", "concat:a|b.mp4", "-100%d #?.mp4", "really.avi"]
)
def test_any_file_name_opens(encode, cards, name, monkeypatch):
    path = encode("clip.mp4", cards.deck(3))
    monkeypatch.chdir(path.parent)
    with Video(path.rename(name)) as video:
        assert [cards.number(frame) for frame in video.frames()] == [0, 1, 2]


def test_a_symbolic_link_is_followed_and_a_dangling_one_refused(encode, cards, tmp_path):
    (link := tmp_path / "link.mp4").symlink_to(target := encode("clip.mp4", cards.deck(25)))
    assert probe(link) == (160, 96, 1, 25, 1)
    target.unlink()
    with pytest.raises(UnusableFile, match="cannot be read"):
        probe(link)


def test_tags_that_are_not_utf_8_do_no_harm(encode, cards):
    path = encode("tagged.avi", cards.deck(3), "mpeg4")
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"L\xe9\xe9f"))
    assert probe(path).width == 160


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"<html>Not found</html>", "not a video"), (np.random.default_rng(0).bytes(50_000), "video")],
    ids=["empty", "page", "noise"],
)
def test_a_file_that_is_no_video_is_refused(tmp_path, content, cause):
    (path := tmp_path / "film.mp4").write_bytes(content)
    with pytest.raises(UnusableFile, match=cause):
        probe(path)


def test_sound_alone_is_refused(tmp_path):
    with av.open(str(path := tmp_path / "sound.mp4"), "w") as file:
        stream = file.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        file.mux(stream.encode(silence) + stream.encode())
    with pytest.raises(UnusableFile, match="no video stream"):
        probe(path)


def test_a_pipe_is_refused_without_waiting_on_it(tmp_path):
    os.mkfifo(path := tmp_path / "film.mp4")
    with pytest.raises(UnusableFile, match="not a regular file"):
        probe(path)


@pytest.mark.parametrize(
    ("name", "muxer"),
    [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {}), ("a.flv", {})],
)
def test_a_truncated_file_is_refused_by_the_quick_probe(encode, cards, name, muxer):
    path = encode(name, cards.deck(300), "flv" if name == "a.flv" else "mpeg4", muxer=muxer)
    os.truncate(path, path.stat().st_size * 2 // 3)
    with pytest.raises(UnusableFile, match="truncated"):
        probe(path)


def test_an_avi_that_is_truncated_past_its_first_chunk_is_refused(encode, cards):
    """As in one of several gigabytes, the first chunk's size is no sign."""
    data = bytearray((path := encode("film.avi", cards.deck(600), "mpeg4")).read_bytes())
    del data[len(data) // 2 :]
    data[4:8] = (len(data) - 8).to_bytes(4, "little")
    path.write_bytes(data)
    with pytest.raises(UnusableFile, match=r"truncated .* of 24 seconds"):
        probe(path)


def spoil(which):
    def edit(packets):
        for number in which:
            data = bytearray(bytes(packets[number]))
            data[len(data) // 3 :] = b"\xff" * (len(data) - len(data) // 3)
            packets[number].update(data)
        return packets

    return edit


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.avi", "mpeg4"), ("a.mpg", "mpeg2video")])
def test_a_clip_that_is_corrupt_midway_is_refused_when_read(encode, cards, name, codec):
    path = encode(name, cards.deck(60), codec, edit=spoil(range(22, 28)))
    with pytest.raises(UnusableFile, match=r"corrupt near frame 2\d"), Video(path) as video:
        list(video.frames())


@pytest.mark.parametrize("name", ["a.mkv", "a.avi", "a.mp4"])
def test_a_clip_with_a_hole_in_it_is_not_taken_for_a_shorter_one(encode, cards, name):
    path = encode(name, cards.deck(120), "mpeg4")
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 2000] = bytes(2000)
    path.write_bytes(data)
    with pytest.raises(UnusableFile, match="corrupt"), Video(path) as video:
        list(video.frames())


def test_a_film_survives_a_glitch_with_its_numbering_intact(encode, cards):
    deck = [cards.draw(number % 1024)[::4, ::2].copy() for number in range(3000)]
    path = encode("film.mp4", deck, options={"b": "0", "preset": "ultrafast"})
    with av.open(str(path)) as file, path.open("r+b") as raw:
        sample = file.streams.video[0].index_entries[500]
        raw.seek(sample.pos)
        raw.write(b"\xff" * sample.size)
    with Video(path) as video:
        frames = list(video.frames(480, 540))
        assert {found.cause for found in video.damage} == {"a picture is corrupt"}
        assert video.damage[0].frame == 500
    assert [frame.index for frame in frames] == list(range(480, 540))
    assert [cards.number(frame) for frame in frames[:20] + frames[30:]] == [*range(480, 500), *range(510, 540)]


PLAYLISTS = {
    "concat": "ffconcat version 1.0\nfile {}\n",
    "hls": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n",
}


@pytest.mark.parametrize("name", ["film.mp4", "film.m3u8"])
@pytest.mark.parametrize("kind", PLAYLISTS)
def test_a_playlist_posing_as_a_video_opens_no_other_file(encode, cards, tmp_path, kind, name):
    (path := tmp_path / name).write_text(PLAYLISTS[kind].format(encode("private.ts", cards.deck(25)).name))
    with pytest.raises(UnusableFile, match="not a video"):
        probe(path)


def test_a_playlist_posing_as_a_video_calls_no_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/part.ts"
        (path := tmp_path / "film.m3u8").write_text(PLAYLISTS["hls"].format(address))
        with pytest.raises(UnusableFile, match="not a video"):
            probe(path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_picture_past_the_limit_is_refused(encode):
    assert probe(encode("8k.mkv", [np.zeros((16, 8192, 3), np.uint8)], "ffv1")).width == 8192
    with pytest.raises(UnusableFile, match="8200x16, over the limit of 8192"):
        probe(encode("wider.mkv", [np.zeros((16, 8200, 3), np.uint8)], "ffv1"))


def test_a_huge_picture_in_a_small_file_is_refused_undecoded(encode, cards):
    path = encode("bomb.avi", cards.deck(1), "mjpeg", pix_fmt="yuvj420p")
    size = b"\x08" + (96).to_bytes(2) + (160).to_bytes(2)
    assert path.read_bytes().count(size) == 1
    path.write_bytes(path.read_bytes().replace(size, b"\x08" + (16000).to_bytes(2) * 2))
    with pytest.raises(UnusableFile, match="8192"):
        probe(path)


def test_a_video_longer_than_a_day_is_refused(encode, cards):
    with pytest.raises(UnusableFile, match="30 hours, over the limit of 24"):
        probe(encode("month.mkv", cards.deck(2), stamps=[0, 30 * 3_600_000]))


def test_a_file_past_the_size_limit_is_refused(encode, cards, monkeypatch):
    monkeypatch.setattr(container, "MAX_BYTES", 100)
    with pytest.raises(UnusableFile, match="over the limit"):
        probe(encode("clip.mp4", cards.deck(2)))
