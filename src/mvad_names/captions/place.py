"""Which movie, video and clip each caption belongs to."""

from collections.abc import Iterator
from typing import NamedTuple

from mvad_names.captions.files import CaptionFile
from mvad_names.captions.footage import Footage
from mvad_names.captions.formats.entry import Entry
from mvad_names.captions.ids import cue_id, fold, movie_in, window_in
from mvad_names.captions.subtitled import is_subtitles, subtitled_film
from mvad_names.params.captions import IngestParams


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
    elsewhere = fold(labels[0]) in footage.movies_with or any(footage.folders.find(movie or "") for movie in movies)
    return len(movies) > 1 or elsewhere or file.source.path.stem in movies


def _movie_of(entry: Entry, footage: Footage) -> str | None:
    clip = entry.label
    if entry.movie:
        return footage.folders.find(entry.movie) or entry.movie
    owners = footage.movies_with.get(fold(clip), [])
    if len(owners) == 1:
        return owners[0]
    if folder := footage.folders.find(clip.rpartition("_")[0]):
        return folder
    return movie_in(clip) or (next(iter(footage.of_movie)) if len(footage.of_movie) == 1 else None)
