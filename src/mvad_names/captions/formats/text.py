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

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of a damaged file without naming it


class Text(NamedTuple):
    content: str
    encoding: str
    bom: str  # U+FEFF if the file began with it, else empty


def read_text(path: Path) -> Text:
    """UTF-8 or Windows-1252, or any Unicode encoding that a byte order mark announces."""
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise UnusableFile(f"{size / 1e6:.0f} MB is over the limit of {MAX_FILE_BYTES / 1e6:.0f} MB; split it")
        data = path.read_bytes() if size else b""
    except OSError as error:
        raise UnusableFile(f"cannot be read: {error.strerror}") from None
    if not data:
        raise UnusableFile("the file is empty")
    decoded = UnicodeDammit(data, user_encodings=ENCODINGS)
    content, encoding, marked = (
        decoded.unicode_markup or "",
        decoded.original_encoding or "",
        decoded.detector.sniffed_encoding,
    )
    if (
        encoding not in ([marked] if marked else ENCODINGS)
        or decoded.contains_replacement_characters
        or "\0" in content
    ):
        raise UnusableFile("not plain text in UTF-8, Windows-1252 or UTF-16 with a byte order mark; save it as UTF-8")
    return Text(content, encoding, "\ufeff" if marked else "")
