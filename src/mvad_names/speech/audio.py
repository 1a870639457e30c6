"""Sound tracks, decoded to mono on the player's clock. They stay on disk, which keeps memory flat."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.stream import Discard, Disposition
from numpy.typing import NDArray

from mvad_names.errors import UserError
from mvad_names.progress import progress
from mvad_names.video.container import DEMUXERS, MAX_SECONDS

RATE = 16_000  # samples a second, as Whisper takes them
FULL_SCALE = 2**15
MIN_GAP_SECONDS = 0.05  # between two frames' times; less is rounding, or the resampler's delay
# As for videos: none of these can make FFmpeg open another file or an address.
FORMATS = f"{DEMUXERS},wav,w64,aiff,caf,flac,mp3,aac,loas,ac3,eac3,dts,truehd,wv"
DESCRIBES = re.compile(r"descri|\bAD\b|\bDVS\b", re.IGNORECASE)

Samples = NDArray[np.float32]


class Track(NamedTuple):
    """`stream` counts the file's audio streams from 0."""

    path: Path
    stream: int = 0


class Stream(NamedTuple):
    """What a file says of one of its audio streams."""

    number: int
    title: str
    language: str
    described: bool
    commentary: bool

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.number}:", self.title or "untitled", self.language]))


@dataclass(frozen=True)
class Sound:
    """A file of 16-bit samples. Its length is their number."""

    path: Path

    def __len__(self) -> int:
        return self.path.stat().st_size // 2

    def read(self, first: int, count: int) -> Samples:
        """From -1 to 1, with silence before the start and past the end."""
        samples, skipped = np.zeros(count, np.float32), max(-first, 0)
        if skipped < count and first < len(self):
            stored = np.fromfile(self.path, np.int16, count - skipped, offset=2 * max(first, 0))
            samples[skipped : skipped + len(stored)] = stored / FULL_SCALE
        return samples


def as_bytes(samples: Samples) -> bytes:
    """As a `Sound` holds them."""
    return np.clip(samples * FULL_SCALE, -FULL_SCALE, FULL_SCALE - 1).astype(np.int16).tobytes()


def audio_streams(path: Path) -> list[Stream]:
    streams = []
    with _open(path) as file:
        for number, stream in enumerate(file.streams.audio):
            tags = {key.lower(): value for key, value in stream.metadata.items()}
            title = tags.get("title") or tags.get("name") or tags.get("handler_name", "")
            flagged = stream.disposition & (Disposition.visual_impaired | Disposition.descriptions)
            commentary = stream.disposition & Disposition.comment or "commentary" in title.lower()
            described = flagged or DESCRIBES.search(title)
            streams.append(Stream(number, title, tags.get("language", ""), bool(described), bool(commentary)))
    return streams


def decode(track: Track, path: Path) -> Sound:
    """Sample 0 is where a player starts. A gap in the stream, or a damaged packet, becomes silence."""
    with _open(track.path) as file, path.open("wb") as out:
        origin, seconds = (file.start_time or 0) / av.time_base, (file.duration or 0) / av.time_base
        with progress(f"Reading {track.path.name}", total=seconds or None) as bar:
            for frame in _resampled(_frames(file, track.stream)):
                written = out.tell() / 2 / RATE
                time = written if frame.time is None else frame.time - origin
                if max(time, written, seconds) > MAX_SECONDS:
                    raise UserError(f"{track.path} is over the limit of {MAX_SECONDS // 3600} hours.")
                if time - written > (MIN_GAP_SECONDS if written else 0):
                    out.seek(2 * round(time * RATE))
                out.write(frame.to_ndarray().tobytes())
                bar.update(min(time, seconds) - bar.n)
    if not len(sound := Sound(path)):
        raise UserError(f"Audio stream {track.stream} of {track.path} is empty, damaged or in an unknown codec.")
    return sound


def _frames(file: InputContainer, number: int) -> Iterator[av.AudioFrame]:
    wanted = file.streams.audio[number]
    for stream in file.streams:
        if stream is not wanted:
            stream.discard = Discard.all
    for packet in file.demux(wanted):
        with suppress(av.InvalidDataError, av.error.DecoderNotFoundError):
            yield from packet.decode()


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    # A broadcast goes from stereo to 5.1 and back, and a resampler takes one kind of frame.
    for _, alike in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = av.AudioResampler("s16", "mono", RATE)
        for frame in alike:
            yield from resampler.resample(frame)
        yield from resampler.resample(None)


@contextmanager
def _open(path: Path) -> Iterator[InputContainer]:
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "file"}
    try:
        with av.open(f"file:{path.absolute()}", container_options=options) as file:
            yield file
    except av.FFmpegError as error:
        raise UserError(f"{path} cannot be read as sound: {error.strerror}.") from None
