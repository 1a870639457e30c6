"""The videos and movie folders of a source, as captions may name them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import inf
from typing import NamedTuple

import pandas as pd

from mvad_names.captions.ids import Ids, clip_id, fold
from mvad_names.source.scan import composed, folders_of

_EPISODE = re.compile(
    r"(?<![a-z\d])(?:s(?:eason)?[\W_]?(?P<season>\d+)[\W_]*e|(?P<by>\d\d?)x(?=\d\d\b)|e)"
    r"(?:p|pisode)?[\W_]?(?P<number>\d+)",
    re.IGNORECASE,
)


class Film(NamedTuple):
    """A video, with the columns of `source.videos.describe_videos`."""

    video: str
    folders: tuple[str, ...] = ()
    usable: bool = True
    duration: float = inf
    fps: float = 25
    lead: float = 0
    timecode: str = ""


class Movie:
    """One movie's videos. Episodes of a series may repeat a file name, and are then told apart by their folders."""

    def __init__(self, films: Sequence[tuple[str, Film]] = ()) -> None:
        """Each film comes with its file name less the extension."""
        self.films = {film.video: film for _, film in films}
        self._namesakes: dict[str, list[Film]] = defaultdict(list)
        self._below: dict[tuple[str, ...], list[Film]] = defaultdict(list)
        for name, film in films:
            self._namesakes[name].append(film)
            for depth in range(len(film.folders) + 1):
                self._below[film.folders[:depth]].append(film)
        self._names, self._ids = Ids(self._namesakes), Ids(self.films)
        self.repeats_names = len(self._namesakes) < len(films)

    def named(self, name: str, path: Sequence[str] = (), beside: tuple[str, ...] = ()) -> list[Film]:
        """The films that `name` may mean, written after the folders `path` in a file that lies in those of `beside`."""
        if not (found := self._namesakes.get(self._names.find(name) or "")):
            return [self.films[video]] if (video := self._ids.find(name)) else []
        if not self.repeats_names:
            return found
        home = self._home(beside)
        if not path:  # an episode's own file means none of another's videos
            found = [film for film in found if film.folders[: len(home)] == home]
        ranks = [(_shared(path, film), _shared(beside, film), film.folders == home) for film in found]
        return [film for film, rank in zip(found, ranks, strict=True) if rank == max(ranks)]

    def nearest(self, folders: tuple[str, ...]) -> list[Film]:
        """The films in or below the last of these folders that has any."""
        return self._below.get(self._home(folders), [])

    def of_episode(self, name: str) -> list[Film]:
        """The films of the episode that `name` tells, as `Show.1x02.720p` does that of `Show - S01E02`."""
        season, number = episode_in(name) or (None, None)
        return [film for own, film in self._episodes.get(number, ()) if None in (season, own) or own == season]

    def _home(self, folders: tuple[str, ...]) -> tuple[str, ...]:
        return next((folders[:depth] for depth in range(len(folders), 0, -1) if folders[:depth] in self._below), ())

    @cached_property
    def _episodes(self) -> dict[int | None, list[tuple[int | None, Film]]]:
        episodes: dict[int | None, list[tuple[int | None, Film]]] = defaultdict(list)
        for film in self.films.values():
            if episode := episode_in(film.video):
                episodes[episode[1]].append((episode[0], film))
        return episodes


class Footage:
    """`movies` holds those with videos. `movies_with` goes by a video's folded name or id."""

    def __init__(self, videos: pd.DataFrame, folders: Iterable[str] = ()) -> None:
        films: dict[str, list[tuple[str, Film]]] = defaultdict(list)
        self.movies_with: dict[str, list[str]] = {}
        facts = [name for name in Film._fields if name in videos]
        for movie, file, *values in videos[["movie", "file", *facts]].to_numpy(object, na_value=None).tolist():  # type: ignore[arg-type]
            known = {name: value for name, value in zip(facts, values, strict=True) if value is not None}
            film, name = Film(**known, folders=folders_of(file, movie)), composed(clip_id(file))
            films[movie].append((name, film))
            for key in {fold(name), fold(film.video)}:
                if movie not in (owners := self.movies_with.setdefault(key, [])):
                    owners.append(movie)
        self.movies = {movie: Movie(own) for movie, own in films.items()}
        self.folders = Ids({*folders, *self.movies})

    def of(self, movie: str) -> Movie:
        return self.movies.get(movie, _NO_VIDEOS)


def episode_in(name: str) -> tuple[int | None, int] | None:
    """The season, if the name tells it, and the episode's number."""
    if not (found := _EPISODE.search(name)):
        return None
    season = found["season"] or found["by"]
    return int(season) if season else None, int(found["number"])


def _shared(folders: Sequence[str], film: Film) -> int:
    return len(set(map(fold, folders)) & set(map(fold, film.folders)))


_NO_VIDEOS = Movie()
