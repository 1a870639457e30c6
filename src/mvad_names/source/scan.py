"""Listing the files of a source, and telling their kinds apart by name.

A source is a shelf of movie folders, one movie's folder, or a single film.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mvad_names.errors import UserError
from mvad_names.video.extensions import EXTENSIONS

# What systems and file servers leave about. A movie may be called ".45", "#Alive" or "...And Justice for All".
LITTER = re.compile(
    r"\.(?:[^\W\d]|[@~#]).*|~\$.*|thumbs\.db|desktop\.ini|__macosx|lost\+found|system volume information"
    r"|[#@$]recycle(?:\.bin)?|recycler|[#@~](?:recently-)?snapshots?|@(?:eadir|tmp|transcode|sharebin|__thumb)"
    r"|network trash folder|temporary items",
    re.IGNORECASE,
)
PHOTOS = {".jpg", ".jpeg", ".png", ".webp", ".bmp"}
PORTRAITS = "portraits"
PROJECT_FILE = "mvad-names.json"  # marks a project, which may lie among the films and is no movie
SUBTITLE_FOLDER = re.compile(r"(?:audio.?)?(?:sub|subtitle|caption|description|annotation|srt|vtt)s?(?:.?files)?", re.I)
CAST_NAME = re.compile(r"(?:cast|characters)(?:\..*)?\.(?:csv|tsv|txt|tab|xlsx|xlsm)", re.IGNORECASE)
_EXTRAS = re.compile(r"(?:extra|sample|trailer|featurette|deleted scene|behind the scene)s?", re.IGNORECASE)
_ANY_FILMS = re.compile(r"(?:captions?|(?:audio.?)?descriptions?|ad|script|english|split|tracks)\..*", re.IGNORECASE)


class SourceFile(NamedTuple):
    path: Path
    name: str
    """The path below the source's folder, with `/`."""
    movie: str | None
    """None for a file at the top of a shelf."""
    given: bool = False
    """It comes from the project, and outranks its like in the source."""
    embedded: bool = False
    """It is a stream of a video, and `path` a copy of it."""

    @property
    def folders(self) -> tuple[str, ...]:
        return folders_of(self.name, self.movie)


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


class _Found(NamedTuple):
    parts: tuple[str, ...]  # below the root of the walk
    path: str
    fault: str = ""


def scan(source: Path, given: Path | None = None) -> Listing:
    """List `source`, then `given`, in order of name. Links are followed; hidden files and litter are passed over."""
    if source.is_dir():
        found = list(_walk(str(source)))
        only_movie = source.absolute().name if _is_one_movie(found) else None
    elif source.is_file() and _is_video(source.name):
        found, only_movie = list(_with_film(source)), source.stem
    else:
        raise UserError(
            f"The source {source} is no folder and no video. "
            "Set `source` in params.yaml to a film, a movie's folder, or a folder of those."
        )
    listing = Listing()
    _list(listing, found, only_movie, given=False)
    if given and given.is_dir():
        _list(listing, _walk(str(given)), None, given=True)
    return listing


def folders_of(name: str, movie: str | None) -> tuple[str, ...]:
    """Those between a movie's folder and the file of that `name`."""
    return tuple(composed(name).removeprefix(f"{movie}/").split("/")[:-1])


def portrait_folder(file: SourceFile) -> str | None:
    """The `<character>` of `portraits/<character>/`; empty for a file right in `portraits/`, and None outside it."""
    lowered = [folder.lower() for folder in file.folders]
    return (*file.folders, "")[lowered.index(PORTRAITS) + 1] if PORTRAITS in lowered else None


def composed(name: str) -> str:
    """macOS spells accents in file names apart from their letters; ids spell them one way everywhere."""
    return unicodedata.normalize("NFC", name)


def _is_video(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in EXTENSIONS


def _is_one_movie(found: list[_Found]) -> bool:
    """It has videos itself and only extras below, or it holds the only cast, as the folder of a series does."""
    homes = {parts[0] if parts[1:] else "" for parts, _, _ in found if _is_video(parts[-1])}
    cast_depths = {len(parts) for parts, _, _ in found if CAST_NAME.fullmatch(parts[-1])}
    return cast_depths == {1} or ("" in homes and all(_EXTRAS.fullmatch(home) for home in homes - {""}))


def _with_film(film: Path) -> Iterator[_Found]:
    """The film, and what lies beside it that is its own or any film's. The folder may hold much else."""
    entries = sorted(os.listdir(film.parent))
    stems = {_folded(os.path.splitext(name)[0]) for name in entries if _is_video(name)}

    def is_its_own(name: str) -> bool:
        folded = _folded(name)
        owners = (folded[: cut.start()] for cut in re.finditer(r"[\W_]|$", folded) if folded[: cut.start()] in stems)
        if owner := max(owners, key=len, default=None):
            return owner == _folded(film.stem)
        subtitles = len(stems) == 1 and folded.endswith((".srt", ".vtt", ".ass", ".ssa", ".ttml", ".dfxp"))
        return bool(subtitles or CAST_NAME.fullmatch(name) or _ANY_FILMS.fullmatch(name))

    for name in entries:
        path = film.parent / name
        if name.lower() == PORTRAITS and path.is_dir():
            yield from _walk(str(path), (name,))
        elif SUBTITLE_FOLDER.fullmatch(name) and path.is_dir():
            yield from (found for found in _walk(str(path), (name,)) if is_its_own(found.parts[1]))
        elif name == film.name or (not _is_video(name) and is_its_own(name) and path.is_file()):
            yield _Found((name,), str(path))


def _folded(name: str) -> str:
    return composed(name).casefold()


def _list(listing: Listing, found: Iterable[_Found], only_movie: str | None, given: bool) -> None:
    for parts, path, fault in found:
        movie = only_movie or (parts[0] if len(parts) > 1 else None)
        file = SourceFile(Path(path), "/".join(parts), movie and composed(movie), given)
        if cause := fault or _file_under(listing, file):
            listing.skipped.append(Skip(file.movie and _printable(file.movie), _printable(file.name), cause))


def _file_under(listing: Listing, file: SourceFile) -> str | None:
    """Put the file in its list, or return why it has none."""
    base = file.path.name.lower()
    if _printable(names := f"{file.movie}/{file.name}") != names:
        return "its name is not UTF-8; rename it"
    if (character := portrait_folder(file)) is not None:
        if not character or file.path.suffix.lower() not in PHOTOS:
            return "a portrait is a JPEG, PNG, WebP or BMP file in portraits/<character>/"
        if file.given:
            return "portraits belong in the source: the project's own folder is kept in Git"
        listing.portraits.append(file)
    elif _is_video(base):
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


def _walk(folder: str, parts: tuple[str, ...] = (), above: tuple[str, ...] = ()) -> Iterator[_Found]:
    if (real := os.path.realpath(folder)) in above:  # a link back up would loop
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: composed(entry.name))
    except OSError as error:
        yield _Found(parts or (".",), folder, f"the folder cannot be read: {error.strerror}")
        return
    if parts and any(entry.name == PROJECT_FILE for entry in entries):
        return
    for entry in entries:
        if LITTER.fullmatch(entry.name):
            continue
        here = (*parts, entry.name)
        if entry.is_symlink() and not os.path.exists(entry.path):
            yield _Found(here, entry.path, "a link to nothing")
        elif entry.is_dir():
            yield from _walk(entry.path, here, (*above, real))
        else:
            yield _Found(here, entry.path, "" if entry.is_file() else "not a regular file")


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()
