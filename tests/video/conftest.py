"""Videos whose every picture states its own frame number."""

from fractions import Fraction

import av
import numpy as np
import pytest

QUIET = {"libx265": {"x265-params": "log-level=none:pools=none:frame-threads=1"}, "libsvtav1": {"preset": "12"}}


class Cards:
    """A card of 160x96 has its number in ten black or white bars along the bottom, and a red mark at the top left."""

    WIDTH, HEIGHT, BITS = 160, 96, 10
    MARK, RED, GROUND = (16, 16, 48, 40), (200, 40, 60), (90, 130, 110)

    def draw(self, number):
        card = np.full((self.HEIGHT, self.WIDTH, 3), self.GROUND, np.uint8)
        card[16:40, 16:48] = self.RED
        card[64:] = np.repeat([255 * (number >> bit & 1) for bit in range(self.BITS)], 16)[:, None]
        return card

    def deck(self, count, start=0):
        return [self.draw(number) for number in range(start, start + count)]

    def number(self, frame):
        grey = frame.grey
        height, width = grey.shape
        bars = grey[height * 5 // 6, ((np.arange(self.BITS) + 0.5) * width / self.BITS).astype(int)]
        return sum(1 << bit for bit, bar in enumerate(bars) if bar > 128)


@pytest.fixture(scope="session")
def cards():
    return Cards()


@pytest.fixture
def encode(tmp_path, monkeypatch):
    """`encode(name, pictures, codec)` writes a file with PyAV alone, not with the writer under test.

    `stamps` are in milliseconds. `before(file)` adds earlier streams, `prepare(stream)` tags the video's own, and
    `edit(packets)` gives the packets to write in place of the encoder's.
    """
    monkeypatch.setenv("SVT_LOG", "0")

    def encode(name, pictures, codec="libx264", *, rate=25, stamps=None, pix_fmt="yuv420p", options=None, **hooks):
        pictures = [av.VideoFrame.from_ndarray(p, "rgb24") if isinstance(p, np.ndarray) else p for p in pictures]
        with av.open(str(tmp_path / name), "w", hooks.get("format"), container_options=hooks.get("muxer")) as file:
            first = hooks["before"](file) if "before" in hooks else []
            settings = {"g": "12", "b": "2000000", "threads": "1"} | QUIET.get(codec, {}) | (options or {})
            stream = file.add_stream(codec, rate, settings)
            stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = pictures[0].width, pictures[0].height, pix_fmt
            tick = stream.codec_context.time_base = 1 / Fraction(rate) if stamps is None else Fraction(1, 1000)
            hooks.get("prepare", id)(stream)
            packets = []
            for stamp, picture in zip(stamps or range(len(pictures)), pictures, strict=True):
                picture.pts, picture.time_base = stamp, tick
                packets += stream.encode(picture)
            packets += stream.encode()
            file.mux(first)
            for packet in hooks.get("edit", list)(packets):
                packet.stream, packet.time_base = stream, tick
                file.mux(packet)
        return tmp_path / name

    return encode
