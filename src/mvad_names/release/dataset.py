"""A release's tracks as a PyTorch dataset, cut from the user's own copy of the videos."""

import warnings
from collections import defaultdict
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch.utils.data import Dataset

from mvad_names.boxes import BODY, FACE
from mvad_names.captions.ids import natural
from mvad_names.decisions.match import SAME_FRAME_SECONDS
from mvad_names.errors import UnusableFile, UserError
from mvad_names.release.footage import locate_videos
from mvad_names.release.reader import Release, Tables, box_rows, named_tracks
from mvad_names.tables.captions import SPLIT_NAMES
from mvad_names.tables.naming import UNKNOWN, WRONG
from mvad_names.tables.release import HIDDEN_SPLITS
from mvad_names.tables.tracks import TRACK_FRAMES
from mvad_names.video.reader import Video

SIDES = {"face": FACE, "body": BODY}
KNOWN_VIDEOS = 128  # in each process; a two-hour film's index and first picture take about 8 MB


class Sample(TypedDict):
    frames: torch.Tensor
    """uint8 RGB, (16, 3, size, size); black where the box reaches past the picture."""
    character: str
    caption: str
    """The clip's captions, tagged `SOMEONE<Name>`; empty if it has none."""
    movie: str
    clip: str
    track: str


class TrackDataset(Dataset[Sample]):
    """One sample for each track of a character and clip that shows it; `index` lists them.

    The train split is labelled by `train_label`, so that it tells nothing of the val and test captions.
    With no `split`, tracks that are in no clip are there too. `source` is as in `params.yaml`.
    A movie with no split clip, as a film with no captions, is split in order of time.
    In a blind export, val and test hold all their tracks, as `unknown`.
    """

    def __init__(
        self,
        release: Release | str | PathLike[str],
        source: str | PathLike[str],
        split: str | None = None,
        crop: Literal["face", "body"] = "face",
        size: int = 112,
    ) -> None:
        if split not in (None, *SPLIT_NAMES) or crop not in SIDES:
            raise UserError(
                f"`split` is train, val, test or None, and `crop` is face or body: got {split!r}, {crop!r}."
            )
        release = release if isinstance(release, Release) else Release(release)
        # A release of no movies gives its empty tables.
        views = map(release.movie, release.movies) if release.movies else [release]
        indexes, boxes = zip(*(_index(release, tables, split, SIDES[crop]) for tables in views), strict=True)
        self.index, self._boxes, self._size = pd.concat(indexes, ignore_index=True), np.concatenate(boxes), size
        if self.index.empty:
            where = f"the {split} split" if split else "the release"
            advice = "The report says why; `mvad-names review` names faces, and `split` in params.yaml sets the shares."
            warnings.warn(f"No track in {where} shows a named character. {advice}", stacklevel=2)
        self._paths = locate_videos(Path(source).expanduser())
        if missing := sorted({*zip(self.index.movie, self.index.video, strict=True)} - self._paths.keys()):
            raise UserError(f"{source} lacks {len(missing)} of the videos, such as {'/'.join(missing[0])}.")

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, number: int) -> Sample:
        return self.__getitems__([number])[0]

    def __getitems__(self, numbers: list[int]) -> list[Sample]:
        """A `DataLoader` asks for a batch at once, so its tracks of one video share the decoding."""
        rows, boxes = self.index.iloc[numbers].to_dict("records"), self._boxes[numbers]
        frames = np.empty((len(rows), TRACK_FRAMES, 3, self._size, self._size), np.uint8)
        places = defaultdict(list)
        for place, row in enumerate(rows):
            places[self._paths[row["movie"], row["video"]][0]].append(place)
        for path, own in places.items():
            frames[own] = _crops(path, [rows[place] for place in own], boxes[own], self._size)
        return [
            Sample(
                frames=torch.from_numpy(crops),
                character=row["character"],
                caption=row["caption"],
                movie=row["movie"],
                clip=row["clip"],
                track=row["track"],
            )
            for row, crops in zip(rows, frames, strict=True)
        ]


