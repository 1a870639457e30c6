"""A release, written out for other tools and other people's models."""

from collections.abc import Sequence
from pathlib import Path

from mvad_names.boxes import BODY, FACE
from mvad_names.errors import UserError
from mvad_names.release.blind import write_blind
from mvad_names.release.box_formats import write_boxes
from mvad_names.release.reader import Release
from mvad_names.release.timeline import GAP_SECONDS, write_timeline


def export(
    release: Release, folder: Path, kind: str, movies: Sequence[str] = (), body: bool = False, gap: float | None = None
) -> None:
    """`body` is for the kinds `mot` and `cvat`, and `gap` for `timeline`."""
    if folder.resolve().is_relative_to(release.root.resolve()):
        raise UserError(f"{folder} is inside the release. Name a new folder outside it.")
    if folder.is_dir() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a new folder.")
    chosen = sorted({*movies}) or release.movies
    for movie in chosen:
        release.movie(movie)  # a misspelt one is refused before anything is written
    if kind == "blind" and not release.splits.query("movie in @chosen and split != 'train'").size:
        raise UserError("No clip is in val or test, so there are no names to hide. That takes captions with names.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{folder} cannot be made: {error.strerror}.") from None
    if kind == "timeline":
        write_timeline(release, chosen, folder / "timeline.csv", GAP_SECONDS if gap is None else gap)
    elif kind == "blind":
        write_blind(release, chosen, folder)
    else:
        for movie in chosen:
            write_boxes(movie, release.movie(movie), folder, kind, BODY if body else FACE)
