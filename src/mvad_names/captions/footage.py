"""The videos and movie folders of a source, as captions may name them."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mvad_names.captions.ids import Ids, clip_id, fold
from mvad_names.source.scan import composed
from mvad_names.video.extensions import EXTENSIONS


class Film(NamedTuple):
    video: str
    duration: float


class Footage:
    """`of_movie` holds the usable videos. `movies_with` goes by a video's folded id."""

    def __init__(self, videos: pd.DataFrame, folders: set[str]) -> None:
        self.of_movie: dict[str, dict[str, Film]] = {}
        self.movies_with: dict[str, list[str]] = defaultdict(list)
        for movie, video, duration in zip(*(videos[c].tolist() for c in ("movie", "video", "duration")), strict=True):
            self.of_movie.setdefault(movie, {})[video] = Film(video, duration)
            self.movies_with[fold(video)].append(movie)
        self._ids = {movie: Ids(films) for movie, films in self.of_movie.items()}
        self.folders = Ids({*folders, *self.of_movie})
        self.videos_in = cache(_videos_in)

    def film(self, movie: str, name: str) -> Film | None:
        video = self._ids[movie].find(name) if movie in self._ids else None
        return self.of_movie[movie][video] if video else None

    def only_film(self, movie: str) -> Film | None:
        films = self.of_movie.get(movie, {})
        return next(iter(films.values())) if len(films) == 1 else None


def _videos_in(folder: Path) -> set[str]:
    """The ids of a folder's videos, the broken ones too."""
    return {composed(clip_id(path.name)) for path in folder.iterdir() if path.suffix.lower() in EXTENSIONS}
