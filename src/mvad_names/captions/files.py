"""Which files of a source are captions or casts, and which parser reads each."""

import re
from collections.abc import Container, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mvad_names.captions.formats.entry import Parsed
from mvad_names.captions.formats.listings import parse_corpus, parse_listing
from mvad_names.captions.formats.subtitles import parse_subtitles
from mvad_names.captions.formats.text import Text, read_text
from mvad_names.errors import UnusableFile
from mvad_names.source.scan import SourceFile

SUBTITLES = {".srt", ".vtt"}
SHEETS = {".tsv", ".csv", ".txt", ".tab"}
CONVERTIBLE = {
    **dict.fromkeys([".xlsx", ".xls", ".ods", ".numbers"], "CSV"),
    **dict.fromkeys([".ass", ".ssa", ".sub", ".sbv", ".stl", ".ttml", ".dfxp", ".scc", ".smi"], "SRT"),
}
_CAPTION_NAME = re.compile(r"caption|description|sentence|annotation|\.tsv$", re.IGNORECASE)


class CaptionFile(NamedTuple):
    source: SourceFile
    text: Text
    parsed: Parsed


def is_cast(file: SourceFile) -> bool:
    name = PurePosixPath(file.name.lower())
    return name.suffix in SHEETS and name.name.partition(".")[0] in ("cast", "characters")


def promises_captions(file: SourceFile) -> bool:
    """Whether the file's name alone says that it holds captions."""
    suffix = file.path.suffix.lower()
    return suffix in SUBTITLES or (suffix in SHEETS and bool(_CAPTION_NAME.search(file.path.name)))


def corpus_lists(files: list[SourceFile]) -> dict[Path, Path]:
    """The `TrainList.txt` beside each `TrainCorpus.txt`, and likewise for any other prefix."""
    paths = {(file.path.parent, file.path.name.lower()): file.path for file in files}
    return {
        path: paths[folder, listing]
        for (folder, name), path in paths.items()
        if name.endswith("corpus.txt") and (folder, listing := name.removesuffix("corpus.txt") + "list.txt") in paths
    }


def parse_file(file: SourceFile, videos: Container[str], lists: Mapping[Path, Path]) -> CaptionFile:
    """`videos` holds the folded ids of all videos; `lists` comes from `corpus_lists`. Raises `UnusableFile`."""
    suffix = file.path.suffix.lower()
    if suffix in CONVERTIBLE:
        raise UnusableFile(f"{suffix} files are not read; save it as {CONVERTIBLE[suffix]}")
    if suffix not in SUBTITLES | SHEETS:
        raise UnusableFile("not a video, caption or cast file")
    text = read_text(file.path)
    if file.path in lists:
        parsed = parse_corpus(text.content, read_text(lists[file.path]).content)
    elif suffix in SUBTITLES or re.search(r"^[\d:,.]+ --> \d", text.content[:200], re.MULTILINE):
        parsed = parse_subtitles(text.content, videos)
    else:
        parsed = parse_listing(text.content, videos, promises_captions(file))
    if not parsed.entries:
        raise UnusableFile("; ".join(["holds no caption", *parsed.faults[:1]]))
    return CaptionFile(file, text, parsed)
