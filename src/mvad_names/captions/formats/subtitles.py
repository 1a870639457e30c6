"""SRT and WebVTT, and M-VAD's SRT, whose index lines name the clips.

pysubs2 drops the index lines, and tells neither the offsets that writing names back needs nor a bad cue's line.
"""

import re
from collections.abc import Container
from typing import NamedTuple

from mvad_names.captions.formats.entry import Parsed
from mvad_names.captions.formats.text import LINE
from mvad_names.captions.ids import clip_id, fold, movie_in, seconds
from mvad_names.errors import UnusableFile

_TIME = r"-?\d[\d:;.,]*+"
_TIMING = re.compile(rf"\s*+({_TIME})\s*+[-\u2010-\u2015=]*+\s?[>\u2192]\s*+({_TIME})(?:\s.*)?")
# A damaged timing line still starts a cue: it must not become part of the caption above.
_DAMAGED = re.compile(r"\s*+(?:\S{0,20}\s*+-->|\d+:\d+:\d+(?:[,.]\d|\W++\d+:\d))")


class _Line(NamedTuple):
    number: int
    start: int
    text: str


def parse_subtitles(content: str, videos: Container[str]) -> Parsed:
    """`videos` holds the folded ids of all videos, by which a cue's label is known for a clip's name."""
    parsed = Parsed(content, "vtt" if content.lstrip().startswith("WEBVTT") else "srt")
    lines = [_Line(n, line.start(), line[1]) for n, line in enumerate(LINE.finditer(content), 1) if line[1].strip()]
    timings = [index for index, line in enumerate(lines) if _is_timing(line.text)]
    if not timings:
        raise UnusableFile("holds no cue: no line reads like `00:00:01,000 --> 00:00:03,000`")
    labelled = [_has_label(lines, index) for index in timings]
    labels = [clip_id(lines[index - 1].text) if has else "" for index, has in zip(timings, labelled, strict=True)]
    names = [label for label in labels if label and not label.isdigit()]
    names_clips = any(movie_in(name) or fold(name) in videos for name in names)
    _, *stops = *(index - has for index, has in zip(timings, labelled, strict=True)), len(lines)

    for index, stop, label in zip(timings, stops, labels, strict=True):
        timing, body = lines[index], lines[index + 1 : stop]
        if parsed.syntax == "vtt":  # NOTE and STYLE blocks follow a blank line
            body = [line for offset, line in enumerate(body, 1) if line.number == timing.number + offset]
        times = _TIMING.fullmatch(timing.text)
        start, end = (seconds(times[1]), seconds(times[2])) if times else (None, None)
        if start is None or end is None:
            parsed.fault(timing.number, f"cannot read `{timing.text[:60].strip()}`; write times as 00:01:02,500")
        elif names_clips and (not label or (label.isdigit() and label not in videos)):
            parsed.fault(timing.number, "the cue names no clip, as the others do")
        elif body:
            span = body[0].start, body[-1].start + len(body[-1].text)
            parsed.add(timing.number, label if names_clips else "", span, (start, end), is_cue=not names_clips)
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
