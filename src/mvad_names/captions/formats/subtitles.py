"""SRT and WebVTT, and M-VAD's SRT, whose index lines name the clips.

pysubs2 joins a clip's name, a WebVTT note and a damaged cue to the caption above, and tells no offsets to write to.
"""

import html
import re
from typing import NamedTuple

from mvad_names.captions.formats.entry import Entry, Known, Parsed
from mvad_names.captions.formats.rolling import add_rolling
from mvad_names.captions.formats.text import LINE, decode
from mvad_names.captions.formats.times import read_window
from mvad_names.captions.ids import clip_id, fold, movie_in
from mvad_names.errors import UnusableFile

_TIME = r"-?\d[\d:;.,]*+"
_TIMING = re.compile(rf"\s*+({_TIME})\s*+[-\u2010-\u2015=]*+\s?[>\u2192]\s*+({_TIME})(?:\s.*)?")
# A damaged timing line still starts a cue: it must not become part of the caption above.
_DAMAGED = re.compile(r"\s*+(?:\S{0,20}\s*+-->|\d+:\d+:\d+(?:[,.]\d|\W++\d+:\d))")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]+)>")
_VTT_END = re.compile(r"(?>\r{0,2}\n|\r)(?:[\r\n]|\s+(?:NOTE|STYLE|REGION)\b)")  # a line of spaces ends no cue


class _Line(NamedTuple):
    number: int
    start: int
    text: str


def parse_subtitles(data: bytes, known: Known) -> Parsed:
    content = (text := decode(data)).content
    parsed = Parsed(text, "vtt" if content.lstrip().startswith("WEBVTT") else "srt")
    lines = [_Line(n, line.start(), line[1]) for n, line in enumerate(LINE.finditer(content), 1) if line[1].strip()]
    timings = [index for index, line in enumerate(lines) if _is_timing(line.text)]
    if not timings:
        raise UnusableFile("holds no cue: no line reads like `00:00:01,000 --> 00:00:03,000`")
    labelled = [_has_label(lines, index) for index in timings]
    labels = [clip_id(lines[index - 1].text) if has else "" for index, has in zip(timings, labelled, strict=True)]
    names_clips = any(movie_in(name) or fold(name) in known.videos for name in labels if not name.isdigit())
    _, *stops = *(index - has for index, has in zip(timings, labelled, strict=True)), len(lines)

    cues = []
    for index, stop, label in zip(timings, stops, labels, strict=True):
        timing, last = lines[index], lines[stop - 1]
        start, end = timing.start + len(timing.text), last.start + len(last.text)
        if parsed.syntax == "vtt" and (blank := _VTT_END.search(content, start, end)):
            end = blank.start()
        if not (times := _TIMING.fullmatch(timing.text)) or not (window := read_window(*times.groups())):
            parsed.fault(timing.number, f"cannot read `{timing.text[:60].strip()}`; write times as 00:01:02,500")
        elif names_clips and (not label or (label.isdigit() and label not in known.videos)):
            parsed.fault(timing.number, "the cue names no clip, as the others do")
        elif names_clips:
            parsed.add(Entry(timing.number, (start, end), window, label=label))
        else:
            voices = tuple(map(html.unescape, _VOICE.findall(content, start, end)))
            cues.append(Entry(timing.number, (start, end), window, is_cue=True, voices=voices))
    add_rolling(parsed, cues)
    return parsed


def _is_timing(text: str) -> bool:
    return bool(_DAMAGED.match(text) or (":" in text and _TIMING.fullmatch(text)))


def _has_label(lines: list[_Line], index: int) -> bool:
    """Whether the line above a timing line is the cue's index or name, and not the end of the caption before."""
    if index == 0 or _is_timing((above := lines[index - 1]).text):
        return False
    adjoins = above.number == lines[index].number - 1
    opens_block = index == 1 or lines[index - 2].number < above.number - 1
    text = above.text.strip().lstrip("\ufeff")
    if text.isdigit() or movie_in(text):
        return adjoins or opens_block
    return adjoins and opens_block
