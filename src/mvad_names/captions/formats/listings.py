"""Captions listed by clip: `captions.tsv` and its kin, LSMDC's and MPII-MD's files, and M-VAD's list and corpus."""

import re
from collections import Counter
from collections.abc import Container

from mvad_names.captions.formats.entry import Entry, Known, Parsed
from mvad_names.captions.formats.rows import Row, is_quoted, value
from mvad_names.captions.formats.subtitles import parse_subtitles
from mvad_names.captions.formats.text import LINE, LINE_BREAK, Text, decode
from mvad_names.captions.formats.times import read_window
from mvad_names.captions.formats.workbook import worksheets
from mvad_names.captions.ids import clip_id, fold, folders_in, movie_in, seconds, window_in
from mvad_names.captions.sheets import Sheet, cell_at, is_whole, parse_sheet
from mvad_names.errors import UnusableFile

_IN_AND_OUT = "{} time", "time {}", "{}", "tc {}", "{} tc", "timecode {}", "{} timecode", "{} point"
HEADINGS = {
    "movie": ["movie", "movie name", "film"],
    "clip": ["clip", "clip id", "clip name"],
    "video": ["video", "video id", "video name", "video file", "file", "file name", "path"],
    "id": ["id"],
    "episode": ["episode", "folder"],
    "text": [
        *("caption", "sentence", "description", "audio description", "text", "captions", "caption text"),
        *("descriptions", "ad", "ad text", "ad script", "narration", "script", "dialogue", "utterance"),
    ],
    "speaker": ["speaker", "speaker name"],
    "start": ["start", *(form.format(word) for word in ("start", "begin", "in") for form in _IN_AND_OUT)],
    "end": ["end", *(form.format(word) for word in ("end", "stop", "out") for form in _IN_AND_OUT)],
    # These count only in a sheet of cues. Beside clips that are cut already, they are notes.
    "cue start": ["start s", "start sec", "start seconds", "onset", "from"],
    "cue end": ["end s", "end sec", "end seconds", "offset", "to"],
    "other unit": ["start ms", "start time ms", "start milliseconds", "start frame", "start frames", "first frame"],
}
LSMDC_WIDTH = 6
SAMPLE_ROWS = 1000
_SENTENCE = re.compile(r"[^\W\d](?:\W* \W*[^\W\d]|[.!?]\W*$)|SOMEONE")


def parse_text(data: bytes, known: Known) -> Parsed:
    """A sheet, or subtitles under another suffix."""
    text = decode(data)
    if re.search(r"^[\d:,.]+ --> \d", text.content[:200], re.MULTILINE):
        return parse_subtitles(data, known)
    return _parse_listing(text, known)


def parse_workbook(data: bytes, known: Known) -> Parsed:
    """Every sheet with a header, or else the first that lists captions. A sheet's title may name its video."""
    sheets = worksheets(data)
    headed = [sheet for sheet in sheets if len(parse_sheet(sheet.text, HEADINGS, ["text"], "\t").columns) > 1]
    whole, refusals, untold = Parsed(Text("", "utf-8", ""), "\t", workbook=data), [], []
    for sheet in headed or sheets:
        try:
            parsed = _parse_listing(Text(sheet.text, "utf-8", ""), known, "\t")
        except UnusableFile as error:
            refusals.append(f"sheet `{sheet.title}`: {error}")
            continue
        video = sheet.title if fold(sheet.title) in known.videos else ""
        untold += [sheet.title] * any(not (entry.label or video) for entry in parsed.entries)
        whole.faults += [f"sheet `{sheet.title}`: {fault}" for fault in parsed.faults]
        for entry in parsed.entries:
            cell, folders = sheet.cell(entry.line, entry.span[0]), entry.folders or (sheet.title,) * (len(headed) > 1)
            whole.entries.append(entry._replace(cell=cell, label=entry.label or video, folders=folders))
        if whole.entries and not headed:
            break
    if untold[1:]:
        raise UnusableFile(f"the sheets {', '.join(untold)} hold cues; name each after its video, or show only one")
    whole.faults += refusals if headed or not whole.entries else []
    return whole


