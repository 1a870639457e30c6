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
    "movie": ["movie", "movie name", "film"],
    "clip": ["clip", "clip id", "clip name"],
    "video": ["video", "video id", "video name", "video file", "file", "file name", "path"],
    "id": ["id"],
    "text": ["caption", "sentence", "description", "audio description", "text", "captions", "caption text"],
    "start": ["start", "start time", "begin", "in", "time in"],
    "end": ["end", "end time", "stop", "out", "time out"],
    # These count only in a sheet of cues. Beside clips that are cut already, they are notes.
    "cue start": ["start s", "start sec", "start seconds", "onset", "from"],
    "cue end": ["end s", "end sec", "end seconds", "offset", "to"],
    "other unit": ["start ms", "start time ms", "start milliseconds", "start frame", "start frames", "first frame"],
}
LSMDC_WIDTH = 6
SAMPLE_ROWS = 1000


def parse_listing(content: str, videos: Container[str], named_captions: bool) -> Parsed:
    """`videos` holds the folded ids of all videos. `named_captions`: the file's name says that it holds captions.

    Prose has commas too, so a file with neither that name nor a header has to list recognisable clips.
    """
    sheet = parse_sheet(content, HEADINGS, ["text"])
    if len(sheet.columns) == 1 and any(len(row.cells) > 1 for row in sheet.title):  # a caption that reads "Text."
        sheet = parse_sheet(content, {}, ["text"])
    if sheet.columns.keys() >= {"cue start", "cue end"} and _lists_cues(sheet, "cue start"):
        times = {"start": sheet.columns["cue start"], "end": sheet.columns["cue end"]}
        sheet = sheet._replace(columns=times | sheet.columns)
    columns = sheet.columns
    timed = columns.keys() >= {"start", "end"}
    # Times beside a video are a window over it. Beside a clip alone, they are its place in the film.
    label = next((name for name in (("video", "clip") if timed else ("clip", "video", "id")) if name in columns), None)
    if "start" in columns and not timed and label != "clip":
        raise UnusableFile("has a column `start` but no `end`; add it or, for whole videos, head their column `clip`")
    if "other unit" in columns and not timed and _lists_cues(sheet, "other unit"):
        raise UnusableFile("counts frames or milliseconds; give `start` and `end` in seconds or as 00:01:02.500")
    if not timed and not label:
        sheet, label = _guess_columns(sheet, videos, named_captions), "clip"

    parsed = Parsed(content, sheet.delimiter)
    if label == "video" and not timed and any(_starts(sheet, kind) for kind in ("cue start", "other unit")):
        parsed.faults.append(
            "its times, so each row describes a whole video. If that is meant, head the videos' column `clip`; "
            "if not, give the times under `start` and `end`, in seconds"
        )
    for row in sheet.rows:
        if not (span := _caption_span(parsed, sheet, row)):
            continue
        clip = clip_id(cell_at(sheet, row, sheet.columns.get(label or "")))
        movie = cell_at(sheet, row, columns.get("movie"))
        window = _window(sheet, row) if "start" in sheet.columns else None
        is_cue = timed and label != "clip" and not movie_in(clip)
        if is_cue and not window:
            parsed.fault(row.line, "cannot read the start and end; write them as 00:01:02.500 or in seconds")
        elif label and not clip:
            parsed.fault(row.line, "the caption names no clip")
        else:
            parsed.add(row.line, clip, span, window or window_in(clip), is_cue, movie)
    return parsed


def parse_corpus(content: str, listing: str) -> Parsed:
    """M-VAD's `TrainCorpus.txt`, whose lines describe the clips on the same lines of `TrainList.txt`."""
    parsed = Parsed(content, "lines")
    clips, sentences = re.split(LINE_BREAK, listing.rstrip()), list(LINE.finditer(content))
    count = len(re.split(LINE_BREAK, content.rstrip()))
    if count != len(clips):
        raise UnusableFile(f"has {count} lines for the {len(clips)} of its list; the two must agree line by line")
    for number, (path, sentence) in enumerate(zip(clips, sentences, strict=False), 1):
        if clip := clip_id(path):
            parsed.add(number, clip, sentence.span(1), None)
        elif sentence[1].strip():
            parsed.fault(number, "the list names no clip on this line")
    return parsed


