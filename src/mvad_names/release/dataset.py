"""A release's tracks as a PyTorch dataset, cut from the user's own copy of the videos."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Literal, TypedDict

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
    In a release with no splits, as of films with no captions, each movie is split in order of time.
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
        row = self.index.iloc[number]
        path = self._paths[row.movie, row.video][0]
        try:
            with Video(path) as video:
                frames = list(video.frames(row.first_frame, row.first_frame + TRACK_FRAMES))
                size = video.info.width, video.info.height
        except UnusableFile as error:
            raise UserError(f"{path} cannot be read: {error}.") from None
        # Hashing a film for each sample is too slow; another cut, rate or size shows in these.
        if (
            len(frames) < TRACK_FRAMES
            or size != (row.width, row.height)
            or abs(frames[-1].time - row.last_time) > SAME_FRAME_SECONDS
        ):
            raise UserError(f"{path} differs in size or timing from the video that was annotated.")
        crops = [frame.crop(box, (self._size,) * 2) for frame, box in zip(frames, self._boxes[number], strict=True)]
        return Sample(
            frames=torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2).contiguous(),
            character=row.character,
            caption=row.caption,
            movie=row.movie,
            clip=row["clip"],
            track=row.track,
        )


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
    if split and release.splits.empty:
        rows["split"] = _split_in_time(tables, release.manifest.parameters["split"]).reindex(rows.trajectory).array
    rows = rows[rows.split == split] if split else rows
    places = box_rows(rows, tables.boxes)
    rows = rows.assign(
        caption=captions.reindex(rows["clip"]).array, last_time=tables.boxes.time.to_numpy()[places[:, -1]]
    )
    return rows.fillna({"clip": "", "caption": ""}), tables.boxes[sides].to_numpy()[places]


def _split_in_time(tables: Tables, shares: dict[str, float]) -> pd.Series:
    """Each trajectory's split: a movie's first tracks are train and its last test, so that few scenes are in two."""
    faces = tables.trajectories.assign(order=tables.trajectories.video.map(natural))
    ordered = faces.sort_values(["order", "first_frame"], kind="stable").trajectory
    tracks = tables.tracks.trajectory.value_counts().reindex(ordered, fill_value=0)
    middles = (tracks.cumsum() - tracks / 2) / max(tracks.sum(), 1)
    bounds = [1 - shares["val"] - shares["test"], 1 - shares["test"]]
    return pd.Series(np.array(SPLIT_NAMES)[np.searchsorted(bounds, middles)], tracks.index)
