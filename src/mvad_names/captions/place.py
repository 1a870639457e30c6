"""Which movie, video and clip each caption belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mvad_names.captions.files import CaptionFile
from mvad_names.captions.formats.entry import Entry
from mvad_names.captions.formats.rows import DELIMITERS
from mvad_names.captions.ids import clip_id, cue_id, fold, movie_in, window_in
from mvad_names.params.captions import IngestParams
from mvad_names.source.scan import composed
from mvad_names.video.extensions import EXTENSIONS

_DESCRIBES = {"ad", "dvs", "description", "descriptions", "described", "audiodescription"}
_ENGLISH = {"en", "eng", "english"}
# What players allow after a film's name: a language, with or without its region, and the kind of track.
_SUFFIXES = re.compile(rf"(?:\.(?:[a-z]{{2,3}}(?:-\w{{2,4}})?|forced|english|{'|'.join(sorted(_DESCRIBES))}))+$", re.I)
# And what people type there: `film_ad`, `film - Audio Description (English)`.
_MARKS = re.compile(rf"(?:[\W_]++(?:audio|{'|'.join(sorted(_DESCRIBES | _ENGLISH))}))+\W*$", re.I)
_SUBTITLE_FOLDER = re.compile(
    r"(?:audio.?)?(?:sub|subtitle|caption|description|annotation|srt|vtt)s?(?:.?files)?", re.I
)


class Clip(NamedTuple):
    """A row of `ingest/clips`, less its position."""

    movie: str
    clip: str
    video: str | None = None
    start: float | None = None
    end: float | None = None
    timeline: str | None = None
    film_start: float | None = None
    film_end: float | None = None


class Film(NamedTuple):
    video: str
    duration: float


class Footage:
    """The usable videos and the movie folders. `movies_with` and `folders` go by folded names."""

    def __init__(self, videos: pd.DataFrame, folders: set[str]) -> None:
        self.of_movie: dict[str, dict[str, Film]] = {}
        self._folded: dict[tuple[str, str], Film] = {}
        self.movies_with: dict[str, list[str]] = defaultdict(list)
        for movie, video, duration in zip(*(videos[c].tolist() for c in ("movie", "video", "duration")), strict=True):
            self.of_movie.setdefault(movie, {})[video] = self._folded[movie, fold(video)] = Film(video, duration)
            self.movies_with[fold(video)].append(movie)
            if video.isdecimal():  # a spreadsheet saves `007` as `7`
                self._folded.setdefault((movie, video.lstrip("0") or "0"), self.of_movie[movie][video])
        self.folders = {fold(folder): folder for folder in sorted(folders | set(self.of_movie))}
        self.videos_in = cache(_videos_in)

    def film(self, movie: str, video: str) -> Film | None:
        return self.of_movie.get(movie, {}).get(video) or self._folded.get((movie, fold(video)))

    def only_film(self, movie: str) -> Film | None:
        films = self.of_movie.get(movie, {})
        return next(iter(films.values())) if len(films) == 1 else None


def _videos_in(folder: Path) -> set[str]:
    """The ids of a folder's videos, the broken ones too."""
    return {composed(clip_id(path.name)) for path in folder.iterdir() if path.suffix.lower() in EXTENSIONS}


def place(file: CaptionFile, footage: Footage, params: IngestParams) -> Iterator[tuple[Entry, Clip, str | None]]:
    """Each caption of the file with its clip and, where a video is wanting, the cause."""
    entries = file.parsed.entries
    folder = None if _covers_many(file, footage) else file.source.movie
    movie_of_cues, film_of_cues = subtitled_film(file, footage) if is_subtitles(file) else ("", "")
    for entry in entries:
        movie = movie_of_cues or folder or _movie_of(entry, footage) or file.source.movie
        if not movie:
            file.parsed.fault(entry.line, f"cannot tell the movie of `{entry.label}`; add a column `movie`")
            continue
        name, window, is_cue = entry.label or film_of_cues, entry.window, entry.is_cue
        film = footage.film(movie, name)
        if not film and (whole := footage.film(movie, name.rpartition("_")[0])) and window_in(name):
            film, window, is_cue = whole, window_in(name), True  # a cue, listed by its id
        fault = f"no usable video is named `{name}`" if not film and movie in footage.of_movie else None
        name = film.video if film else name
        if not is_cue or not window:
            times = (movie, *window) if window else (None, None, None)
            yield entry, Clip(movie, name, film and film.video, None, None, *times), fault
            continue
        start = round(window[0] + params.offset - params.pad, 3)
        end = round(window[1] + params.offset + params.pad, 3)
        length = film.duration if film and film.duration > 0 else float("inf")
        clip = Clip(movie, cue_id(name, *window), None, None, None, name, start, end)
        if end <= 0 or start >= length:
            yield entry, clip, film and f"the cue lies outside `{name}`, which lasts {length:.1f} s"
        else:
            yield entry, clip._replace(video=film and film.video, start=max(start, 0), end=min(end, length)), fault


