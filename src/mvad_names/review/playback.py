"""The stretch of video around a face or under a caption: its boxes and captions, and a copy that any browser plays."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mvad_names.errors import UnusableFile, UserError
from mvad_names.review.state import MovieState
from mvad_names.tables.naming import UNKNOWN
from mvad_names.tables.tracks import FRAMES
lazy from mvad_names.review.sound import add_sound, read_sound  # PyAV and OpenCV would delay the first page
lazy from mvad_names.video.reader import Video
lazy from mvad_names.video.stored import Indexed
lazy from mvad_names.video.writer import screen_size, write_video

MARGIN_SECONDS, CLIP_MARGIN_SECONDS = 1.0, 5.0  # around the face: always, and as far as its clip goes
LONGEST_SECONDS = 40.0  # of a caption's clip, which may be a whole film
LONGEST_SIDE = 720  # pixels
KEPT_FILES = 50


class Window(NamedTuple):
    """`video` is a row of `VIDEOS`. `times`, and the clips' `start` and `end`, count from the window's first frame."""

    video: Any
    first_frame: int
    first_time: float
    times: list[float]
    clips: pd.DataFrame

    @property
    def aspect(self) -> float:
        return float(self.video["width"] * self.video["pixel_aspect"] / self.video["height"])


def window(state: MovieState, face: int | None, clip: str | None) -> Window:
    """A caption's `clip`, near `face` if it is long; or without a clip, the stretch around the face."""
    movie, present = state.movie, state.joined.presence
    own: Any = None if face is None else movie.trajectories.iloc[face]
    if clip is not None:
        clips, row = movie.clips[movie.clips["clip"] == clip], movie.clip(clip)
        if pd.isna(name := row.video):
            raise UserError("This caption has no video.")
        start, end = (0, np.inf) if pd.isna(row.end) else (row.start, row.end)
        end = min(end, movie.videos.loc[movie.videos["video"] == name, "duration"].max() + MARGIN_SECONDS)
        if own is not None and end - start > LONGEST_SECONDS:
            start = max(start, own["start"] - CLIP_MARGIN_SECONDS)
        end = min(end, start + LONGEST_SECONDS)
    elif own is not None:
        shown_in = present.loc[present["trajectory"] == own["trajectory"], "clip"]
        name, clips = own["video"], movie.clips[movie.clips["clip"].isin(shown_in)].sort_values("position")
        opens, closes = min(clips["start"].fillna(0), default=np.inf), max(clips["end"].fillna(np.inf), default=0)
        start = np.clip(opens, own["start"] - CLIP_MARGIN_SECONDS, own["start"] - MARGIN_SECONDS)
        end = np.clip(closes, own["end"] + MARGIN_SECONDS, own["end"] + CLIP_MARGIN_SECONDS)
    else:
        raise UserError("Say which face or which clip to play.")
    video = movie.videos[movie.videos["video"] == name].iloc[0]
    frames = FRAMES.read(movie.snapshot.root, movie.name, ["frame", "time"], video=name)
    frames = frames[frames["time"].between(start, end)].sort_values("frame")
    if not len(frames):
        raise UserError("The video has no frame at this time. If `dvc repro` is running, let it end and reload.")
    times = frames["time"].to_numpy()
    clips = clips.assign(start=clips["start"] - times[0], end=clips["end"] - times[0])
    return Window(video, int(frames["frame"].iloc[0]), float(times[0]), (times - times[0]).round(4).tolist(), clips)


def describe(state: MovieState, shown: Window) -> dict[str, Any]:
    """All that the player shows besides the picture. Boxes are shares of the frame."""
    movie = state.movie
    rows, size = movie.trajectories, np.tile([shown.video["width"], shown.video["height"]], 2)
    in_view = (rows["last_frame"] >= shown.first_frame) & (rows["first_frame"] < shown.first_frame + len(shown.times))
    faces = [
        {
            "face": other,
            **dict(zip(("first_frame", "last_frame"), movie.span(other), strict=True)),
            "boxes": (movie.boxes(other) / size).round(4).tolist(),
            "parts": _parts(state, other),
        }
        for other in np.flatnonzero(in_view & (rows["video"] == shown.video["video"])).tolist()
    ]
    captions = shown.clips[["clip", "start", "end"]].merge(movie.captions, on="clip", validate="one_to_many")
    return {
        "name": shown.video["file"],
        "aspect": shown.aspect,
        "first_frame": shown.first_frame,
        "first_time": shown.first_time,
        "times": shown.times,
        "faces": faces,
        "captions": [_caption(state, row) for row in captions.itertuples()],
    }


def render(shown: Window, root: Path, source: Path, folder: Path) -> Path:
    """The window as H.264 with its sound, made once. Its pixels are square."""
    path = folder / f"{shown.video['sha256']}-{shown.first_frame}-{len(shown.times)}.mp4"
    if path.exists():
        return path
    for old in sorted(folder.glob("[!.]*.mp4"), key=lambda file: file.stat().st_mtime)[:-KEPT_FILES]:
        with suppress(PermissionError):  # Windows keeps a file that is playing
            old.unlink()
    width, height = screen_size(shown.video["height"], shown.aspect, 0, LONGEST_SIDE)
    file, fps = source / shown.video["file"], shown.video["fps"]
    try:
        with Video(Indexed(file, root, shown.video["movie"], shown.video["video"])) as video:
            frames = video.frames(shown.first_frame, shown.first_frame + len(shown.times))
            pictures = (frame.rgb(width, height) for frame in frames)
            write_video(path, pictures, fps, times=shown.times, crf=23, preset="ultrafast")
    except (UnusableFile, FileNotFoundError) as error:
        raise UserError(f"{shown.video['file']} cannot be played: {error}") from None
    if (samples := read_sound(file, shown.first_time, shown.times[-1] + 1 / fps)) is not None:
        add_sound(path, samples)
    return path


def _parts(state: MovieState, face: int) -> list[dict[str, Any]]:
    if verdict := state.verdicts.get(face):
        return [{"first_frame": part.first_frame, "label": part.label, "decided": True} for part in verdict.parts]
    chances = state.identities.chances[face]
    label, tied = state.identities.labels[chances.argmax()], state.identities.toss_up(chances)
    guessed = {"label": None if tied or label == UNKNOWN else label, "tied": tied}
    return [{"first_frame": state.movie.span(face)[0], **guessed, "decided": False}]


def _caption(state: MovieState, row: Any) -> dict[str, Any]:
    cue = None if pd.isna(row.start) or pd.isna(row.end) else [row.start, row.end]
    return {
        "clip": row.clip,
        "caption": row.caption,
        "text": row.text,
        "cue": cue,
        "mentions": state.mentions_in(row.clip, row.caption),
    }
