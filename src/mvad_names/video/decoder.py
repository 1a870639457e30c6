"""Feeding numbered packets to the decoder, from any keyframe."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import av

from mvad_names.errors import UnusableFile
from mvad_names.video import damage
from mvad_names.video.container import MAX_SIDE, Container, check_size
from mvad_names.video.damage import Damage, demuxer_errors
from mvad_names.video.index import Packets, landmark

MAX_LEAD_IN = 1000  # packets before the first that gives a picture, as in a recording that starts between keyframes
FRAMES_A_GLITCH = 1000  # one damaged frame in so many is borne: a film survives a glitch, a clip does not


class Decoded(NamedTuple):
    picture: av.VideoFrame
    packet: int  # the number of the packet that held the picture
    fed: int  # the number of the last packet that had gone in


class Decoder:
    """One open file, for one reading at a time. It adds the damaged frames that it bears to `glitches`."""

    def __init__(self, path: Path, glitches: set[int]) -> None:
        self._path, self._glitches = path, glitches
        self._early_errors: list[str] = []  # from the header, and from the packets that FFmpeg reads ahead
        with demuxer_errors(self._early_errors):
            self.container = Container(path)
        self._unread = self.container.packets()
        self._head: list[av.Packet] = []  # read by `first_picture`, and not yet by `read_packets`
        self._allowance = 0  # how many damaged packets this reading may meet
        self._damaged: set[int] = set()

    def first_picture(self) -> av.VideoFrame:
        """For its size and tags; its `pts` is its packet's number. Call this first."""
        self.container.decoder.skip_frame = "DEFAULT"
        with demuxer_errors(self._early_errors):
            pictures = self._lead_in()
        if not pictures:
            raise UnusableFile(f"no frame of it can be decoded: it is corrupt, or over {MAX_SIDE} pixels a side")
        check_size(pictures[0].width, pictures[0].height)
        return pictures[0]

    def read_packets(self) -> tuple[Packets, list[Damage]]:
        """The packets, and the damage that they show. Call this second, if at all."""
        self.container.refuse_if_truncated()
        head, self._head = self._head, []
        errors: list[str] = []
        with demuxer_errors(errors):
            packets = Packets.read(self.container, chain(head, self._unread))
        count, format = len(packets.seconds), self.container.format
        lost = len(errors) if format == "matroska" else self.container.listed_packets() - count
        if lost > count // FRAMES_A_GLITCH:
            raise UnusableFile("the file is corrupt: some of its frames cannot be found")
        signs = {
            Damage(damage.BROKEN_DATA): errors or self._early_errors or self.container.stated_packets() > count,
            Damage(damage.CUT_OFF): packets.cut_short or self.container.breaks_off(),
        }
        return packets, [found for found, sign in signs.items() if sign]

    def pictures(self, packets: Packets, start: int, needed: Callable[[int], bool] | None = None) -> Iterator[Decoded]:
        """Decode from packet `start`, one of `packets.entries`, to the end.

        A packet that is not `needed` is passed over if no other frame is predicted from it.
        """
        self._allowance, self._damaged = len(packets.seconds) // FRAMES_A_GLITCH, set()
        number, started = start, False
        for number, packet in enumerate(chain(self._from(packets, start), [None]), start):
            self.container.decoder.skip_frame = "NONREF" if needed and not needed(number) else "DEFAULT"
            pictures = self._decode(packet, number)
            # Until a picture is out, errors come from frames that lean on others before the start.
            if started and pictures is None:
                self.damaged(number)
            for drained, picture in enumerate(pictures or ()):
                if picture.pts is not None and picture.pts < len(packets.seconds):
                    if picture.is_corrupt and (started or picture.key_frame):
                        self.damaged(picture.pts)
                    started = True
                    yield Decoded(picture, picture.pts, number + drained)

    def damaged(self, packet: int) -> None:
        """Bear a packet that gave a corrupt picture or none. Its number is near its frame's."""
        self._glitches.add(packet)
        self._damaged.add(packet)
        if len(self._damaged) > self._allowance:
            raise UnusableFile(f"the picture is corrupt near frame {packet}")

    def close(self) -> None:
        self.container.close()

    def _lead_in(self) -> list[av.VideoFrame] | None:
        """The first pictures that come out."""
        for number, packet in enumerate(islice(self._unread, MAX_LEAD_IN)):
            self._head.append(packet)
            pictures = self._decode(packet, number)
            if pictures == [] and not number and packet.is_keyframe and not packet.is_discard:
                pictures = self._decode(None, number)  # spares decoding the frames that B-frames would wait for
                self.container.decoder.flush_buffers()
                if not pictures:
                    self._decode(packet, number)
            if pictures:
                return pictures
        return self._decode(None, 0)

    def _decode(self, packet: av.Packet | None, number: int) -> list[av.VideoFrame] | None:
        """The pictures that come out, each with its packet's number as `pts`; None on an error."""
        if packet is not None:
            stamp, packet.pts = packet.pts, number
        try:
            return self.container.decoder.decode(packet)
        except MemoryError:
            raise
        except av.FFmpegError:
            return None
        finally:
            if packet is not None:
                packet.pts = stamp

    def _from(self, packets: Packets, start: int) -> Iterator[av.Packet]:
        """The packets from number `start`. A seek lands only about where it is sent, so each landing is checked."""
        earlier = [stamp for number, stamp in packets.entries.items() if number <= start]
        for back in (1, 2, 4, 16):
            if back <= len(earlier) and self.container.seek(earlier[-back]):
                unread = self.container.packets()
                for packet in unread:
                    if (number := packets.landmarks.get(landmark(packet))) is None:
                        continue
                    if number <= start:
                        return islice(chain([packet], unread), start - number, None)
                    break
        self.container.close()
        self.container = Container(self._path)
        return islice(self.container.packets(), start, None)
