"""Movies and their captions, turned into a dataset of named characters."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mvad_names.release.reader import Release


def load(path: str | PathLike[str]) -> Release:
    """Open a release folder. Its tables are DataFrames: `load(path).trajectories`."""
    from mvad_names.release.reader import Release  # pandas would slow down every command's start

    return Release(path)
