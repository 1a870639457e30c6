"""ASS and SSA."""

import re
import warnings

lazy import pysubs2

from mvad_names.captions.formats.entry import Entry, Known, Parsed
from mvad_names.captions.formats.text import LINE, decode
from mvad_names.errors import UnusableFile

# pysubs2 takes the fields in their usual order, whatever a file's `Format` line says.
_USUAL_FORMAT = re.compile(r"format:\s*\w+,\s*start,\s*end,\s*style,\s*(?:name|actor),(?:[^,]*,){4}\s*text\s*", re.I)
_TYPESET = re.compile(r"\b(?:signs?|titles?|songs?|lyrics|karaoke)\b", re.IGNORECASE)  # styles for text in the picture


def parse_substation(data: bytes, _: Known) -> Parsed:
    """Line by line, so that a damaged line costs only itself, and each caption's place is known."""
    parsed = Parsed(decode(data), "ass")
    for number, line in enumerate(LINE.finditer(parsed.text.content), 1):
        text = line[1].strip()
        if text.startswith("Format:") and "Start" in text and not _USUAL_FORMAT.fullmatch(text):
            raise UnusableFile(f"line {number}: the events have unusual fields; save the file from a subtitle editor")
        if not text.startswith("Dialogue:"):
            continue
        try:
            with warnings.catch_warnings(action="ignore"):  # of margins and layers, which are not read
                (event,) = pysubs2.SSAFile.from_string(text, "ass")
        except ValueError:
            parsed.fault(number, f"cannot read `{text[:60]}`; write times as 0:01:02.50")
            continue
        if not re.search(r"\\p[1-9]", event.text) and not _TYPESET.search(event.style):  # `\p1` starts a drawing
            end = line.start() + len(line[1].rstrip())
            window, voices = (event.start / 1000, event.end / 1000), tuple(filter(None, [event.name.strip()]))
            parsed.add(Entry(number, (end - len(event.text), end), window, is_cue=True, voices=voices))
    return parsed
