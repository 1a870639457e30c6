"""Signs of damage that FFmpeg passes over, or tells of only in its log."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import av.logging
import numpy as np
from numpy.typing import NDArray

CUT_OFF = "it breaks off before its end"
BROKEN_DATA = "some of its data is corrupt or missing"
BROKEN_START = "its first frames cannot be decoded, and are not counted"
BROKEN_PICTURE = "a picture is corrupt"
GAP = "frames are missing"

# These demuxers leap over damage. Those of MP4 and AVI also log errors on sound files, and have tables to check.
_LEAPING = ("matroska", "ogg", "flv", "asf", "mxf")
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_LONGEST_OGG_PAGE = 65307  # bytes


class Damage(NamedTuple):
    cause: str
    frame: int | None = None  # near which; None if the file does not tell


def stated_bytes(path: Path, format: str) -> int:
    """How long the file must be by its own header; 0 if it does not say."""
    head = _read(path, 0, 1024)
    if format == "avi":
        return _avi_bytes(path)
    if format == "matroska" and (segment := head.partition(b"\x18\x53\x80\x67")[2]):
        width = 9 - segment[0].bit_length()  # an EBML number: its first set bit marks its width
        unknown = 2 ** (7 * width) - 1
        size = int.from_bytes(segment[:width]) & unknown
        return 0 if size == unknown else len(head) - len(segment) + width + size
    if format == "asf":  # the header and the data; the index after them may be left off
        header = int.from_bytes(head[16:24], "little")
        flags = _read(path, 0, min(header, 2**20)).partition(_ASF_FILE_PROPERTIES)[2][72:73]
        sized = flags and not flags[0] & 1  # a broadcast's sizes mean nothing
        return header + int.from_bytes(_read(path, header + 16, 8), "little") if sized else 0
    # Tools that cut an FLV keep the old size in it, so that counts only if the last tag is broken too.
    if format == "flv" and len(number := head.partition(b"\x08filesize\0")[2][:8]) == 8 and breaks_off(path, format):
        return int(size) if 0 < (size := struct.unpack(">d", number)[0]) < 2**63 else 0
    return 0


def breaks_off(path: Path, format: str) -> bool:
    """Whether the file ends in the middle of one of its format's units."""
    size = path.stat().st_size
    if format == "mpegts":  # packets of 188 bytes start with "G"; some have 16 more to correct errors
        return all(_read(path, size - length, 1) != b"G" for length in (188, 204))
    if format == "flv":  # each tag has its length in its header of 11 bytes, and again after its end
        length = int.from_bytes(_read(path, size - 4, 4))
        return int.from_bytes(_read(path, size - length - 3, 3)) != length - 11
    if format == "ogg":  # the last page is flagged as such, and lists its segments' lengths
        page = _read(path, max(size - _LONGEST_OGG_PAGE, 0), _LONGEST_OGG_PAGE).rpartition(b"OggS\0")[2]
        return len(page) < 22 or not page[0] & 4 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])
    return False


def gaps(times: NDArray[np.float64]) -> list[int]:
    """The frames before which some are missing. None are found if the rate varies throughout."""
    steps = np.diff(times)
    # Film with pulldown alternates between steps of two and of three fields.
    late: list[int] = (np.flatnonzero(steps > 1.75 * steps.mean()) + 1).tolist() if len(steps) else []
    return late if len(late) <= len(steps) / 10 else []


@contextmanager
def demuxer_errors(errors: list[str]) -> Iterator[None]:
    """Add to `errors` what the demuxers log during the block."""
    level, skipping = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as logs:
            yield
    finally:
        av.logging.set_level(level)
        av.logging.set_skip_repeated(skipping)
    # Browsers end their recordings "prematurely", with every frame whole.
    errors += [text for _, name, text in logs if name.startswith(_LEAPING) and "prematurely" not in text]


def _avi_bytes(path: Path) -> int:
    """Past 1 GB, an AVI is a row of RIFF chunks."""
    end = 0
    while (head := _read(path, end, 8)).startswith(b"RIFF"):
        if (size := int.from_bytes(head[4:], "little")) == 2**32 - 1:  # written to a pipe
            return 0
        end += 8 + size
    return end - 8  # some writers count a chunk's own head in its size


def _read(path: Path, start: int, length: int) -> bytes:
    if not 0 <= start < path.stat().st_size:
        return b""
    with path.open("rb") as file:
        file.seek(start)
        return file.read(length)
