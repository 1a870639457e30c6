"""Captions listed by clip: `captions.tsv` and its kin, LSMDC's and MPII-MD's files, and M-VAD's list and corpus."""

import re
from collections import Counter
from collections.abc import Container

from mvad_names.captions.formats.entry import Parsed
from mvad_names.captions.formats.rows import Row, is_quoted, value
from mvad_names.captions.formats.text import LINE, LINE_BREAK
from mvad_names.captions.ids import clip_id, fold, movie_in, seconds, window_in
from mvad_names.captions.sheets import Sheet, cell_at, parse_sheet
from mvad_names.errors import UnusableFile

HEADINGS = {
    "clip": ["clip", "clip id", "clip name", "video", "video id", "video name", "file", "file name", "path", "id"],
    "text": ["caption", "sentence", "description", "audio description", "text", "captions", "caption text"],
    "start": ["start", "start time", "begin", "in"],
    "end": ["end", "end time", "stop", "out"],
}
LSMDC_WIDTH = 6


def parse_listing(content: str, videos: Container[str], named_captions: bool) -> Parsed:
    """`videos` holds the folded ids of all videos. `named_captions`: the file's name says that it holds captions.

    Prose has commas too, so a file with neither that name nor a header has to list recognisable clips.
    """
    sheet = parse_sheet(content, HEADINGS, ["text"])
    parsed = Parsed(content, sheet.delimiter)
    timed = sheet.columns.keys() >= {"start", "end"}
    if not timed and "clip" not in sheet.columns:
        sheet = _guess_columns(sheet, videos, named_captions)
    for row in sheet.rows:
        _add_row(parsed, sheet, row, timed)
    return parsed


def parse_corpus(content: str, listing: str) -> Parsed:
    """M-VAD's `TrainCorpus.txt`, whose lines describe the clips on the same lines of `TrainList.txt`."""
    parsed = Parsed(content, "lines")
    clips = re.split(LINE_BREAK, listing.rstrip())
    sentences = list(LINE.finditer(content))
    count = len(re.split(LINE_BREAK, content.rstrip()))
    if not count <= len(clips) < len(sentences):
        raise UnusableFile(f"has {count} lines for the {len(clips)} of its list; the two must agree line by line")
    for number, (clip, sentence) in enumerate(zip(clips, sentences, strict=False), 1):
        if clip_id(clip):
            parsed.add(number, clip_id(clip), sentence.span(1), None)
        elif sentence[1].strip():
            parsed.fault(number, "the list names no clip on this line")
    return parsed


def _add_row(parsed: Parsed, sheet: Sheet, row: Row, timed: bool) -> None:
    column, clip = sheet.columns["text"], clip_id(cell_at(sheet, row, sheet.columns.get("clip")))
    if column >= len(row.cells):
        if len(row.cells) == 1 and not row.cells[0].lstrip().startswith("#"):
            parsed.fault(row.line, f"`{value(row.cells[0])[:60]}` is not a clip followed by its caption")
        elif len(row.cells) > 1:
            parsed.fault(row.line, "the row has no caption")
        return
    last = column
    while column == sheet.width - 1 and _continues(row, last + 1):
        last += 1
    if len(row.cells) > sheet.width + last - column:
        parsed.fault(row.line, "the row has more cells than the others; put its caption in double quotes")
    elif timed:
        start, end = (seconds(cell_at(sheet, row, sheet.columns[side])) for side in ("start", "end"))
        if start is None or end is None:
            parsed.fault(row.line, "cannot read the start and end; write them as 00:01:02.500 or in seconds")
        else:
            parsed.add(row.line, clip, row.span(column, last), (start, end), is_cue=not movie_in(clip))
    elif not clip:
        parsed.fault(row.line, "the caption names no clip")
    else:
        window = window_in(clip)
        if column == LSMDC_WIDTH - 1:  # the video shows the second pair of times, which may reach past those in the id
            start, end = seconds(value(row.cells[3])), seconds(value(row.cells[4]))
            window = (start, end) if window and start is not None and end is not None else window
        parsed.add(row.line, clip, row.span(column, last), window)


def _continues(row: Row, index: int) -> bool:
    """Whether a cell past the last column is the rest of a sentence that holds the delimiter."""
    return index < len(row.cells) and not is_quoted(row.cells[index - 1])


def _guess_columns(sheet: Sheet, videos: Container[str], named_captions: bool) -> Sheet:
    """Without a header, the clip comes first and the caption last, with LSMDC's four times or nothing between."""
    rows = [row for row in sheet.rows if len(row.cells) > 1 and not row.cells[0].startswith("#")]
    clips = [clip_id(value(row.cells[0])) for row in rows]
    known = [bool(movie_in(clip)) or fold(clip) in videos for clip in clips[:1000]]
    if not rows or not (named_captions or any(known)):
        raise UnusableFile("holds no rows of a clip and its caption")
    if sheet.columns:  # a header, but none that says which column has the clips
        if sheet.columns["text"] == 0:
            raise UnusableFile("the header names no column `clip`")
        return sheet._replace(columns={"clip": 0, "text": sheet.columns["text"]})

    width = Counter(_width(row, sheet.delimiter) for row in rows[:1000]).most_common(1)[0][0]
    lsmdc = width >= LSMDC_WIDTH and all(seconds(value(cell)) is not None for cell in rows[-1].cells[1:5])
    if width > 2 and not lsmdc:
        raise UnusableFile(f"has {width} columns and no header; add one that names `clip` and `caption`")
    # A title, or a header in other words, stands out where all the ids below it hold a number.
    numbered = [bool(re.search(r"\d", clip)) and " " not in clip for clip in clips]
    first = next((index for index, flag in enumerate(numbered) if flag or any(known[index : index + 1])), 0)
    if not all(numbered[first:]) or any(re.search(r"[.!?]\W*$", row.cells[-1]) for row in rows[:first]):
        first = 0
    column = LSMDC_WIDTH - 1 if lsmdc else 1
    below = [row for row in sheet.rows if row.line >= rows[first].line and not row.cells[0].startswith("#")]
    return Sheet(sheet.delimiter, {"clip": 0, "text": column}, column + 1, below)


def _width(row: Row, delimiter: str) -> int:
    """The cells of a row, not counting those that a comma or semicolon in its sentence has split off."""
    return 2 + sum(delimiter == "\t" or not re.match(r' |"(?: |$)|\d{3}\b', cell) for cell in row.cells[2:])
