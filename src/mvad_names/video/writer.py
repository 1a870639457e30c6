"""Writing H.264 in MP4, as browsers play it."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from mvad_names.files import replacing
from mvad_names.video.colour import Image

_TICK = Fraction(1, 90000)
_BT709 = 1


def screen_size(height: int, aspect: float, least: int, most: int) -> tuple[int, int]:
    """A width and height in square pixels, both even as H.264 needs, with the longer between `least` and `most`."""
    shape = np.array([aspect, 1]) * height
    across, down = (2 * max(round(side / 2), 1) for side in shape * np.clip(shape.max(), least, most) / shape.max())
    return across, down


def write_video(
    path: Path,
    rgb_frames: Iterable[Image],
    fps: float | Fraction,
    *,
    times: Iterable[float] | None = None,
    pixel_aspect: float = 1,
    crf: int = 20,
    preset: str = "veryfast",
) -> None:
    """Encode frames of (height, width, 3). The same frames give the same bytes, and a failure leaves no file.

    `times` are the frames' seconds, for a variable rate. A higher `crf` gives a smaller, worse file.
    An odd width or height grows by one pixel, as 4:2:0 needs.
    """
    frames = iter(rgb_frames)
    if (first := next(frames, None)) is None:
        raise ValueError(f"no frames to write to {path.name}")
    height, width = first.shape[:2]
    rate = Fraction(fps).limit_denominator(1001)
    seconds = None if times is None else iter(times)
    options = {"movflags": "+faststart", "fflags": "+bitexact"}
    with replacing(path) as scratch, av.open(f"file:{scratch}", "w", "mp4", container_options=options) as file:
        stream = file.add_stream("libx264", rate, {"crf": str(crf), "preset": preset})
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
        encoder.colorspace = encoder.color_primaries = encoder.color_trc = _BT709
        encoder.color_range = ColorRange.MPEG
        encoder.sample_aspect_ratio = Fraction(pixel_aspect).limit_denominator(1000)
        encoder.time_base = 1 / rate if seconds is None else _TICK
        encoder.thread_count = 1  # x264's bytes depend on it
        reformatter = VideoReformatter()
        for number, rgb in enumerate(chain([first], frames)):
            even = np.pad(rgb, [(0, height % 2), (0, width % 2), (0, 0)], "edge") if (width | height) % 2 else rgb
            picture = reformatter.reformat(
                av.VideoFrame.from_ndarray(even, "rgb24"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                threads=1,
            )
            picture.pts = number if seconds is None else round(next(seconds) / _TICK)
            picture.time_base = encoder.time_base
            file.mux(stream.encode(picture))
        file.mux(stream.encode())