def _lists_cues(sheet: Sheet, start: str) -> bool:
    """Whether only the times tell the rows apart: no column names a video, or one video has several starts."""
    columns = sheet.columns
    if "clip" in columns:
        return False
    unheaded = 0 if columns["text"] == 1 and columns[start] != 0 else None  # as `_guess_columns` takes it
    if (video := columns.get("video", columns.get("id", unheaded))) is None:
        return True
    starts = {
        (cell_at(sheet, row, columns.get("movie")), cell_at(sheet, row, video), time)
        for row, time in _starts(sheet, start)
    }
    return len(starts) > len({(movie, name) for movie, name, _ in starts})


def _starts(sheet: Sheet, column: str) -> list[tuple[Row, str]]:
    """The rows that hold a time in that column, if the sheet has it."""
    cells = ((row, cell_at(sheet, row, sheet.columns.get(column))) for row in sheet.rows)
    return [(row, cell) for row, cell in cells if re.fullmatch(r"\d[\d:.,]*", cell)]


def _window(sheet: Sheet, row: Row) -> tuple[float, float] | None:
    start, end = (seconds(cell_at(sheet, row, sheet.columns.get(side))) for side in ("start", "end"))
    return None if start is None or end is None else (start, end)


def _caption_span(parsed: Parsed, sheet: Sheet, row: Row) -> tuple[int, int] | None:
    """Where the row's caption stands; None, with a fault, if that cannot be told."""
    first = last = sheet.columns["text"]
    if first >= len(row.cells):
        if not row.cells[0].lstrip().startswith(("#", "```")):
            parsed.fault(row.line, f"`{value(row.cells[0])[:60]}` has no caption")
        return None
    if first == sheet.width - 1 and not is_quoted(row.cells[first]):
        last = len(row.cells) - 1  # a sentence typed without quotes may hold the delimiter
    elif len(row.cells) > sheet.width:
        parsed.fault(row.line, "the row has more cells than the others; put its caption in double quotes")
        return None
    return row.span(first, last)


def _guess_columns(sheet: Sheet, videos: Container[str], named_captions: bool) -> Sheet:
    """Without a header: a clip and its caption, in either order, or LSMDC's six columns."""
    rows = [row for row in sheet.rows if len(row.cells) > 1 and not row.cells[0].startswith("#")]
    sample = rows[:SAMPLE_ROWS]
    clips = [clip_id(value(row.cells[0])) for row in sample]
    known = [bool(movie_in(clip)) or fold(clip) in videos for clip in clips]
    if not rows or not (named_captions or any(known)):
        raise UnusableFile("holds no rows of a clip and its caption")
    if sheet.columns:  # a header, but none that says which column has the clips
        if sheet.columns["text"] != 1:
            raise UnusableFile("the header names no column `clip`")
        return sheet._replace(columns={"clip": 0, "text": 1})

    width = Counter(_width(row, sheet.delimiter) for row in sample).most_common(1)[0][0]
    if width >= LSMDC_WIDTH and all(seconds(value(cell)) is not None for cell in sample[-1].cells[1:5]):
        # The video shows the second pair of times, which may reach past the pair in the id.
        columns = {"clip": 0, "start": 3, "end": 4, "text": 5}
    elif width > 2:
        raise UnusableFile(f"has {width} columns and no header; add one that names `clip` and `caption`")
    elif not any(known) and all(" " in value(row.cells[0]) and " " not in value(row.cells[1]) for row in sample):
        columns = {"text": 0, "clip": 1}
    else:
        columns = {"clip": 0, "text": 1}
    # A title, or a header in other words, stands out where all the ids below it are videos or hold a number.
    is_id = [flag or (" " not in clip and any(map(str.isdigit, clip))) for clip, flag in zip(clips, known, strict=True)]
    first = is_id.index(True) if any(is_id) else 0
    if not all(is_id[first:]) or any(re.search(r"[.!?]\W{0,3}$", row.cells[-1]) for row in rows[:first]):
        first = 0
    below = [row for row in sheet.rows if row.line >= rows[first].line and not row.cells[0].startswith("#")]
    return sheet._replace(columns=columns, width=width, rows=below)


def _width(row: Row, delimiter: str) -> int:
    """The cells of a row, not counting those that a comma or semicolon in its sentence has split off."""
    return 2 + sum(delimiter == "\t" or not re.match(r' |"(?: |$)|\d{3}\b', cell) for cell in row.cells[2:])