def is_subtitles(file: CaptionFile) -> bool:
    """Whether the file holds cues that leave it to its name to say of which film."""
    return any(entry.is_cue and not entry.label for entry in file.parsed.entries)


def subtitled_film(file: CaptionFile, footage: Footage) -> tuple[str, str]:
    """The movie and the video that a file of cues describes. The video need not exist."""
    stem = composed(clip_id(file.source.path.stem))
    names = [stem[: cut.start()] for cut in reversed(list(re.finditer(r"\.|$", stem)))]
    names.insert(1, _MARKS.sub("", stem))
    bare = _SUFFIXES.sub("", stem) or stem
    movie = file.source.movie
    if movie not in footage.of_movie and not file.source.given:  # subtitles may be kept apart from their films
        owners = next((footage.movies_with[fold(n)] for n in names if fold(n) in footage.movies_with), [])
        named = footage.folders.get(fold(bare))
        own = None if _SUBTITLE_FOLDER.fullmatch(movie or "") else movie
        movie = named or own or (owners[0] if len(owners) == 1 else bare)
    movie = movie or bare
    film = next(filter(None, (footage.film(movie, name) for name in names)), None)
    # A file named for a broken video must not fall to the one that is left.
    if not film and footage.videos_in(folder := file.source.path.parent).isdisjoint(names):
        in_subfolder = file.source.name.count("/") > 1  # as in `Subs/<episode>/English.srt`
        film = (footage.film(movie, folder.name) if in_subfolder else None) or footage.only_film(movie)
    return movie, film.video if film else bare


def passed_over(files: list[CaptionFile], footage: Footage) -> Iterator[tuple[CaptionFile, str]]:
    """Of several subtitle files for one film, all but the one that describes it, each with the cause."""
    rivals: dict[tuple[bool, str, str], list[CaptionFile]] = defaultdict(list)
    for file in filter(is_subtitles, files):
        rivals[(file.source.given, *subtitled_film(file, footage))].append(file)
    for (_, _, film), group in rivals.items():
        ranks = [_rank(file, film) for file in group]
        first = min(ranks)
        best = [file for file, rank in zip(group, ranks, strict=True) if rank == first]
        alike = len({frozenset((entry.window, entry.text) for entry in file.parsed.entries) for file in best}) == 1
        for file, rank in zip(group, ranks, strict=True):
            name = f"{film}.ad{file.source.path.suffix}"
            if not alike and rank == first:
                yield file, f"one of {len(best)} subtitle files for `{film}`; name the descriptions `{name}`"
            elif rank > first:
                yield file, f"`{best[0].source.path.name}` comes first; to use this file, name it `{name}`"


def _rank(file: CaptionFile, film: str) -> int:
    stem = fold(file.source.path.stem)
    words = set(re.split(r"[\W_]+", stem.removeprefix(fold(film))))
    is_sheet = file.parsed.syntax in DELIMITERS  # made for the purpose, where an SRT may be dialogue
    return [bool(words & _DESCRIBES), is_sheet, stem == fold(film), bool(words & _ENGLISH), True].index(True)


def _covers_many(file: CaptionFile, footage: Footage) -> bool:
    """Whether the ids, and not the folder, tell the movie: as for a folder of M-VAD's or LSMDC's caption files."""
    folder = file.source.movie
    if folder is None:
        return True
    if file.source.given or folder in footage.of_movie:
        return False
    if len({entry.movie for entry in file.parsed.entries}) > 1:
        return True
    labels = [entry.label for entry in file.parsed.entries]
    movies = {movie_in(label) for label in labels}
    if None in movies:
        return False
    elsewhere = fold(labels[0]) in footage.movies_with or any(fold(movie or "") in footage.folders for movie in movies)
    return len(movies) > 1 or elsewhere or file.source.path.stem in movies


def _movie_of(entry: Entry, footage: Footage) -> str | None:
    clip = entry.label
    if entry.movie:
        return footage.folders.get(fold(entry.movie), entry.movie)
    owners = footage.movies_with.get(fold(clip), [])
    if len(owners) == 1:
        return owners[0]
    prefix = clip.rpartition("_")[0]
    if fold(prefix) in footage.folders:
        return footage.folders[fold(prefix)]
    return movie_in(clip) or (next(iter(footage.of_movie)) if len(footage.of_movie) == 1 else None)
