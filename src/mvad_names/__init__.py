"""Movies and their captions, turned into a dataset of named characters."""

from os import PathLike

lazy from mvad_names.project.run import run
lazy from mvad_names.release.reader import Release

__all__ = ["load", "run"]


def load(path: str | PathLike[str]) -> Release:
    """Open a release folder. Its tables are DataFrames: `load(path).trajectories`."""
    return Release(path)
