"""What `ingest` finds in the source, captions aside, and what any stage had to leave out."""

from mvad_names.boxes import FACE
from mvad_names.tables.table import CLIP, FLAG, FLOAT, INT, MOVIE, SECONDS, TEXT, VIDEO, Column, Table

FILE = Column(TEXT, "The file's path below the source, with `/`.")
SHA256 = Column(TEXT, "The SHA-256 of the file's content.")

VIDEOS = Table(
    "ingest/videos",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "file": FILE,
        "sha256": SHA256,
        "width": Column(INT, "Pixels of the stored frame, turned upright."),
        "height": Column(INT, "Pixels of the stored frame, turned upright."),
        "pixel_aspect": Column(SECONDS, "An upright pixel's width over its height; 1 unless anamorphic."),
        "fps": Column(SECONDS, "The nominal frame rate. True times are in the frame index."),
        "duration": Column(SECONDS, "Seconds from the first frame to the end."),
    },
)
PORTRAITS = Table(
    "ingest/portraits",
    {"movie": MOVIE, "character": Column(TEXT, "The portrait's folder name."), "file": FILE, "sha256": SHA256},
)
GIVEN_BOXES = Table(
    "ingest/given_boxes",
    {
        "movie": MOVIE,
        "video": VIDEO,
        "trajectory": Column(TEXT, "The face's id in `tracks.csv`; unique in its video."),
        "frame": Column(INT, "Counted from 0."),
        **{side: Column(FLOAT, "The face box.") for side in FACE},
    },
    sharded=True,
)
PINS = Table("ingest/pins", {"movie": MOVIE, "clip": CLIP, "split": Column(TEXT, "Where `split.csv` holds the clip.")})


def skipped(stage: str) -> Table:
    """The files, or parts of files, that `stage` could not use."""
    return Table(
        f"{stage}/skipped",
        {
            "movie": MOVIE,
            "file": FILE,
            "cause": Column(TEXT, "Why, in one line."),
            "retry": Column(FLAG, "The fault may pass, so the next run tries again."),
        },
    )
