"""Who looks like whom."""

from mvad_names.tables.source import PORTRAITS
from mvad_names.tables.table import FLOAT, MOVIE, TEXT, TRAJECTORY, VECTOR, Column, Table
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
    },
    sharded=True,
)
CUTS = Table(
    "cluster/cuts",
    {"movie": MOVIE, "distance": Column(FLOAT, "The cosine distance at which the movie's merging stopped.")},
)