@lru_cache(maxsize=KNOWN_VIDEOS)
def _video(path: Path, modified: int) -> Video:
    """A closed video opens again on demand, and keeps its frame index, which takes seconds to make for a film."""
    return Video(path)


def _crops(path: Path, tracks: list[dict[Any, Any]], boxes: NDArray[np.float32], size: int) -> NDArray[np.uint8]:
    """(tracks, 16, 3, size, size). Hashing a film for each is too slow; another cut, rate or size shows here too."""
    crops = np.empty((len(tracks), TRACK_FRAMES, size, size, 3), np.uint8)
    wanted, times = defaultdict(list), np.full(len(tracks), np.inf)
    for place, track in enumerate(tracks):
        for step in range(TRACK_FRAMES):
            wanted[track["first_frame"] + step].append((place, step))
    try:
        with _video(path, path.stat().st_mtime_ns) as video:
            same_size = video.info[:2] == (tracks[0]["width"], tracks[0]["height"])
            for frame in video.at(wanted):
                for place, step in wanted[frame.index]:
                    crops[place, step] = frame.crop(boxes[place, step], (size, size))
                    times[place] = frame.time if step == TRACK_FRAMES - 1 else np.inf
    except (UnusableFile, FileNotFoundError) as error:
        raise UserError(f"{path} cannot be read: {error}.") from None
    if not same_size or np.abs(times - [track["last_time"] for track in tracks]).max() > SAME_FRAME_SECONDS:
        raise UserError(f"{path} differs in size or timing from the video that was annotated.")
    return crops.transpose(0, 1, 4, 2, 3)


def _index(
    release: Release, tables: Tables, split: str | None, sides: list[str]
) -> tuple[pd.DataFrame, NDArray[np.float32]]:
    """One movie's samples, and their boxes: (samples, 16, 4)."""
    captions = tables.captions.groupby("clip").tagged.agg(" ".join)
    rows = named_tracks(tables.tracks, tables.trajectories, "train_label" if split == "train" else "label")
    if release.manifest.blind and split in HIDDEN_SPLITS:
        faces = tables.trajectories.trajectory[tables.trajectories.label != WRONG]
        rows = tables.tracks[tables.tracks.trajectory.isin(faces)].assign(character=UNKNOWN)
    rows = rows.merge(tables.videos[["video", "width", "height"]], on="video", validate="m:1")
    rows = rows.merge(tables.appearances[["track", "clip"]], how="left", on="track", validate="1:m")
    rows = rows.merge(tables.splits[["clip", "split"]], how="left", on="clip", validate="m:1")
    if split and tables.splits.empty and not release.manifest.blind:
        rows["split"] = _split_in_order(release, tables).reindex(rows.trajectory).array
    rows = rows[rows.split == split] if split else rows
    places = box_rows(rows, tables.boxes)
    rows = rows.assign(
        caption=captions.reindex(rows["clip"]).array, last_time=tables.boxes.time.to_numpy()[places[:, -1]]
    )
    return rows.fillna({"clip": "", "caption": ""}), tables.boxes[sides].to_numpy()[places]


def _split_in_order(release: Release, tables: Tables) -> pd.Series:
    """Each trajectory's split: a movie's first tracks are train and its last test, so that few scenes are in two.

    With `split.by: movie`, the first of the movies with no split clip is train, and the last is test.
    """
    params = release.manifest.parameters["split"]
    faces = tables.trajectories.assign(order=tables.trajectories.video.map(natural))
    ordered = faces.sort_values(["order", "first_frame"], kind="stable").trajectory
    tracks = tables.tracks.trajectory.value_counts().reindex(ordered, fill_value=0)
    places = (tracks.cumsum() - tracks / 2) / max(tracks.sum(), 1)
    if params.get("by") == "movie":
        unsplit = pd.Index(release.movies).difference(release.splits.movie.unique())
        places[:] = unsplit.get_indexer(pd.Index(faces.movie)) / max(len(unsplit) - 1, 1)
    bounds = [1 - params["val"] - params["test"], 1 - params["test"]]
    return pd.Series(np.array(SPLIT_NAMES)[np.searchsorted(bounds, places)], tracks.index)
