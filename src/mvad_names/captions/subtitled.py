"""Which film a file of cues belongs to, as its name and folder tell, and which of several such files counts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mvad_names.captions.files import CaptionFile
from mvad_names.captions.footage import Film, Footage, Movie, episode_in
from mvad_names.captions.formats.rows import DELIMITERS
from mvad_names.captions.ids import clip_id, fold
from mvad_names.source.scan import SUBTITLE_FOLDER, SourceFile, composed

DESCRIBES = {"ad", "dvs", "description", "descriptions", "described", "audiodescription"}
SPEAKS = {"dialogue", "dialog", "sdh"}
_ENGLISH = {"en", "eng", "english"}
# What players allow after a film's name: a language, with or without its region, and the kind of track.
_SUFFIXES = re.compile(rf"(?:\.(?:[a-z]{{2,3}}(?:-\w{{2,4}})?|forced|english|{'|'.join(sorted(DESCRIBES))}))+$", re.I)
# And what people type there: `film_ad`, `film - Audio Description (English)`.
_MARKS = re.compile(rf"(?:[\W_]++(?:audio|script|{'|'.join(sorted(DESCRIBES | SPEAKS | _ENGLISH))}))+\W*$", re.I)
# Numbers that tell a copy's quality, or a track as in `2_English`, and no episode.
_OTHER_NUMBERS = re.compile(r"\d{3,4}[pi]\b|[xh]\.?26\d|^\d+_(?=[a-z]+$)")


class Subject(NamedTuple):
    """What a file of cues is about. `name` is the film's id or, if there is no film, the file's name less its marks."""

    movie: str
    name: str
    film: Film | None


def is_subtitles(file: CaptionFile) -> bool:
    """Whether the file holds cues that leave it to its name to say of which film."""
    return any(entry.is_cue and not entry.label for entry in file.parsed.entries)


def subject_of(file: SourceFile, footage: Footage) -> Subject:
    stem = composed(clip_id(file.path.stem))
    names = [stem[: cut.start()] for cut in reversed(list(re.finditer(r"\.|$", stem)))]
    names.insert(1, _MARKS.sub("", stem))
    bare = _SUFFIXES.sub("", stem) or stem
    movie = file.movie
    if movie not in footage.movies and not file.given:  # subtitles may be kept apart from their films
        owners = next((footage.movies_with[fold(n)] for n in names if fold(n) in footage.movies_with), [])
        named = footage.folders.find(bare)
        own = None if SUBTITLE_FOLDER.fullmatch(movie or "") else movie
        movie = named or own or (owners[0] if len(owners) == 1 else bare)
    movie = movie or bare
    films = next(filter(None, _candidates(file, names, footage.of(movie))), [])
    return Subject(movie, films[0].video, films[0]) if len(films) == 1 else Subject(movie, bare, None)


def marks(file: SourceFile, film: str = "") -> set[str]:
    """The words of the file's name, less the film's own. The first of several is a title's, as in `Ad Astra`."""
    words, title = _words(file.path.stem), _words(film)
    return set(words[len(title) :] if title and words[: len(title)] == title else words[1:] or words)


def passed_over(rivals: Sequence[CaptionFile], film: str) -> Iterator[tuple[CaptionFile, str]]:
    """Of several files that describe one film, all but the one that counts, each with the cause."""
    ranks = [_rank(file, film) for file in rivals]
    best = [file for file, rank in zip(rivals, ranks, strict=True) if rank == min(ranks)]
    alike = len({frozenset((entry.window, entry.text) for entry in file.parsed.entries) for file in best}) == 1
    for file, rank in zip(rivals, ranks, strict=True):
        name = f"{film}.ad{file.source.path.suffix}"
        if file.source.embedded and file is not best[0]:
            yield file, ""  # no fault of the user's
        elif rank > min(ranks):
            yield file, f"`{best[0].source.path.name}` comes first; to use this file, name it `{name}`"
        elif not alike and not file.source.embedded:
            yield file, f"one of {len(best)} subtitle files for `{film}`; name the descriptions `{name}`"


def _candidates(file: SourceFile, names: list[str], movie: Movie) -> Iterator[list[Film]]:
    """The films that the file may belong to, by ever weaker signs."""
    for name in [*names, *file.folders[-1:]]:  # the folder's as in `Subs/<episode>/English.srt`
        yield movie.named(name, beside=file.folders)
    own = [names[0], *file.folders]
    for films in (movie.of_episode(names[0]), movie.nearest(file.folders)):
        if len(films) == 1 and not any(_disagree(a, b) for a in own for b in (films[0].video, *films[0].folders)):
            yield films


def _disagree(one: str, other: str) -> bool:
    """Whether they name two episodes, or are alike up to a number, as `Reel 1` and `Reel 2 (final)` are."""
    if (episode := episode_in(one)) and (other_episode := episode_in(other)):
        return any(None not in pair and pair[0] != pair[1] for pair in zip(episode, other_episode, strict=True))
    words, other_words = (_words(_OTHER_NUMBERS.sub("", fold(name))) for name in (one, other))
    unlike = next((pair for pair in zip(words, other_words, strict=False) if pair[0] != pair[1]), ())
    return "".join(unlike).isdecimal()


def _words(name: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", fold(name))]


def _rank(file: CaptionFile, film: str) -> tuple[bool, int]:
    words = marks(file.source, film)
    is_sheet = file.parsed.syntax in DELIMITERS  # made for the purpose
    signs = [bool(words & DESCRIBES), is_sheet, fold(file.source.path.stem) == fold(film), bool(words & _ENGLISH), True]
    return file.source.embedded, signs.index(True)
