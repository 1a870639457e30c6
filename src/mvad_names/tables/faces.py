"""Who looks like whom."""

from mvad_names.tables.source import PORTRAITS
from mvad_names.tables.table import FLOAT, INT, MOVIE, TEXT, TRAJECTORY, VECTOR, Column, Table
from mvad_names.tables.tracks import FRAME

EMBEDDING = Column(VECTOR, "The face's descriptor, of unit length.")

EMBEDDINGS = Table("embed/embeddings", {"movie": MOVIE, "trajectory": TRAJECTORY, "embedding": EMBEDDING}, sharded=True)
PERSONS = Table(
    "embed/persons",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "frame": FRAME,
        "embedding": Column(VECTOR, "SigLIP 2's vector of the person on that frame, of unit length."),
    },
    sharded=True,
)
"""One or more rows a trajectory, the best view first."""
APPEARANCE = Table(
    "embed/appearance",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "costume": Column(VECTOR, "The square roots of a histogram of the chest's colours; short if little shows."),
        "backdrop": Column(VECTOR, "The same of the whole frame."),
        "flaws": Column(VECTOR, "From 0 to 1: a profile to the left, one to the right, and a small or blurred face."),
        "quality": Column(FLOAT, "The mean of its crops'."),
        "change": Column(
            FLOAT, "How much the face changes between its crops, from 0 for a picture; null with one crop."
        ),
    },
    sharded=True,
)
PORTRAIT_EMBEDDINGS = Table(
    "embed/portraits", {"movie": MOVIE, "character": PORTRAITS.columns["character"], "embedding": EMBEDDING}
)
CLUSTERS = Table(
    "cluster/clusters",
    {
        "movie": MOVIE,
        "trajectory": TRAJECTORY,
        "cluster": Column(TEXT, "`movie/number`, the largest first."),
        "distance": Column(FLOAT, "The cosine distance to the cluster's mean; high is untypical."),
        "scene": Column(INT, "A run of shots on one set, counted from 0 in the movie."),
        "person": Column(FLOAT, "The chance that it is a person, and not a logo, a poster, a photo or a thing."),
    },
    sharded=True,
)
CUTS = Table(
    "cluster/cuts",
    {"movie": MOVIE, "distance": Column(FLOAT, "The cosine distance at which the movie's merging stopped.")},
)
