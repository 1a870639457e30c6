"""What a user gives in place of what the pipeline would work out: face tracks, and clips pinned to a split."""

import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.captions.footage import Footage, Movie
from mvad_names.captions.ids import Ids, clip_id, fold, folders_in
from mvad_names.captions.sheets import read_sheet
from mvad_names.errors import UnusableFile, UserError
from mvad_names.source.scan import SourceFile
from mvad_names.tables.source import GIVEN_BOXES, PINS, VIDEOS

SPLITS = {"train": "train", "training": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}


def read_pins(
    files: list[SourceFile], clips: pd.DataFrame, videos: pd.DataFrame | None = None
) -> tuple[pd.DataFrame, int]:
    """Rows of `PINS`, and how many pins name a clip that is not there. The project's pins outrank the source's.

    A faulty file stops the run, since going on without it would leak an earlier test set into training.
    """
    if not files:
        return PINS.empty(), 0
    ids = {str(movie): Ids(names.tolist()) for movie, names in clips.groupby("movie")["clip"]}
    movies, footage, absent = Ids(ids), Footage(VIDEOS.empty() if videos is None else videos), 0
    pins: dict[tuple[str, str], tuple[bool, str]] = {}  # whether the project gives the pin, and its split
    for file in sorted(files, key=lambda file: not file.given):
        rows = _read(file, ["clip", "split"], ["movie"])
        _refuse(file, rows, ~rows["split"].str.lower().isin(SPLITS), "split", "train, val or test")
        for line, cell, word, named in rows.itertuples():
            named, name, split = named or file.movie, clip_id(cell), SPLITS[word.lower()]
            owners = filter(None, [movies.find(named)]) if named else ids
            found = [
                (movie, clip) for movie in owners if (clip := ids[movie].find(_id_in(footage.of(movie), cell, file)))
            ]
            alike = [key for key in found if fold(key[1]) == fold(name)]
            found = [key for key in alike if key[1] == name] or alike or found
            if len(found) > 1:
                raise UserError(f"{file.name}, line {line}: several movies have a clip {name}. Add a `movie` column.")
            if not found:
                absent += 1
                continue
            given, pinned = pins.setdefault(found[0], (file.given, split))
            if given == file.given and pinned != split:
                raise UserError(f"{file.name}, line {line}: the clip {name} is pinned to two splits. Keep one.")
    held = [(*key, split) for key, (_, split) in sorted(pins.items())]
    return pd.DataFrame(held, columns=list(PINS.columns), dtype="str"), absent


def read_tracks(file: SourceFile, videos: pd.DataFrame) -> pd.DataFrame:
    """One `tracks.csv` as rows of `GIVEN_BOXES`. A row that holds only a video says that it shows no face."""
    rows = _read(file, [name for name in GIVEN_BOXES.columns if name != "movie"], [])
    movie = Footage(videos).of(file.movie or "")
    ids = Ids(movie.films)
    names = {cell: _id_in(movie, cell, file) for cell in rows["video"].unique()}
    rows["video"] = rows["video"].map({cell: ids.find(name) or name for cell, name in names.items()})
    bare = (rows[["frame", *FACE]] == "").all(axis=1)
    faceless, rows = rows.loc[bare, ["video"]], rows[~bare]
    numbers = pd.DataFrame({name: pd.to_numeric(rows[name], errors="coerce") for name in ("frame", *FACE)}, dtype=float)
    for name, column in numbers.items():
        _refuse(file, rows, ~column.between(-1e6, 2**31 - 1), str(name), "a number, with a point for decimals")
    _refuse(file, rows, (numbers["frame"] < 0) | (numbers["frame"] % 1 != 0), "frame", "a whole number from 0")
    for low, high in (("x_min", "x_max"), ("y_min", "y_max")):
        _refuse(file, rows, numbers[high] <= numbers[low], high, f"a number above {low}")
    boxes = numbers.assign(video=rows["video"], trajectory=rows["trajectory"])
    _refuse(file, rows, boxes.duplicated(["video", "trajectory", "frame"]), "frame", "one box a frame in a trajectory")
    return pd.concat([boxes, faceless]).assign(movie=file.movie)


def _id_in(movie: Movie, cell: str, file: SourceFile) -> str:
    """Where episodes repeat a name, the cell's path or the file's own folder tells which is meant."""
    name = clip_id(cell)
    films = movie.named(name, folders_in(cell), file.folders) if movie.repeats_names else []
    return films[0].video if len(films) == 1 else name


def _read(file: SourceFile, required: list[str], optional: list[str]) -> pd.DataFrame:
    try:
        return read_sheet(file.path, required, optional)
    except UnusableFile as error:
        raise UserError(f"{file.name}: {error}") from None


def _refuse(file: SourceFile, rows: pd.DataFrame, bad: pd.Series[bool], column: str, wanted: str) -> None:
    if bad.any():
        first = rows[bad].iloc[0]
        raise UserError(f"{file.name}, line {first.name}: {column} is {first[column]!r}; give {wanted}.")
