import av
import numpy as np
import pytest

from mvad_names.video.reader import Video
from mvad_names.video.writer import write_video


def test_the_file_is_h264_that_a_browser_can_stream(tmp_path, cards):
    write_video(path := tmp_path / "out.mp4", iter(cards.deck(30)), 24000 / 1001)
    with av.open(str(path)) as file:
        stream = file.streams.video[0]
        assert (stream.name, stream.cctx.pix_fmt, stream.frames, str(stream.average_rate)) == (
            "h264",
            "yuv420p",
            30,
            "24000/1001",
        )
        assert next(file.decode(stream)).to_ndarray(format="rgb24")[28, 32].tolist() == pytest.approx(cards.RED, abs=5)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_the_same_frames_give_the_same_bytes(tmp_path, cards):
    for name in ("a.mp4", "b.mp4"):
        write_video(tmp_path / name, cards.deck(30), 25)
    assert (tmp_path / "a.mp4").read_bytes() == (tmp_path / "b.mp4").read_bytes()


def test_times_pixel_shape_and_an_odd_size_survive(tmp_path, cards):
    times = [0, 0.04, 0.5, 0.52]
    write_video(tmp_path / "out.mp4", [card[:-1, :-1] for card in cards.deck(4)], 25, times=times, pixel_aspect=4 / 3)
    with Video(tmp_path / "out.mp4") as video:
        assert video.info[:3] == pytest.approx((160, 96, 4 / 3))
        assert video.times == pytest.approx(times)
        assert [cards.number(frame) for frame in video.frames()] == [0, 1, 2, 3]


def test_a_failure_midway_leaves_no_file(tmp_path):
    def frames():
        yield np.zeros((16, 16, 3), np.uint8)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_video(tmp_path / "out.mp4", frames(), 25)
    assert not list(tmp_path.iterdir())
