"""The sound of a stretch of film, put beside its pictures."""

from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from mvad_names.files import replacing
from mvad_names.video.container import DEMUXERS

RATE = 32_000  # samples a second, in mono: enough to tell voices apart
LEAD_SECONDS = 0.5  # decoded before the start, as a sound's first frame rests on the one before


def read_sound(path: Path, start: float, seconds: float) -> NDArray[np.int16] | None:
    """Samples from `start`, counted from the video's first frame. None if the file has no sound that can be decoded."""
    samples = np.zeros(round(seconds * RATE), np.int16)
    options = {"format_whitelist": DEMUXERS, "protocol_whitelist": "file"}
    with av.open(f"file:{path.absolute()}", container_options=options) as file:
        stream, picture = file.streams.best("audio"), file.streams.best("video")
        if not isinstance(stream, av.AudioStream) or stream.codec_context is None or picture is None:
            return None
        start += float((picture.start_time or 0) * (picture.time_base or 0))
        resampler = av.AudioResampler("s16", "mono", RATE)
        # A damaged packet, or a change from stereo to 5.1, leaves silence. The pictures are still worth showing.
        with suppress(av.FFmpegError, ValueError):
            if start > LEAD_SECONDS:
                file.seek(round((start - LEAD_SECONDS) * av.time_base))
            at = None
            for frame in (frame for decoded in file.decode(stream) for frame in resampler.resample(decoded)):
                at = round(((frame.time or 0) - start) * RATE) if at is None else at
                if at >= len(samples):
                    break
                heard = frame.to_ndarray()[0, max(-at, 0) : len(samples) - at]
                samples[max(at, 0) :][: len(heard)] = heard
                at += frame.samples
    return samples


def add_sound(path: Path, samples: NDArray[np.int16]) -> None:
    """Give a silent MP4 a track of AAC. Its pictures are copied."""
    with (
        replacing(path) as scratch,
        av.open(f"file:{path}") as silent,
        av.open(f"file:{scratch}", "w", "mp4", container_options={"movflags": "+faststart"}) as file,
    ):
        pictures = file.add_stream_from_template(silent.streams.video[0])
        sound = file.add_stream("aac", RATE, {"aac_coder": "fast"}, layout="mono")
        for packet in silent.demux():
            if packet.size:
                packet.stream = pictures
                file.mux(packet)
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        file.mux([*sound.encode(frame), *sound.encode()])
