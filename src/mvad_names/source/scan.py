"""Listing the files of a source, and telling their kinds apart by name."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mvad_names.errors import UserError
from mvad_names.video.extensions import EXTENSIONS

LITTER = {"thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin", "system volume information", "lost+found"}
HIDDEN = re.compile(r"\.[^\W\d]|~\$")  # a movie may be called ".45" or "...And Justice for All"
PHOTOS = {".jpg", ".jpeg", ".png", ".webp", ".bmp"}


class SourceFile(NamedTuple):
    path: Path
    name: str
    """The path below the source, with `/`."""
    movie: str | None
    """None for a file at the top of the source."""
    given: bool = False
    """It comes from the project, and outranks its like in the source."""


class Skip(NamedTuple):
    """A row of `tables.source.skipped`."""

    movie: str | None
    file: str
    cause: str
    retry: bool = False


@dataclass
class Listing:
    videos: list[SourceFile] = field(default_factory=list)
    portraits: list[SourceFile] = field(default_factory=list)
    tracks: list[SourceFile] = field(default_factory=list)
    splits: list[SourceFile] = field(default_factory=list)
    texts: list[SourceFile] = field(default_factory=list)
    """All else: captions and casts are among these."""
    skipped: list[Skip] = field(default_factory=list)


def scan(source: Path, given: Path | None = None) -> Listing:
    """List `source`, then `given`, in order of name. Links are followed; hidden files and litter are passed over."""
    if not source.is_dir():
        raise UserError(
            f"The source {source} is not a folder. Set `source` in params.yaml to a folder of movie folders."
        )
    listing = Listing()
    for root in (source, given) if given and given.is_dir() else (source,):
        for parts, path, fault in _walk(str(root), (), (os.path.realpath(root),)):
            movie = composed(parts[0]) if len(parts) > 1 else None
            file = SourceFile(Path(path), "/".join(parts), movie, root is not source)
            if cause := fault or _file_under(listing, file, parts):
                listing.skipped.append(Skip(movie and _printable(movie), _printable(file.name), cause))
    if not listing.videos and is_one_movie(source):
        raise UserError(
            f"{source} holds videos itself, but a source holds one folder for each movie. "
            "Put it, or a link to it, in another folder, and give that as the source."
        )
    return listing


def is_one_movie(folder: Path) -> bool:
    """Whether `folder` has videos itself and none below, as a movie's folder has and a source has not."""
    found = _walk(str(folder), (), (os.path.realpath(folder),))
    return {len(parts) for parts, _, _ in found if os.path.splitext(parts[-1])[1].lower() in EXTENSIONS} == {1}


def composed(name: str) -> str:
    """macOS spells accents in file names apart from their letters; ids spell them one way everywhere."""
    return unicodedata.normalize("NFC", name)


def _file_under(listing: Listing, file: SourceFile, parts: tuple[str, ...]) -> str | None:
    """Put the file in its list, or return why it has none."""
    base = parts[-1].lower()
    suffix = os.path.splitext(base)[1]
    if _printable(file.name) != file.name:
        return "its name is not UTF-8; rename it"
    if len(parts) > 2 and parts[1].lower() == "portraits":
        if len(parts) < 4 or suffix not in PHOTOS:
            return "a portrait is a JPEG, PNG, WebP or BMP file in portraits/<character>/"
        if file.given:
            return "portraits belong in the source: the project's own folder is kept in Git"
        listing.portraits.append(file)
    elif suffix in EXTENSIONS:
        if file.movie is None or file.given:
            return "a video belongs in its movie's folder in the source"
        listing.videos.append(file)
    elif base == "tracks.csv" and file.movie:
        listing.tracks.append(file)
    elif base == "split.csv":
        listing.splits.append(file)
    else:
        listing.texts.append(file)
    return None


def _walk(folder: str, parts: tuple[str, ...], above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Yield each file's parts below the root, its path, and its fault if it has one."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: composed(entry.name))
    except OSError as error:
        yield parts or (".",), folder, f"the folder cannot be read: {error.strerror}"
        return
    for entry in entries:
        if HIDDEN.match(entry.name) or entry.name.lower() in LITTER:
            continue
        here = (*parts, entry.name)
        if entry.is_symlink() and not os.path.exists(entry.path):
            yield here, entry.path, "a link to nothing"
        elif not entry.is_dir():
            yield here, entry.path, "" if entry.is_file() else "not a regular file"
        elif (real := os.path.realpath(entry.path)) not in above:  # a link back up would loop
            yield from _walk(entry.path, here, (*above, real))


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
