"""A release's tables as DataFrames, each read when first asked for."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from mvad_names.errors import UserError
from mvad_names.release.manifest import read_manifest
from mvad_names.tables.naming import UNKNOWN, WRONG
from mvad_names.tables.release import TABLES
from mvad_names.tables.tracks import TRACK_FRAMES


class Tables:
    """The tables under `root`: all their rows, or those of one movie."""

    videos: pd.DataFrame
    clips: pd.DataFrame
    captions: pd.DataFrame
    characters: pd.DataFrame
    trajectories: pd.DataFrame
    tracks: pd.DataFrame
    boxes: pd.DataFrame
    appearances: pd.DataFrame
    mentions: pd.DataFrame
    links: pd.DataFrame
    splits: pd.DataFrame

    def __init__(self, root: Path, movie: str | None = None) -> None:
        self.root, self._movie = root, movie

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in TABLES:
            raise AttributeError(f"a release has no table `{name}`; it has {', '.join(TABLES)}")
        setattr(self, name, rows := self.read(name))
        return rows

    def read(self, name: str, columns: list[str] | None = None) -> pd.DataFrame:
        try:
            return TABLES[name].table.read(self.root, self._movie, columns)
        except (OSError, pa.ArrowException) as error:
            raise UserError(f"The {name} of {self.root} cannot be read: `mvad-names verify` says why.") from error

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *TABLES})


class Release(Tables):
    """A release folder. `release.boxes` holds every movie's boxes; `release.movie(name).boxes` reads only one's."""

    def __init__(self, path: str | PathLike[str], *, allow_missing: bool = False) -> None:
        super().__init__(Path(path).expanduser())
        self.manifest = read_manifest(self.root)
        self.movies = self.manifest.movies
        # A table that lacks a movie's file would read without complaint, and without that movie.
        for name in () if allow_missing else self.manifest.files:
            if name.startswith("tables/") and not (self.root / name).is_file():
                raise UserError(f"{self.root} lacks {name}: fetch the release again.")

    def movie(self, name: str) -> Tables:
        if name not in self.movies:
            raise UserError(f"The release has no movie {name!r}; `movies` in its manifest.json lists them.")
        return Tables(self.root, name)

    def __repr__(self) -> str:
        return f"<Release {self.manifest.name} {self.manifest.version}: {len(self.movies)} movies in {self.root}>"


def named_tracks(tracks: pd.DataFrame, trajectories: pd.DataFrame, label: str = "label") -> pd.DataFrame:
    """The tracks that show a character, by the trajectories' column `label`, with that `character`."""
    named = trajectories.loc[~trajectories[label].isin([UNKNOWN, WRONG]), ["trajectory", label]]
    return tracks.merge(named.rename(columns={label: "character"}), on="trajectory", validate="m:1")


def box_rows(tracks: pd.DataFrame, boxes: pd.DataFrame) -> NDArray[np.intp]:
    """Where each track's boxes stand in `boxes`, which is sorted by trajectory and frame: (tracks, 16)."""
    places = boxes[["trajectory"]].assign(first_frame=boxes.frame, row=np.arange(len(boxes)))
    firsts = tracks.merge(places, how="left", on=["trajectory", "first_frame"], validate="m:1")
    return firsts.row.to_numpy(np.intp)[:, None] + np.arange(TRACK_FRAMES)