def _parse_listing(text: Text, known: Known, delimiter: str = "") -> Parsed:
    """Prose has commas too, so a file with no header, and not named as captions, has to list recognisable clips."""
    sheet = parse_sheet(text.content, HEADINGS, ["text"], delimiter)
    if len(sheet.columns) == 1 and any(len(row.cells) > 1 for row in sheet.title):  # a caption that reads "Text."
        sheet = parse_sheet(text.content, {}, ["text"], delimiter)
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
        sheet, label = _infer_columns(sheet, known.videos, known.may_be_captions), "clip"

    parsed = Parsed(text, sheet.delimiter)
    if label == "video" and not timed and any(_starts(sheet, kind) for kind in ("cue start", "other unit")):
        parsed.faults.append(
            "its times, so each row describes a whole video. If that is meant, head the videos' column `clip`; "
            "if not, give the times under `start` and `end`, in seconds"
        )
    for row in sheet.rows:
        if not (span := _caption_span(parsed, sheet, row)):
            continue
        cells = {name: cell_at(sheet, row, column) for name, column in sheet.columns.items() if name != "text"}
        path = cells.get(label or "", "")
        clip, window = clip_id(path), read_window(cells.get("start", ""), cells.get("end", ""))
        is_cue = timed and label != "clip" and not movie_in(clip)
        if is_cue and not window:
            parsed.fault(row.line, "cannot read the start and end; write them as 00:01:02.500, 00:01:02:12 or seconds")
        elif label and not clip:
            parsed.fault(row.line, "the caption names no clip")
        else:
            folders = folders_in(f"{cells.get('episode', '')}/{path}")
            movie, voices = cells.get("movie", ""), tuple(filter(None, [cells.get("speaker")]))
            parsed.add(Entry(row.line, span, window or window_in(clip), is_cue, clip, folders, movie, voices))
    sample = parsed.entries[:SAMPLE_ROWS]
    if 2 * sum(bool(_SENTENCE.search(entry.text)) for entry in sample) < len(sample) and not known.says_captions:
        raise UnusableFile("its rows hold no sentences; if they are captions, put `captions` in the file's name")
    return parsed


def parse_corpus(text: Text, listing: str) -> Parsed:
    """M-VAD's `TrainCorpus.txt`, whose lines describe the clips on the same lines of `TrainList.txt`."""
    parsed, content = Parsed(text, "lines"), text.content
    clips, sentences = re.split(LINE_BREAK, listing.rstrip()), list(LINE.finditer(content))
    count = len(re.split(LINE_BREAK, content.rstrip()))
    if count != len(clips):
        raise UnusableFile(f"has {count} lines for the {len(clips)} of its list; the two must agree line by line")
    for number, (path, sentence) in enumerate(zip(clips, sentences, strict=False), 1):
        if clip := clip_id(path):
            parsed.add(Entry(number, sentence.span(1), label=clip))
        elif sentence[1].strip():
            parsed.fault(number, "the list names no clip on this line")
    return parsed


def _lists_cues(sheet: Sheet, start: str) -> bool:
    """Whether only the times tell the rows apart: no column names a video, or one video has several starts."""
    columns = sheet.columns
    if "clip" in columns:
        return False
    unheaded = 0 if columns["text"] == 1 and columns[start] != 0 else None  # as `_infer_columns` takes it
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


def _caption_span(parsed: Parsed, sheet: Sheet, row: Row) -> tuple[int, int] | None:
    """Where the row's caption stands; None, with a fault, if that cannot be told."""
    first = last = sheet.columns["text"]
    if first >= len(row.cells):
        if not value(row.cells[0]).startswith(("#", "```")):
            parsed.fault(row.line, f"`{value(row.cells[0])[:60]}` has no caption")
        return None
    if first == sheet.width - 1 and not is_quoted(row.cells[first]):
        last = len(row.cells) - 1  # a sentence typed without quotes may hold the delimiter
    elif len(row.cells) > sheet.width and not is_whole(sheet, row.cells[first]):
        parsed.fault(row.line, "the row has more cells than the others; put its caption in double quotes")
        return None
    return row.span(first, last)


def _infer_columns(sheet: Sheet, videos: Container[str], named_captions: bool) -> Sheet:
    """Without a header: a clip and its caption, in either order, or LSMDC's six columns."""
    rows = [row for row in sheet.rows if len(row.cells) > 1 and not value(row.cells[0]).startswith("#")]
    sample = rows[:SAMPLE_ROWS]
    clips = [clip_id(value(row.cells[0])) for row in sample]
    known = [bool(movie_in(clip)) or fold(clip) in videos for clip in clips]
    if not rows or not (named_captions or any(known)):
        raise UnusableFile("holds no rows of a clip and its caption, and no header with `start`, `end` and `caption`")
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
    below = [row for row in sheet.rows if row.line >= rows[first].line and not value(row.cells[0]).startswith("#")]
    return sheet._replace(columns=columns, width=width, rows=below)


def _width(row: Row, delimiter: str) -> int:
    """The cells of a row, not counting those that a comma or semicolon in its sentence has split off."""
    return 2 + sum(delimiter == "\t" or not re.match(r' |"(?: |$)|\d{3}\b', cell) for cell in row.cells[2:])
