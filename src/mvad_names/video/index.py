"""Which packet of a file holds which frame, and when the frame is shown.

Packets are known by their number in decoding order, which, unlike a timestamp, every file has and none repeats.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import av
import numpy as np
from numpy.typing import NDArray

from mvad_names.video.container import Container

MAX_REORDER = 32  # packets between a frame's place in decoding order and in presentation order
MAX_SKIPPED = 4096  # frames in a row that the decoder may leave out
MAX_STREAM_GAP = 10  # seconds; a longer step in an MPEG stream is a jump of its clock

_STAMPED_FORMATS = {"mov", "matroska", "flv", "mpegts"}
# Not MPEG-4 part 2 or VP8, whose packets may hold two frames or none.
_FRAME_A_PACKET = {"h264", "hevc", "vp9", "av1", "mpeg2video", "prores", "dnxhd", "mjpeg", "ffv1", "png", "rawvideo"}


@dataclass(frozen=True)
class Packets:
    """What can be known of a video without decoding it. The arrays have an element for each packet."""

    seconds: NDArray[np.float64]  # NaN where the file gives no time
    reordered: bool  # `seconds` tell the presentation order; if not, they merely count off the frames
    shown: NDArray[np.bool_]  # false where an edit list hides the frame
    entries: dict[int, int]  # packet number -> timestamp to seek to; for keyframes and the first packet
    landmarks: dict[tuple[int | None, int], int]  # `landmark(packet)` -> packet number; for the same packets
    starts_on_keyframe: bool
    cut_short: bool  # the file ended within a packet
    jumpy_clock: bool

    @classmethod
    def read(cls, container: Container, packets: Iterable[av.Packet]) -> Self:
        stamps, shown, entries, landmarks = [], [], {}, {}
        starts_on_keyframe = cut_short = False
        only_dts = container.format in ("avi", "asf")  # FFmpeg guesses their pts, wrongly for H.264
        for number, packet in enumerate(packets):
            stamps.append(packet.dts if only_dts else packet.pts)
            shown.append(not packet.is_discard)
            cut_short |= packet.is_corrupt and container.format != "mpegts"  # which also flags a harmless splice
            if not number:
                starts_on_keyframe = packet.is_keyframe
            if not number or (packet.is_keyframe and packet.pos is not None):
                # MPEG streams are searched by decoding time, the others by an index of presentation times.
                stamp = packet.dts if container.format.startswith("mpeg") else stamps[-1]
                entries[number], landmarks[landmark(packet)] = stamp or 0, number
        seconds = np.array(stamps, dtype=float) * float(container.stream.time_base or 0)
        if container.format == "avi" and container.decoder.has_b_frames and len(seconds) > 2:
            # Xvid writes empty frames after the first while it waits for B-frames. They are no pause in the film.
            seconds[0] = max(seconds[0], 2 * seconds[1] - seconds[2])
        steps = np.diff(seconds[~np.isnan(seconds)])
        reordered = bool(((steps < 0) & (steps > -1)).any())
        jumpy_clock = container.format.startswith("mpeg")
        is_shown = np.array(shown, bool)
        return cls(seconds, reordered, is_shown, entries, landmarks, starts_on_keyframe, cut_short, jumpy_clock)

    def skipped_before(self, packet: int) -> bool:
        """Whether a frame should show before that of `packet`."""
        later = self.seconds[:packet] > self.seconds[packet : packet + 1]
        return bool((self.shown[:packet] & ~later).any())


def landmark(packet: av.Packet) -> tuple[int | None, int]:
    """What tells where a seek has landed."""
    return packet.pos, packet.size


@dataclass(frozen=True)
class Index:
    """`packet` and `times` have an element for each frame."""

    packet: NDArray[np.int64]
    times: NDArray[np.float64]
    keyframes: NDArray[np.int64]
    frame_a_packet: bool

    @classmethod
    def of(cls, packets: Packets, order: NDArray[np.int64], times: NDArray[np.float64], frame_a_packet: bool) -> Self:
        is_key = np.isin(order, list(packets.entries))
        is_key[:1] = True
        times.flags.writeable = False
        return cls(order, times, np.flatnonzero(is_key), frame_a_packet)

    @classmethod
    def from_packets(cls, packets: Packets, container: Container, first: av.VideoFrame) -> Self | None:
        """None unless the packets alone are sure to tell the frames; `first` is the first decoded picture."""
        codec = container.decoder.codec.canonical_name
        if (
            container.format not in _STAMPED_FORMATS
            or codec not in _FRAME_A_PACKET
            or not packets.starts_on_keyframe
            or np.isnan(packets.seconds).any()
            or (first.interlaced_frame and codec in ("h264", "hevc"))  # a packet may hold one field
            or (container.decoder.has_b_frames and not packets.reordered)  # stamped in decoding order
        ):
            return None
        order = np.argsort(packets.seconds, kind="stable")
        if np.abs(order - np.arange(len(order))).max() > MAX_REORDER:
            return None
        order = order[packets.shown[order]]
        steps = np.diff(packets.seconds[order])
        if not len(order) or order[0] != first.pts or (steps <= 0).any():
            return None
        if packets.jumpy_clock and (steps > MAX_STREAM_GAP).any():
            return None
        return cls.of(packets, order, packets.seconds[order] - packets.seconds[order[0]], frame_a_packet=True)

    def number(self, pictures: Iterable[av.VideoFrame], start: int) -> Iterator[tuple[int, av.VideoFrame]]:
        """Give pictures, whose `pts` are packet numbers, their frame numbers; drop those before frame `start`."""
        for picture in pictures:
            # Searching onward from the last frame also serves a packet that held two.
            ahead = np.flatnonzero(self.packet[start : start + MAX_SKIPPED] == picture.pts)
            if len(ahead):
                start += int(ahead[0]) + 1
                yield start - 1, picture


class Clock:
    """Times for frames as they leave the decoder, where the packets alone do not tell them. Times always rise."""

    def __init__(self, packets: Packets, fps: float) -> None:
        self._packets, self._period = packets, 1 / fps
        self._time, self._origin = -self._period, np.nan
        self._delay: int | None = None

    def time(self, packet: int, fed: int) -> float:
        """The time of the next frame, which came from `packet` and left the decoder when `fed` had gone in."""
        if self._delay is None:
            self._delay = fed - packet
        seconds = self._packets.seconds
        stamp = seconds[packet if self._packets.reordered else min(fed - self._delay, len(seconds) - 1)]
        step = stamp - self._origin - self._time
        if step > 1e-6 and not (self._packets.jumpy_clock and step > MAX_STREAM_GAP):
            self._time += step
        else:
            self._time += self._period
            # A stray stamp moves nothing; a clock that starts anew, as in files joined end to end, is followed.
            if not np.isnan(stamp) and (np.isnan(step) or abs(step) > 4 * self._period):
                self._origin = stamp - self._time
        return float(self._time)
