"""A passage as a video, with boxes, names and captions drawn in."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from mvad_names.boxes import FACE
from mvad_names.errors import UnusableFile, UserError
from mvad_names.progress import progress
from mvad_names.report.fonts import missing_letters
from mvad_names.report.marks import Marks, read_marks
from mvad_names.report.overlay import Overlay
from mvad_names.report.passages import Passage
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import FRAMES
from mvad_names.video.colour import Image
from mvad_names.video.reader import Video
from mvad_names.video.stored import Indexed
from mvad_names.video.writer import screen_size, write_video

LONGER_SIDE = (960, 1280)  # pixels: enough for sharp text, and no more than is quick to write


def write_preview(root: Path, source: Path, passage: Passage, path: Path, bodies: bool = False) -> set[str]:
    """The preview has square pixels and the source's own frame times. `bodies` adds the paper's body boxes.

    Returns the letters that no font could draw.
    """
    about = VIDEOS.read(root, passage.movie, video=passage.video).iloc[0]
    frames = FRAMES.read(root, passage.movie, ["frame", "time"], video=passage.video)
    frames = frames[~((frames["time"] < passage.start) | (frames["time"] >= passage.end))]
    if frames.empty:
        raise UserError(f"{passage.name} has no frames: {about['file']} was skipped, or ends before the clip starts.")
    first, last = int(frames["frame"].min()), int(frames["frame"].max())
    marks = read_marks(root, passage, first, last, bodies)
    times = frames["time"].sort_values()
    try:
        with Video(Indexed(source / about["file"], root, passage.movie, passage.video)) as video:
            # Hashing a film would take longer than its preview.
            if video.info != tuple(about[field] for field in video.info._fields):
                raise UnusableFile("it has changed since the last run")
            pictures = progress("Drawing", _draw(video, first, last, marks), len(times))
            write_video(path, pictures, about["fps"], times=times - times.min())
    except (UnusableFile, FileNotFoundError) as error:
        raise UserError(f"{about['file']} cannot be read ({error}). Put it back, or run `dvc repro`.") from None
    texts = {*marks.boxes["label"].unique(), *(words.text for cue in marks.cues for words in cue.words)}
    return {letter for text in texts for word in text.split() for letter in missing_letters(word)}


def _draw(video: Video, first: int, last: int, marks: Marks) -> Iterator[Image]:
    stored = np.array([video.info.width, video.info.height])
    width, height = screen_size(stored[1], stored[0] * video.info.pixel_aspect / stored[1], *LONGER_SIDE)
    boxes = marks.boxes[FACE].to_numpy(float) * np.tile([width, height] / stored, 2)
    styles = marks.boxes[["label", "colour", "thin"]].to_numpy()
    on_frame = marks.boxes.groupby("frame").indices

    overlay = Overlay(width)
    wrapped = [overlay.wrap(cue.words) for cue in marks.cues]
    starts, ends = np.array([(cue.start, cue.end) for cue in marks.cues]).reshape(-1, 2).T

    def showing(time: float) -> tuple[int, ...]:
        return tuple(np.flatnonzero((starts <= time) & (time < ends)).tolist())

    room = max((sum(len(wrapped[cue]) for cue in showing(start)) for start in starts), default=0)

    @lru_cache(maxsize=1)
    def bar(cues: tuple[int, ...]) -> Image:
        return overlay.bar([line for cue in cues for line in wrapped[cue]], room)

    for frame in video.frames(first, last + 1):
        picture = frame.rgb(width, height)
        for row in on_frame.get(frame.index, ()):
            overlay.box(picture, boxes[row], *styles[row])
        yield np.vstack([picture, bar(showing(frame.time))])
