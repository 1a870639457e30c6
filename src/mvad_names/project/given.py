"""What a user gives in place of what the pipeline would work out: face tracks, and clips pinned to a split."""

import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.captions.ids import clip_id, fold
from mvad_names.captions.sheets import read_sheet
from mvad_names.errors import UnusableFile, UserError
from mvad_names.source.scan import SourceFile
from mvad_names.tables.source import GIVEN_BOXES, PINS

SPLITS = {"train": "train", "training": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}


def read_pins(files: list[SourceFile], clips: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Rows of `PINS`, and how many pins name a clip that is not there. The project's pins outrank the source's.

    A faulty file stops the run, since going on without it would leak an earlier test set into training.
    """
    sheets = []
    for file in files:
        rows = _read(file, ["clip", "split"], ["movie"])
        split = rows["split"].str.lower().map(SPLITS)
        _refuse(file, rows, split.isna(), "split", "train, val or test")
        movie = rows["movie"].where(rows["movie"] != "", file.movie or "")
        sheets.append(rows.assign(split=split, movie=movie, clip=rows["clip"].map(clip_id), given=file.given))
    if not sheets or not len(stated := pd.concat(sheets, ignore_index=True).rename_axis("pin").reset_index()):
        return PINS.empty(), 0
    known = clips[["movie", "clip"]]
    stated = stated.assign(movie=respelt(stated["movie"], known["movie"]), clip=respelt(stated["clip"], known["clip"]))
    anywhere = stated[stated["movie"] == ""].drop(columns="movie").merge(known)
    if len(twice := anywhere[anywhere.duplicated("pin")]):
        raise UserError(f"split.csv: several movies have a clip {twice['clip'].iloc[0]}. Add a `movie` column.")
    pins = pd.concat([stated.merge(known), anywhere])
    absent = len(stated) - len(pins)
    pins = pins[pins["given"] == pins.groupby(["movie", "clip"])["given"].transform("max")]
    pins = pins.drop_duplicates(list(PINS.columns))
    if len(twice := pins[pins.duplicated(["movie", "clip"])]):
        raise UserError(f"split.csv puts the clip {twice['clip'].iloc[0]} in two splits. Keep one.")
    return pins.sort_values(["movie", "clip"]), absent


def read_tracks(file: SourceFile, videos: pd.DataFrame) -> pd.DataFrame:
    """One `tracks.csv` as rows of `GIVEN_BOXES`. A row that holds only a video says that it shows no face."""
    rows = _read(file, [name for name in GIVEN_BOXES.columns if name != "movie"], [])
    rows["video"] = rows["video"].map({cell: clip_id(cell) for cell in rows["video"].unique()})
    rows["video"] = respelt(rows["video"], videos.loc[videos["movie"] == file.movie, "video"])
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


def respelt(cells: "pd.Series[str]", ids: "pd.Series[str]") -> "pd.Series[str]":
    """Each cell as the id that it names, though its case or Unicode form may differ."""
    exact = set(ids)
    folded = {fold(name): name for name in sorted(exact)}
    return cells.map({cell: cell if cell in exact else folded.get(fold(cell), cell) for cell in cells.unique()})


def _read(file: SourceFile, required: list[str], optional: list[str]) -> pd.DataFrame:
    try:
        return read_sheet(file.path, required, optional)
    except UnusableFile as error:
        raise UserError(f"{file.name}: {error}") from None


def _refuse(file: SourceFile, rows: pd.DataFrame, bad: "pd.Series[bool]", column: str, wanted: str) -> None:
    if bad.any():
        first = rows[bad].iloc[0]
        raise UserError(f"{file.name}, line {first.name}: {column} is {first[column]!r}; give {wanted}.")
