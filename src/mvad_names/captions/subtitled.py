"""Which film a file of cues describes, as its name and folder tell, and which of several such files counts."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mvad_names.captions.files import CaptionFile
from mvad_names.captions.footage import Footage
from mvad_names.captions.formats.rows import DELIMITERS
from mvad_names.captions.ids import clip_id, fold
from mvad_names.source.scan import SUBTITLE_FOLDER, composed

_DESCRIBES = {"ad", "dvs", "description", "descriptions", "described", "audiodescription"}
_ENGLISH = {"en", "eng", "english"}
# What players allow after a film's name: a language, with or without its region, and the kind of track.
_SUFFIXES = re.compile(rf"(?:\.(?:[a-z]{{2,3}}(?:-\w{{2,4}})?|forced|english|{'|'.join(sorted(_DESCRIBES))}))+$", re.I)
# And what people type there: `film_ad`, `film - Audio Description (English)`.
_MARKS = re.compile(rf"(?:[\W_]++(?:audio|{'|'.join(sorted(_DESCRIBES | _ENGLISH))}))+\W*$", re.I)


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
        named = footage.folders.find(bare)
        own = None if SUBTITLE_FOLDER.fullmatch(movie or "") else movie
        movie = named or own or (owners[0] if len(owners) == 1 else bare)
    movie = movie or bare
    film = next(filter(None, (footage.film(movie, name) for name in names)), None)
    # A file named for a broken video must not fall to the one that is left.
    if not film and footage.videos_in(folder := file.source.path.parent).isdisjoint(names):
        in_subfolder = bool(file.source.folders)  # as in `Subs/<episode>/English.srt`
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
