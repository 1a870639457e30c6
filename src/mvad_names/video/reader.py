"""The one video reader. A frame has the same number, time and pixels however it is reached."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import av
import numpy as np
from av.video.frame import PictureType
from numpy.typing import NDArray

from mvad_names.video.damage import BROKEN_PICTURE, BROKEN_START, GAP, Damage, gaps
from mvad_names.video.decoder import Decoder
from mvad_names.video.frame import Frame, Geometry
from mvad_names.video.index import Clock, Index, Packets
from mvad_names.video.stored import Indexed, VideoFile

__all__ = ["Frame", "Video", "VideoInfo", "probe"]

NEAR_START = 1000  # frames; up to here, counting from the start beats decoding a whole file to index it
MIN_JUMP = 4  # packets that a seek must spare
# Not HEVC: its "non-reference" frames may be references for a higher temporal layer.
_SKIPPABLE = ("h264", "mpeg2video")
_END = 2**62


class VideoInfo(NamedTuple):
    width: int  # of the stored frame, turned upright
    height: int
    pixel_aspect: float  # an upright pixel's width over its height
    fps: float  # nominal
    duration: float  # seconds, as the file states them; measured if it states none


@dataclass
class _Known:
    packets: Packets | None = None
    index: Index | None = None
    damage: list[Damage] = field(default_factory=list)


@lru_cache(maxsize=16)
def _known(*identity: int) -> _Known:
    """What this process has learnt of a file. A worker gets many chunks of a film, and should scan it only once."""
    return _Known()


def probe(path: Path) -> VideoInfo:
    """Read the header, one frame and the last packets. Raises `UnusableFile`."""
    with Video(path) as video, video._decoder() as decoder:
        decoder.container.refuse_if_truncated()
        return video.info


class Video:
    """An open video. Opening it, and any reading, may raise `UnusableFile`."""

    def __init__(self, file: VideoFile) -> None:
        self._path = file.path if isinstance(file, Indexed) else Path(file)
        self._stored = file if isinstance(file, Indexed) else None
        self._glitches: set[int] = set()
        self._idle = [Decoder(self._path, self._glitches)]
        try:
            self._first = self._idle[0].first_picture()
        except BaseException:
            self.close()
            raise
        status = self._path.stat()
        self._known = _known(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        self._geometry = Geometry(self._first)
        container = self._idle[0].container
        self._skippable = container.decoder.codec.canonical_name in _SKIPPABLE
        self._aspect = float(container.stream.sample_aspect_ratio or 1)
        self._duration = container.duration
        rates = (container.stream.guessed_rate, container.stream.average_rate)
        # The guess for a variable rate can be the tick of the file's clock.
        self._fps = next((float(rate) for rate in rates if rate and rate <= 240), float(rates[1] or 25))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @cached_property
    def info(self) -> VideoInfo:
        aspect = self._geometry.pixel_aspect(self._aspect)
        duration = self._duration or len(self._packets().seconds) / self._fps
        return VideoInfo(*self._geometry.size, aspect, self._fps, duration)

    @property
    def times(self) -> NDArray[np.float64]:
        """Seconds from the first frame, for every frame. AVI and a few other kinds must be decoded once for this."""
        return self._index().times

    @property
    def keyframes(self) -> NDArray[np.int64]:
        """The frames at which reading can start without decoding earlier ones; always with 0."""
        return self._index().keyframes

    @property
    def packets_to_store(self) -> NDArray[np.int64]:
        """Each frame's packet, for `Indexed`. Empty unless finding them again would mean decoding a long file."""
        index = self._index()
        return index.packet[: 0 if index.frame_a_packet or len(index.packet) <= NEAR_START else None]

    @property
    def damage(self) -> list[Damage]:
        """What is wrong with the file, and with the frames read so far, but not enough to refuse it."""
        packets = self._packets()
        missing = gaps(self.times) if packets.jumpy_clock else []  # other formats drop frames by design
        return [
            *([Damage(BROKEN_START, 0)] if packets.skipped_before(self._first.pts or 0) else []),
            *self._known.damage,
            *(Damage(GAP, frame) for frame in missing),
            *(Damage(BROKEN_PICTURE, frame) for frame in sorted(self._glitches)),
        ]

    def frames(self, start: int = 0, stop: int | None = None) -> Iterator[Frame]:
        """The frames from `start` up to, but without, `stop`."""
        return self._read(range(max(start, 0), _END if stop is None else stop))

    def at(self, frames: Iterable[int]) -> Iterator[Frame]:
        """These frames, in rising order and once each. Numbers that the video does not have give nothing."""
        return self._read(sorted({int(frame) for frame in frames if frame >= 0}))

    def _packets(self) -> Packets:
        """Reading them also indexes the video, where they suffice."""
        if self._known.packets is None:
            with self._decoder() as decoder:
                packets, self._known.damage = decoder.read_packets()
                self._known.index = Index.from_packets(packets, decoder.container, self._first)
            self._known.packets = packets
        return self._known.packets

    @contextmanager
    def _decoder(self) -> Iterator[Decoder]:
        """Readings that overlap get a decoder each."""
        if self._idle:
            decoder = self._idle.pop()
        else:
            decoder = Decoder(self._path, self._glitches)
            decoder.first_picture()  # it names the encoder, whose quirks the decoder then allows for
        try:
            yield decoder
        finally:
            self._idle.append(decoder)

    def _index(self) -> Index:
        packets = self._packets()
        if self._known.index is None and self._stored and (stored := self._stored.read()):
            self._known.index = Index.of(packets, *stored, frame_a_packet=False)
        while self._known.index is None:
            for _ in self._count():
                pass
        return self._known.index

    def _read(self, wanted: Sequence[int]) -> Iterator[Frame]:
        if not wanted:
            return
        self._packets()
        if self._known.index is None and wanted[0] < NEAR_START:
            position = 0
            for frame in self._count():
                if frame.index == wanted[position]:
                    yield frame
                    if (position := position + 1) == len(wanted):
                        return
            return
        index = self._index()
        with self._decoder() as decoder:
            for run in _runs(index, wanted[: bisect_left(wanted, len(index.times))]):
                yield from self._read_run(decoder, index, run)

    def _count(self) -> Iterator[Frame]:
        """Every frame, numbered as it leaves the decoder. Reaching the end leaves the video indexed."""
        packets, order, times = self._packets(), [], []
        clock = Clock(packets, self._fps)
        with self._decoder() as decoder:
            for picture, packet, fed in decoder.pictures(packets, 0):
                order.append(packet)
                times.append(clock.time(packet, fed))
                yield Frame(len(order) - 1, times[-1], picture, self._geometry)
        self._known.index = Index.of(packets, np.array(order, np.int64), np.array(times), frame_a_packet=False)

    def _read_run(self, decoder: Decoder, index: Index, run: NDArray[np.int64]) -> Iterator[Frame]:
        position, picture = 0, self._first
        for number, picture in self._numbered(decoder, index, run):
            while run[position] <= number:
                frame = int(run[position])
                if frame < number:  # lost to a glitch: the next picture stands in
                    decoder.damaged(int(index.packet[frame]))
                yield Frame(frame, float(index.times[frame]), picture, self._geometry)
                if (position := position + 1) == len(run):
                    return
        for frame in run[position:].tolist():
            decoder.damaged(int(index.packet[frame]))
            yield Frame(frame, float(index.times[frame]), picture, self._geometry)

    def _numbered(self, decoder: Decoder, index: Index, run: NDArray[np.int64]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Pictures with their frame numbers, from no later than the run's first."""
        needed = set(index.packet[run].tolist()).__contains__ if self._skippable and index.frame_a_packet else None
        for back, key in enumerate(index.keyframes[index.keyframes <= run[0]][::-1].tolist()):
            pictures = decoder.pictures(self._packets(), int(index.packet[key]) if key else 0, needed)
            numbered = index.number((decoded.picture for decoded in pictures), key)
            if (first := next(numbered, None)) is None:
                continue
            number, picture = first
            # Files flag keyframes wrongly. And with gradual refresh one is no whole picture: start from the one before.
            if not key or (number <= run[0] and picture.key_frame and (back or picture.pict_type == PictureType.I)):
                yield first
                yield from numbered
                return


def _runs(index: Index, wanted: Sequence[int]) -> list[NDArray[np.int64]]:
    """Split the frames wherever a seek beats decoding on."""
    frames = np.asarray(wanted, dtype=np.int64)
    keys = index.keyframes[np.searchsorted(index.keyframes, frames, side="right") - 1]
    return np.split(frames, np.flatnonzero(keys[1:] - frames[:-1] > MIN_JUMP) + 1) if len(frames) else []
