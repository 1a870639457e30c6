"""Opening a file as a video, or saying why it is none."""

import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Discard, Disposition

from mvad_names.errors import UnusableFile
from mvad_names.video.damage import demuxer_errors

MAX_SIDE = 8192  # pixels
MAX_BYTES = 2**40
MAX_SECONDS = 24 * 3600
SLACK_SECONDS = 0.5  # by which the last packet of a whole file may end before its stated end
TRANSPORT_PACKETS = 188, 192, 204  # bytes: plain, with Blu-ray's clock, and with error correction

# Each of these holds its own pictures. FFmpeg goes by content, not by name, so without the list a
# playlist or concat script named `film.mp4` would make it open other files and addresses.
DEMUXERS = "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,dv"
DECODER_OPTIONS = {"max_pixels": str(MAX_SIDE**2)}
_OPTIONS = {"format_whitelist": DEMUXERS, "protocol_whitelist": "file"}
# FFmpeg decodes some frames while it opens a file, and throws them away.
_OPENING = {"skip_loop_filter": "all", "skip_idct": "all", "threads": "1"}


class Container:
    """The video stream of an open file, with its decoder."""

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, open_media(path)
        try:
            self.stream = main_stream(self._file)
            self.format = self._file.format.name.split(",")[0]
            self.duration = self._stated_duration()
            self._check()
        except UnusableFile:
            self.close()
            raise
        self.decoder = self.stream.codec_context
        self.decoder.thread_count = 1  # the parallel map has the cores, and `skip_frame` must act on the next packet
        self.decoder.options = dict(DECODER_OPTIONS)

    def packets(self) -> Iterator[av.Packet]:
        """The stream's packets from the present position, in decoding order."""
        try:
            yield from (packet for packet in self._file.demux(self.stream) if packet.size)
        except av.FFmpegError as error:
            raise UnusableFile(f"the file is corrupt: {error.strerror}") from None
        except IndexError:  # PyAV raises it after the last packet if a stream began midway, as a DVD's subtitles do
            return

    def listed_packets(self) -> int:
        """How many packets the file's own table lists; 0 for formats that list only keyframes."""
        return len(self.stream.index_entries) if self.format in ("mov", "avi") else 0

    def stated_packets(self) -> int:
        """As `listed_packets`, but less sure: MXF's header counts the frames too."""
        return self.stream.duration or 0 if self.format == "mxf" else self.listed_packets()

    def breaks_off(self) -> bool:
        """Whether a stream that states no length of its own shows that it was cut off."""
        if self.format == "mpegts":
            return all(self._path.stat().st_size % packet for packet in TRANSPORT_PACKETS)
        return self.format == "asf" and not self.duration  # FFmpeg withholds it if the size is not the header's

    def refuse_if_truncated(self) -> None:
        """Compare the header's length with the last packets, through a second handle.

        A length alone proves nothing, as tools that cut a file may keep its old header: the end must be broken too.
        """
        stated = self.duration
        if self.format == "avi":  # FFmpeg scales its duration down to the bytes that are left
            stated = float(self.stream.frames * (self.stream.time_base or 0))
        if self.format not in ("matroska", "flv", "avi") or not 0 < stated <= MAX_SECONDS:
            return
        errors: list[str] = []
        end, broken = 0.0, self.duration < stated
        with demuxer_errors(errors, endings=True), open_media(self._path) as file:
            listed = len((stream := file.streams[self.stream.index]).index_entries)
            with suppress(av.FFmpegError):
                file.seek(round(stated * av.time_base))
            with suppress(av.FFmpegError, IndexError):
                for packet in file.demux():
                    end = max(end, float(((packet.dts or packet.pts or 0) + (packet.duration or 0)) * packet.time_base))
                    broken |= packet.is_corrupt
            # Past its first gigabyte, a truncated AVI shows only by frames that its table does not list.
            broken |= self.format == "avi" and len(stream.index_entries) > listed
        if end < stated - SLACK_SECONDS and (broken or errors):
            raise UnusableFile(f"the file is truncated or corrupt: it ends after {end:,.0f} of {stated:,.0f} seconds")

    def seek(self, stamp: int) -> bool:
        """Go to about `stamp`, in the stream's time base. False if the file does not allow it."""
        try:
            self._file.seek(stamp, stream=self.stream)
        except av.FFmpegError:
            return False
        return True

    def close(self) -> None:
        self._file.close()

    def _stated_duration(self) -> float:
        if self.stream.duration and self.stream.time_base:
            return max(float(self.stream.duration * self.stream.time_base), 0)
        return max((self._file.duration or 0) / av.time_base, 0)

    def _check(self) -> None:
        if self.stream.codec_context is None:
            raise UnusableFile("its video codec is one that FFmpeg cannot decode")
        check_size(self.stream.codec_context.width, self.stream.codec_context.height)
        # The clocks of MPEG streams jump, which makes their stated length meaningless.
        if self.duration > MAX_SECONDS and self.format not in ("mpegts", "mpeg"):
            raise UnusableFile(f"it lasts {self.duration / 3600:.0f} hours, over the limit of {MAX_SECONDS // 3600}")
        if self.format == "mov" and len(entries := self.stream.index_entries):
            stated, size = entries[-1].pos + entries[-1].size, self._path.stat().st_size
            if size < stated:
                raise UnusableFile(f"the file is truncated: it has {size:,} of {stated:,} bytes")


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise UnusableFile(f"its picture is {width}x{height}, over the limit of {MAX_SIDE} pixels a side")


def open_media(path: Path) -> InputContainer:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnusableFile("it is not a regular file")
        if not status.st_size:
            raise UnusableFile("the file is empty")
        if status.st_size > MAX_BYTES:
            raise UnusableFile(f"the file is over the limit of {MAX_BYTES // 2**40} TiB")
        return av.open(f"file:{path.absolute()}", container_options=_OPTIONS, options=DECODER_OPTIONS | _OPENING)
    except OSError as error:
        raise UnusableFile(f"it cannot be read: {error.strerror}") from None
    except av.FFmpegError:
        raise UnusableFile("it is not a video, or its header is corrupt or truncated") from None


def main_stream(file: InputContainer) -> av.VideoStream:
    """The largest moving picture. Cover art and thumbnails are video streams too, and may come first."""

    def rank(stream: av.VideoStream) -> tuple[bool, int]:
        if (decoder := stream.codec_context) is None:
            return False, 0
        return stream.frames != 1 and decoder.name not in ("mjpeg", "png"), decoder.width * decoder.height

    stills = Disposition.attached_pic | Disposition.timed_thumbnails
    if not (moving := [stream for stream in file.streams.video if not stream.disposition & stills]):
        raise UnusableFile("it has no video stream")
    main = max(moving, key=rank)
    for stream in file.streams:
        if stream is not main:
            stream.discard = Discard.all
    return main
