"""The stretch of video around a face: its boxes and captions, and a copy that any browser plays."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mvad_names.errors import UnusableFile, UserError
from mvad_names.review.desk import Desk
from mvad_names.review.movie import Movie
from mvad_names.tables.naming import UNKNOWN
from mvad_names.tables.tracks import FRAMES

MARGIN_SECONDS, CLIP_MARGIN_SECONDS = 1.0, 5.0  # around the face: always, and as far as its clip goes
LONGEST_SIDE = 720
KEPT_FILES = 50


class Window(NamedTuple):
    """`video` is a row of `VIDEOS`. `times`, and the clips' `start` and `end`, count from the window's first frame."""

    video: Any
    first_frame: int
    times: list[float]
    clips: pd.DataFrame

    @property
    def aspect(self) -> float:
        return float(self.video["width"] * self.video["pixel_aspect"] / self.video["height"])


def window(movie: Movie, face: int) -> Window:
    own = movie.trajectories.iloc[face]
    video = movie.videos[movie.videos["video"] == own["video"]].iloc[0]
    shown_in = movie.presence.loc[movie.presence["trajectory"] == own["trajectory"], "clip"]
    clips = movie.clips[movie.clips["clip"].isin(shown_in)].sort_values("position")
    start = np.clip(
        min(clips["start"].fillna(0), default=np.inf), *(own["start"] - np.array([CLIP_MARGIN_SECONDS, MARGIN_SECONDS]))
    )
    end = np.clip(
        max(clips["end"].fillna(np.inf), default=0), *(own["end"] + np.array([MARGIN_SECONDS, CLIP_MARGIN_SECONDS]))
    )
    frames = FRAMES.read(movie.edition.root, movie.name, ["frame", "time"], video=own["video"])
    frames = frames[frames["time"].between(start, end)].sort_values("frame")
    if not len(frames):
        raise UserError("The pipeline is part-way through this video. Let `dvc repro` end, then reload the page.")
    times = frames["time"].to_numpy()
    clips = clips.assign(start=clips["start"] - times[0], end=clips["end"] - times[0])
    return Window(video, int(frames["frame"].iloc[0]), (times - times[0]).round(4).tolist(), clips)


def describe(desk: Desk, face: int) -> dict[str, Any]:
    """All that the player shows besides the picture. Boxes are shares of the frame."""
    movie, shown = desk.movie, window(desk.movie, face)
    rows, size = movie.trajectories, np.tile([shown.video["width"], shown.video["height"]], 2)
    in_view = (rows["last_frame"] >= shown.first_frame) & (rows["first_frame"] < shown.first_frame + len(shown.times))
    faces = [
        {
            "face": other,
            **dict(zip(("first_frame", "last_frame"), movie.span(other), strict=True)),
            "boxes": (movie.boxes(other) / size).round(4).tolist(),
            "parts": _parts(desk, other),
        }
        for other in np.flatnonzero(in_view & (rows["video"] == shown.video["video"])).tolist()
    ]
    return {
        "name": shown.video["file"],
        "aspect": shown.aspect,
        "first_frame": shown.first_frame,
        "times": shown.times,
        "faces": faces,
        "captions": [
            _caption(desk, row) for row in shown.clips[["clip", "start", "end"]].merge(movie.captions).itertuples()
        ],
    }


def render(shown: Window, root: Path, source: Path, folder: Path) -> Path:
    """The window as H.264, made once. Its pixels are square."""
    from mvad_names.video.reader import Video  # PyAV and OpenCV would delay the first page
    from mvad_names.video.stored import Indexed
    from mvad_names.video.writer import screen_size, write_video

    path = folder / f"{shown.video['sha256']}-{shown.first_frame}-{len(shown.times)}.mp4"
    if path.exists():
        return path
    for old in sorted(folder.glob("[!.]*.mp4"), key=lambda file: file.stat().st_mtime)[:-KEPT_FILES]:
        old.unlink()
    width, height = screen_size(shown.video["height"], shown.aspect, 0, LONGEST_SIDE)
    try:
        with Video(Indexed(source / shown.video["file"], root, shown.video["movie"], shown.video["video"])) as video:
            frames = video.frames(shown.first_frame, shown.first_frame + len(shown.times))
            pictures = (frame.rgb(width, height) for frame in frames)
            write_video(path, pictures, shown.video["fps"], times=shown.times, crf=23, preset="ultrafast")
    except (UnusableFile, FileNotFoundError, ValueError) as error:
        raise UserError(f"{shown.video['file']} cannot be played: {error}") from None
    return path


def _parts(desk: Desk, face: int) -> list[dict[str, Any]]:
    if verdict := desk.verdicts.get(face):
        return [{"first_frame": part.first_frame, "label": part.label, "decided": True} for part in verdict.parts]
    chances = desk.guesses.chances[face]
    label, tied = desk.guesses.labels[chances.argmax()], desk.guesses.toss_up(chances)
    guessed = {"label": None if tied or label == UNKNOWN else label, "tied": tied}
    return [{"first_frame": desk.movie.span(face)[0], **guessed, "decided": False}]


def _caption(desk: Desk, row: Any) -> dict[str, Any]:
    own = desk.mentions[(desk.mentions["clip"] == row.clip) & (desk.mentions["caption"] == row.caption)]
    fields = own.sort_values("start")[["start", "end", "character", "origin"]].astype(object)
    mentions = fields.where(fields.notna(), None).to_dict("records")
    cue = None if pd.isna(row.start) or pd.isna(row.end) else [row.start, row.end]
    return {"clip": row.clip, "caption": row.caption, "text": row.text, "cue": cue, "mentions": mentions}
