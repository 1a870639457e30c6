"""Which files of a source are captions or casts, and which parser reads each."""

import re
from collections.abc import Container, Mapping
from pathlib import Path
from typing import NamedTuple

from mvad_names.captions.formats.by_suffix import CONVERTIBLE, FORMATS
from mvad_names.captions.formats.entry import Known, Parsed
from mvad_names.captions.formats.listings import parse_corpus
from mvad_names.captions.formats.text import read_bytes, read_text
from mvad_names.errors import UnusableFile
from mvad_names.source.scan import CAST_NAME, SourceFile

_CAPTION_NAME = re.compile(r"caption|description|sentence", re.IGNORECASE)
_LIKELY_NAME = re.compile(rf"{_CAPTION_NAME.pattern}|annotation|\.tsv$", re.IGNORECASE)
_COMPANION = re.compile(
    r"(?:readme|licen[cs]e|copying)(?:\.\w+)?|.*\.(?:nfo|sfv|md5|sha\d+|torrent|url)"
    r"|(?:.*-)?(?:poster|cover|folder|fanart|backdrop|banner|thumb|landscape|clearlogo)\d*\.(?:jpe?g|png|webp)",
    re.IGNORECASE,
)


class CaptionFile(NamedTuple):
    source: SourceFile
    parsed: Parsed


def is_cast(file: SourceFile) -> bool:
    return bool(CAST_NAME.fullmatch(file.path.name))


def named_as_captions(file: SourceFile) -> bool:
    """Whether the file's name alone says that it holds captions."""
    format = FORMATS.get(file.path.suffix.lower())
    return format is not None and (format.only_captions or bool(_LIKELY_NAME.search(file.path.name)))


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
    if suffix not in FORMATS:
        raise UnusableFile("not a video, caption or cast file")
    if file.path in lists:
        parsed = parse_corpus(read_text(file.path), read_text(lists[file.path]).content)
    else:
        known = Known(videos, named_as_captions(file), bool(_CAPTION_NAME.search(file.path.name)))
        parsed = FORMATS[suffix].parse(read_bytes(file.path), known)
    if not parsed.entries:
        raise UnusableFile("; ".join(["holds no caption", *parsed.faults[:1]]))
    return CaptionFile(file, parsed)
