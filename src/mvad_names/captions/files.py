"""Which files of a source are captions or casts, and which parser reads each."""

import re
from collections.abc import Container, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mvad_names.captions.formats.entry import Parsed
from mvad_names.captions.formats.listings import SAMPLE_ROWS, parse_corpus, parse_listing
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
_CAPTION_NAME = re.compile(r"caption|description|sentence", re.IGNORECASE)
_LIKELY_NAME = re.compile(rf"{_CAPTION_NAME.pattern}|annotation|\.tsv$", re.IGNORECASE)
_SENTENCE = re.compile(r"[^\W\d](?:\W* \W*[^\W\d]|[.!?]\W*$)|SOMEONE")
_COMPANION = re.compile(
    r"(?:readme|licen[cs]e|copying)(?:\.\w+)?|.*\.(?:nfo|sfv|md5|sha\d+|torrent|url)"
    r"|(?:.*-)?(?:poster|cover|folder|fanart|backdrop|banner|thumb|landscape|clearlogo)\d*\.(?:jpe?g|png|webp)",
    re.IGNORECASE,
)


class CaptionFile(NamedTuple):
    source: SourceFile
    text: Text
    parsed: Parsed


def is_cast(file: SourceFile) -> bool:
    name = PurePosixPath(file.name.lower())
    return name.suffix in SHEETS and name.name.partition(".")[0] in ("cast", "characters")


def named_as_captions(file: SourceFile) -> bool:
    """Whether the file's name alone says that it holds captions."""
    suffix = file.path.suffix.lower()
    return suffix in SUBTITLES or (suffix in SHEETS and bool(_LIKELY_NAME.search(file.path.name)))


def is_companion(file: SourceFile) -> bool:
    """Whether it is of the kind that comes with a download or a media library, and that nobody means to be read."""
    return bool(_COMPANION.fullmatch(file.path.name))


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
        parsed = parse_listing(text.content, videos, named_as_captions(file))
        sentences = sum(bool(_SENTENCE.search(entry.text)) for entry in parsed.entries[:SAMPLE_ROWS])
        if 2 * sentences < len(parsed.entries[:SAMPLE_ROWS]) and not _CAPTION_NAME.search(file.path.name):
            raise UnusableFile(f"its rows hold no sentences; if they are captions, name it `captions{suffix}`")
    if not parsed.entries:
        raise UnusableFile("; ".join(["holds no caption", *parsed.faults[:1]]))
    return CaptionFile(file, text, parsed)
