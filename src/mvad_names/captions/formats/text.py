"""A file's text, whichever way an editor saved it."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from mvad_names.errors import UnusableFile

MAX_FILE_BYTES = 100 * 10**6
ENCODINGS = ["utf-8", "windows-1252"]
# Two CRs before an LF are what a CRLF file becomes when Windows converts it a second time.
LINE_BREAK = r"\r{0,2}\n|\r"
LINE = re.compile(rf"([^\r\n]*)(?:{LINE_BREAK}|\Z)")
# A Latin accent, a dash or quote, or two letters of another script. No text in Windows-1252 has these bytes.
_UTF8_LETTERS = re.compile(rb"[\xc3-\xc5][\x80-\xbf]|\xe2\x80|(?:[\xc6-\xef][\x80-\xbf]{1,2}){2}")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of a damaged file without naming it


class Text(NamedTuple):
    content: str
    encoding: str
    bom: str  # U+FEFF if the file began with it, else empty


def read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise UnusableFile(f"{size / 1e6:.0f} MB is over the limit of {MAX_FILE_BYTES / 1e6:.0f} MB; split it")
        if not size:
            raise UnusableFile("the file is empty")
        return path.read_bytes()
    except OSError as error:
        raise UnusableFile(f"cannot be read: {error.strerror}") from None


def read_text(path: Path) -> Text:
    return decode(read_bytes(path))


def decode(data: bytes) -> Text:
    """UTF-8 or Windows-1252, or any Unicode encoding that a byte order mark announces."""
    decoded = UnicodeDammit(data, user_encodings=ENCODINGS)
    bom = "\ufeff" if decoded.detector.sniffed_encoding else ""
    # One stray byte makes a UTF-8 file pass for Windows-1252, and every accent in it would be misread.
    if not bom and decoded.original_encoding != "utf-8" and _UTF8_LETTERS.search(data):
        raise UnusableFile("it mixes UTF-8 with another encoding; save it all as UTF-8")
    return Text(decoded.unicode_markup or "", decoded.original_encoding or "utf-8", bom)
