"""The tables of a release. Columns may be added within a format; any other change needs a new `FORMAT`."""

from typing import NamedTuple

import pyarrow as pa

from mvad_names.boxes import BODY, FACE
from mvad_names.tables import captions, naming, source, tracks
from mvad_names.tables.table import CLIP, FLOAT, INT, MOVIE, TEXT, VIDEO, Column, Table

FORMAT = 1
MENTION = ["clip", "caption", "start"]
"""The columns that identify a mention in its movie."""
HIDDEN_SPLITS = ("val", "test")

TRAJECTORY = Column(TEXT, "One face followed through one shot; unique across movies.")
TRACK = Column(TEXT, "16 consecutive frames of a trajectory; unique across movies.")
CHARACTER = Column(TEXT, "A name; unique in its movie.")


def _table(name: str, *inherited: dict[str, Column], **columns: Column) -> Table:
    merged = {key: column for group in (*inherited, columns) for key, column in group.items()}
    return Table(f"tables/{name}", {"movie": MOVIE, **merged}, sharded=True)


def _from(table: Table, *names: str) -> dict[str, Column]:
    return {name: table.columns[name] for name in names}


VIDEOS = _table(
    "videos",
    _from(source.VIDEOS, "video", "file", "sha256", "width", "height", "pixel_aspect", "duration"),
    fps=source.VIDEOS.columns["fps"]._replace(doc="The nominal frame rate. True times are in `boxes`."),
    frames=Column(INT, "How many frames the video has; 0 if it could not be decoded."),
)
CLIPS = _table("clips", _from(captions.CLIPS, "clip", "video", "start", "end", "position"))
CAPTIONS = _table("captions", _from(captions.SOMEONE_CAPTIONS, "clip", "caption", "text", "someone", "tagged"))
CHARACTERS = _table(
    "characters",
    character=CHARACTER,
    mentions=Column(INT, "How often the captions name the character."),
    appearances=Column(INT, "In how many clips the character has a track."),
    tracks=Column(INT, "How many tracks show the character."),
)
TRAJECTORIES = _table(
    "trajectories",
    _from(tracks.TRAJECTORIES, "video", "trajectory", "first_frame", "last_frame"),
    _from(naming.LABELS, "label", "origin", "reviewers", "confidence", "train_label"),
    trajectory=TRAJECTORY,
)
TRACKS = _table("tracks", video=VIDEO, track=TRACK, trajectory=TRAJECTORY, first_frame=tracks.FRAME)
BOXES = _table(
    "boxes",
    _from(tracks.BOXES, "video", "trajectory", "frame", "time", *FACE, *BODY, "method"),
    trajectory=TRAJECTORY,
)
APPEARANCES = _table("appearances", clip=CLIP, trajectory=TRAJECTORY, track=TRACK)
MENTIONS = _table(
    "mentions",
    _from(captions.MENTIONS, "clip", "caption", "start", "end", "character", "verb", "origin"),
    guess=Column(TEXT, "For a bare SOMEONE, the character that the pipeline takes it for; else null."),
    guess_confidence=Column(FLOAT, "The chance that the guess is right, from 0 to 1."),
)
LINKS = _table("links", _from(captions.MENTIONS, *MENTION), trajectory=TRAJECTORY, track=TRACK)
SPLITS = _table("splits", _from(captions.SPLIT, "clip", "split"))


class Entry(NamedTuple):
    table: Table
    key: list[str]
    """The columns that tell a movie's rows apart, and by which they are sorted."""
    doc: str


TABLES = {
    "videos": Entry(VIDEOS, ["video"], "The video files that were annotated."),
    "clips": Entry(CLIPS, ["clip"], "What the captions describe: whole videos, or time windows over one."),
    "captions": Entry(CAPTIONS, ["clip", "caption"], "Each caption as it came, with SOMEONE, and tagged."),
    "characters": Entry(CHARACTERS, ["character"], "Everyone who is in the cast, mentioned or seen."),
    "trajectories": Entry(TRAJECTORIES, ["trajectory"], "Each face with its label, and where the label comes from."),
    "tracks": Entry(TRACKS, ["track"], "The 16-frame pieces of the trajectories."),
    "boxes": Entry(BOXES, ["trajectory", "frame"], "Face and body boxes, in pixels of the upright stored frame."),
    "appearances": Entry(APPEARANCES, ["clip", "track"], "Each clip with the tracks whose middle frame is in it."),
    "mentions": Entry(MENTIONS, MENTION, "Each name or SOMEONE in a caption."),
    "links": Entry(LINKS, [*MENTION, "track"], "Each named mention with each track of its character in its clip."),
    "splits": Entry(SPLITS, ["clip"], "The split of each clip that mentions someone."),
}

_MENTION = pa.struct(
    [("start", INT), ("end", INT), ("character", TEXT), ("verb", TEXT), ("tracks", pa.list_(TEXT))],
)
EXAMPLES = {
    split: Table(
        f"splits/{split}",
        {
            **CAPTIONS.columns,
            **_from(CLIPS, "video", "start", "end"),
            "mentions": Column(pa.list_(_MENTION), "The caption's mentions, each with the tracks linked to it."),
            "in_view": Column(pa.list_(TEXT), "The characters who have a track in the clip."),
        },
    )
    for split in captions.SPLIT_NAMES
}
"""One row a caption, joined for those who load a release by split."""
BASELINES = Table("baselines", _from(naming.PREDICTIONS, "movie", *MENTION, "people", "method", "guess", "right"))
"""Each method's answer for each hidden name. Neither a blind export nor a release of 0.2.0 has it."""
