"""Rolling cues, as live subtitles and YouTube's have: each opens with the last lines of the one before."""

import re

from mvad_names.captions.formats.entry import MAX_CAPTION_CHARACTERS, Entry, Parsed, Span
from mvad_names.captions.formats.markup import plain

ADJOINING_SECONDS = 0.1  # a few frames; also the most that a cue lasts which only holds a line while the next comes
_LINE = re.compile(r"[^\r\n]+")


def add_rolling(parsed: Parsed, cues: list[Entry]) -> None:
    """Add each cue, less the lines that it carries over. Those become echoes, so that they get the names too."""
    shown: list[tuple[str, int]] = []  # the lines of the cue before, each with the number of the entry that brought it
    ended = None
    for cue in cues:
        match cue.window:
            case (float(start), float(end)) if cue.span[1] - cue.span[0] <= MAX_CAPTION_CHARACTERS:
                lines = _lines(parsed, cue.span)
            case _:
                parsed.add(cue)
                continue
        before: list[tuple[str, int]] = shown if ended is not None and abs(start - ended) <= ADJOINING_SECONDS else []
        texts, old = [text for text, _ in lines], [text for text, _ in before]
        # A cue that is all repetition, and long enough to read, says the same thing a second time.
        most = len(lines) - (end - start > ADJOINING_SECONDS and texts == old)
        carried = next((count for count in range(min(most, len(old)), 0, -1) if texts[:count] == old[-count:]), 0)
        shown, ended = before[len(before) - carried :], end
        for (text, number), (_, span) in zip(shown, lines, strict=False):
            if number < len(parsed.entries) and (entry := parsed.entries[number]).text == text:
                parsed.entries[number] = entry._replace(echoes=(*entry.echoes, span))
        shown += [(text, len(parsed.entries)) for text in texts[carried:]]
        parsed.add(cue._replace(span=(lines[carried - 1][1][1], cue.span[1])) if carried else cue)


def _lines(parsed: Parsed, span: Span) -> list[tuple[str, Span]]:
    lines = _LINE.finditer(parsed.text.content, *span)
    return [(text, line.span()) for line in lines if (text := plain(line[0], parsed.syntax))]
