"""What every parser gives: a file's captions, each with its place in the file."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mvad_names.captions.formats.markup import plain

MAX_CAPTION_CHARACTERS = 5_000
Window = tuple[float, float]  # seconds


class Entry(NamedTuple):
    label: str  # the clip that it names; for a cue, the video, or nothing
    window: Window | None  # its place in the film
    is_cue: bool  # a window over a video, as against a whole one
    text: str
    span: tuple[int, int]  # of the caption in the file's text
    line: int
    movie: str  # where a column gives it


@dataclass
class Parsed:
    """`syntax` is `srt`, `vtt`, `lines` or a sheet's delimiter; `faults` say which lines were left out, and why."""

    content: str
    syntax: str
    entries: list[Entry] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def add(
        self, line: int, label: str, span: tuple[int, int], window: Window | None, is_cue: bool = False, movie: str = ""
    ) -> None:
        """Take the caption at `span`. An empty one describes nothing and is passed over."""
        if (length := span[1] - span[0]) > MAX_CAPTION_CHARACTERS:
            self.fault(line, f"a caption of {length} characters is over the limit of {MAX_CAPTION_CHARACTERS}")
        elif text := plain(self.content[span[0] : span[1]], self.syntax):
            if is_cue and window and window[1] <= window[0]:
                self.fault(line, "the cue does not end after it starts")
            else:
                self.entries.append(Entry(label, window, is_cue, text, span, line, movie))

    def fault(self, line: int, cause: str) -> None:
        self.faults.append(f"line {line}: {cause}")
