"""What every parser is given, and what it gives: a file's captions, each with its place in the file."""

from collections.abc import Container
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from mvad_names.captions.formats.markup import plain
from mvad_names.captions.formats.text import Text
from mvad_names.captions.formats.times import Time

MAX_CAPTION_CHARACTERS = 5_000
GENERATED = "[generated]"  # opens each description that a model wrote
Span = tuple[int, int]


class Known(NamedTuple):
    """What a parser may need to know beside the file's content."""

    videos: Container[str]  # the folded ids of all videos
    may_be_captions: bool  # by the file's name, as for any `.tsv`
    says_captions: bool  # its name has such a word


class Entry(NamedTuple):
    line: int
    span: Span  # of the caption in the file's text
    window: tuple[Time, Time] | None = None  # its place in the film
    is_cue: bool = False  # a window over a video, as against a whole one
    label: str = ""  # the clip that it names; for a cue, the video, or nothing
    folders: tuple[str, ...] = ()  # those of the label's path, or its episode
    movie: str = ""  # where a column gives it
    voices: tuple[str, ...] = ()  # who says it, where the format has a field for that
    spoken: bool | None = None  # whether it is dialogue, where the format says so
    echoes: tuple[Span, ...] = ()  # where later cues repeat it
    cell: str = ""  # in a workbook: the sheet's part and the cell, as `xl/worksheets/sheet1.xml!B2`
    text: str = ""


@dataclass
class Parsed:
    """`syntax` is one of `markup`'s. `faults` say which lines were left out, and why."""

    text: Text
    syntax: str
    entries: list[Entry] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    rate: Fraction | None = None  # frames a second of its timecodes, where the file says
    origin: Time | None = None  # the time of the film's first frame, where the file says
    workbook: bytes | None = None

    def add(self, entry: Entry) -> None:
        """Take the caption at the entry's span. An empty one describes nothing and is passed over."""
        start, end = entry.span
        if (length := end - start) > MAX_CAPTION_CHARACTERS:
            self.fault(entry.line, f"a caption of {length} characters is over the limit of {MAX_CAPTION_CHARACTERS}")
        elif (text := plain(self.text.content[start:end], self.syntax)).startswith(GENERATED):
            self.fault(entry.line, f"a model wrote it; once you have checked it, delete `{GENERATED}`")
        elif text:
            self.entries.append(entry._replace(text=text))

    def fault(self, line: int, cause: str) -> None:
        self.faults.append(f"line {line}: {cause}")
