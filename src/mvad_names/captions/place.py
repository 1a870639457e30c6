"""Which movie, video and clip each caption belongs to."""

from collections import defaultdict
from typing import NamedTuple

from mvad_names.captions.clock import Clock, clock_of
from mvad_names.captions.files import CaptionFile
from mvad_names.captions.footage import Film, Footage
from mvad_names.captions.formats.entry import Entry
from mvad_names.captions.formats.times import Time
from mvad_names.captions.ids import cue_id, fold, movie_in, window_in
from mvad_names.captions.subtitled import Subject
from mvad_names.params.captions import IngestParams

# An extended description pauses the film, so its cue is too brief to be read out. It describes what lies around it.
PAUSE_SECONDS, AROUND_A_PAUSE_SECONDS = 0.25, 2.0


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
    dialogue: bool = False


class Placed(NamedTuple):
    """A caption with its film. `window` is in seconds from the origin of its file's clock."""

    entry: Entry
    movie: str
    name: str  # the video's id or, without one, what the file calls it
    film: Film | None
    window: tuple[float, float] | None
    lead: float


def place(file: CaptionFile, subject: Subject | None, footage: Footage, offset: float) -> list[Placed]:
    """`subject` is that of a file of subtitles. Lines that cannot be placed become faults. Raises `UnusableFile`."""
    folder = None if _covers_many(file, footage) else file.source.movie
    found, starts = [], defaultdict[tuple[str, Film | None], list[Time]](list)
    for entry in file.parsed.entries:
        if not (movie := (subject and subject.movie) or folder or _movie_of(entry, footage) or file.source.movie):
            file.parsed.fault(entry.line, f"cannot tell the movie of `{entry.label}`; add a column `movie`")
            continue
        videos, name = footage.of(movie), entry.label or (subject.name if subject else "")
        beside = (*file.source.folders, file.source.path.stem) if videos.repeats_names else ()
        if subject and not entry.label:
            films = [subject.film] if subject.film else []
        elif not (films := videos.named(name, entry.folders, beside)) and (window := window_in(name)):
            films = videos.named(name.rpartition("_")[0], entry.folders, beside)
            entry = entry._replace(window=window, is_cue=True) if films else entry  # a cue, listed by its id
        if films[1:]:
            example = "/".join((*films[-1].folders, name))
            file.parsed.fault(entry.line, f"{len(films)} videos are named `{name}`; add the folder, as in `{example}`")
            continue
        film = films[0] if films else None
        if not film and videos.repeats_names:  # it must not pass for another episode's clip
            name = "_".join((*file.source.folders, name))
        found.append((entry, movie, film.video if film else name, film))
        if entry.window:
            starts[movie, film if entry.is_cue else None].append(entry.window[0])

    clocks = {key: clock_of(file.parsed, times, key[1], offset) for key, times in starts.items()}
    placed = []
    for entry, movie, name, film in found:
        clock = clocks.get((movie, film if entry.is_cue else None))
        window = _window(entry, clock)
        if entry.is_cue and window and window[1] < window[0]:
            file.parsed.fault(entry.line, "the cue ends before it starts")
        else:
            placed.append(Placed(entry, movie, name, film, window, clock.lead if clock else 0))
    return placed


def clip_of(placed: Placed, params: IngestParams, dialogue: bool = False) -> Clip:
    """Its `video` is null where there is no usable one, or where the cue lies outside it."""
    entry, movie, name, film, window, lead = placed
    video = film.video if film and film.usable else None
    if not entry.is_cue or not window:
        first, last = window or (None, None)
        return Clip(movie, name, video, None, None, movie if window else None, first, last, dialogue)
    # `offset` and `pad` allow for a describer's timing. Dialogue is in step with the picture.
    shift, pad = (-lead, 0.0) if dialogue else (params.offset - lead, params.pad)
    pad += AROUND_A_PAUSE_SECONDS * (not dialogue and window[1] - window[0] < PAUSE_SECONDS)
    start, end = round(window[0] + shift - pad, 3), round(window[1] + shift + pad, 3)
    clip = Clip(movie, cue_id(name, *(max(time, 0) for time in window)), None, None, None, name, start, end, dialogue)
    length = film.duration if film else float("inf")
    return (
        clip if end <= 0 or start >= length else clip._replace(video=video, start=max(start, 0), end=min(end, length))
    )


def _window(entry: Entry, clock: Clock | None) -> tuple[float, float] | None:
    return (clock.seconds(entry.window[0]), clock.seconds(entry.window[1])) if entry.window and clock else None


def _covers_many(file: CaptionFile, footage: Footage) -> bool:
    """Whether the ids, and not the folder, tell the movie: as for a folder of M-VAD's or LSMDC's caption files."""
    folder = file.source.movie
    if folder is None:
        return True
    if file.source.given or folder in footage.movies:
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
    return movie_in(clip) or (next(iter(footage.movies)) if len(footage.movies) == 1 else None)
