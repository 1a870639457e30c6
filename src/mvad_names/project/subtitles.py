"""Subtitle files whose text a model made."""

from collections.abc import Iterable
from pathlib import Path

import pysubs2

from mvad_names.files import replacing


def write_srt(path: Path, cues: Iterable[tuple[float, float, str]]) -> None:
    """Each cue is a start and an end in seconds, and its text."""
    file = pysubs2.SSAFile()
    for start, end, text in cues:
        file.append(pysubs2.SSAEvent(pysubs2.make_time(s=start), pysubs2.make_time(s=end), text=text))
    with replacing(path) as scratch:
        file.save(scratch, format_="srt")
