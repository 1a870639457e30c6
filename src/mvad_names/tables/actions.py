"""What the bodies do."""

from mvad_names.tables.table import FLOAT, MOVIE, TRAJECTORY, VECTOR, Column, Table
from mvad_names.tables.tracks import TRACK

FEATURE = Column(VECTOR, "What `actions.encoder` makes of the body box over 16 frames.")

ACTIONS = Table(
    "actions/features",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "track": TRACK,
        "feature": FEATURE,
        "mouth": Column(
            FLOAT, "How much the mouth moves beyond the rest of the face, around the track; null with C3D."
        ),
        "motion": Column(FLOAT, "The log of how much the body moves, around the track; null with C3D."),
    },
    sharded=True,
)
BACKGROUNDS = Table("actions/backgrounds", {"movie": MOVIE, "feature": FEATURE}, sharded=True)
"""Boxes that hold no person: the matcher's "wrong" tracks where review gave none."""
