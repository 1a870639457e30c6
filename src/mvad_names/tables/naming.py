"""Who each face is, and who each SOMEONE is."""

from mvad_names.tables.captions import CAPTION, START
from mvad_names.tables.table import CLIP, FLOAT, INT, MOVIE, TEXT, TRAJECTORY, Column, Table
from mvad_names.tables.tracks import FRAME, TRACK

UNKNOWN, WRONG = "unknown", "wrong"

LABEL = Column(TEXT, "A character, `unknown` (outside the cast, or undecided) or `wrong` (not a face).")
CONFIDENCE = Column(FLOAT, "The chance of being right, from 0 to 1.")
REVIEWERS = Column(INT, "How many reviewers gave this label.")

LABELS = Table(
    "annotate/labels",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "label": LABEL,
        "origin": Column(TEXT, "`auto` or `review`."),
        "confidence": CONFIDENCE,
        "reviewers": REVIEWERS,
        "train_label": Column(TEXT, "The label without val and test captions."),
    },
)
PARTS = Table(
    "annotate/parts",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "first_frame": FRAME,
        "last_frame": FRAME,
        "label": LABEL,
        "reviewers": REVIEWERS,
    },
)
"""The pieces of the trajectories that review split. `LABELS` gives such a trajectory the label of its longest piece."""
LINKS = Table(
    "annotate/links",
    {"movie": MOVIE, "clip": CLIP, "caption": CAPTION, "start": START, "trajectory": TRAJECTORY, "track": TRACK},
)
"""Each named mention with each track of its character in its clip."""
NAMES = Table(
    "name/names",
    {
        "movie": MOVIE,
        "clip": CLIP,
        "caption": CAPTION,
        "start": START,
        "character": Column(TEXT, "The best guess for a bare SOMEONE; null if the movie names nobody."),
        "confidence": CONFIDENCE,
        "trajectory": TRAJECTORY._replace(doc="The face that is meant; null if none is in view."),
    },
)
NAMED_CAPTIONS = Table(
    "name/captions",
    {"movie": MOVIE, "clip": CLIP, "caption": CAPTION, "text": Column(TEXT, "The caption with sure names filled in.")},
)
