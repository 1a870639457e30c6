"""A preview of a passage, from the tables that the stages have written so far."""

from functools import partial
from pathlib import Path

import pandas as pd

from mvad_names.errors import UnusableFile, UserError
from mvad_names.progress import progress
from mvad_names.report.captions import with_guesses, with_rewrites
from mvad_names.report.drawing import draw
from mvad_names.report.marks import Marks, label_boxes, make_marks, with_generated
from mvad_names.report.passages import COLUMNS, Passage, choose_passage
from mvad_names.tables.captions import CAPTIONS, CLIPS, MENTIONS
from mvad_names.tables.entities import DESCRIPTIONS, OBJECTS, PEOPLE
from mvad_names.tables.naming import LABELS, LINKS, NAMES, PARTS
from mvad_names.tables.review import REWRITES
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.table import Table
from mvad_names.tables.tracks import BOXES, FRAMES
from mvad_names.video.reader import Video
from mvad_names.video.stored import Indexed
from mvad_names.video.writer import write_video

CRF, PRESET = 22, "superfast"  # x264's: 40% less time than the writer's usual settings, for a file a third larger


def find_passage(root: Path, wanted: str | None) -> Passage:
    clips = pd.concat([_read(root, None, table)[COLUMNS] for table in (CLIPS, DESCRIPTIONS)])
    return choose_passage(wanted, clips, *(_read(root, None, table) for table in (VIDEOS, NAMES, LINKS)))


def read_marks(root: Path, passage: Passage, first: int, last: int, bodies: bool) -> Marks:
    """Frames `first` to `last`."""
    read = partial(_read, root, passage)
    mentions = with_rewrites(with_guesses(read(MENTIONS), read(NAMES)), read(REWRITES))
    captions, mentions = with_generated(read(CAPTIONS), mentions, read(DESCRIPTIONS), read(PEOPLE))
    boxes = BOXES.read(root, passage.movie, video=passage.video)
    faces = label_boxes(boxes[boxes["frame"].between(first, last)], read(LABELS), read(PARTS), mentions)
    return make_marks(passage.clips, captions, mentions, faces, read(OBJECTS), bodies)


def write_preview(root: Path, source: Path, passage: Passage, path: Path, bodies: bool = False) -> Marks:
    """The preview has square pixels and the source's own frame times. `bodies` adds the paper's body boxes."""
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
            pictures = progress("Drawing", draw(video, first, last, marks), len(times))
            write_video(path, pictures, about["fps"], times=times - times.min(), crf=CRF, preset=PRESET)
    except (UnusableFile, FileNotFoundError) as error:
        raise UserError(f"{about['file']} cannot be read ({error}). Put it back, or run `dvc repro`.") from None
    return marks


def _read(root: Path, passage: Passage | None, table: Table) -> pd.DataFrame:
    """All rows, or the passage's. A table that no stage has written yet counts as empty."""
    rows = table.read(root, passage.movie if passage else None) if table.path(root).exists() else table.empty()
    return rows[rows["clip"].isin(passage.clips["clip"])] if passage and "clip" in rows else rows
