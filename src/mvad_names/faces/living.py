"""Telling people from logos, posters, photographs and things that only look like faces.

Each sign is measured against the movie's usual trajectory, so a cartoon or a slide show keeps its people.
"""

from importlib import resources

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.tables.table import matrix

PEOPLE = ["a photo of a person", "a person in a scene of a film", "a photo of a real person in a tv show"]
THINGS = [
    *("a poster", "a painting", "a logo", "a framed photograph on a wall", "a magazine cover", "text and graphics"),
    *("a cartoon", "a statue", "a doll", "a hand", "a close-up of fabric", "a piece of furniture"),
]
PHRASE_VECTORS = resources.files(__package__) / "phrases.npy"
"""`embed_texts(PEOPLE + THINGS)` in float16. Loading the text tower for them would add seconds to every first run."""

# The log odds of a person, and what each sign takes from them.
USUAL_ODDS = 6.0
THING_GAIN = 100.0  # for each unit of cosine by which the picture leans more to THINGS than is usual
STILL_GAIN = 0.8  # for each factor of e by which the face changes less than is usual
NOISE = 0.001  # the change that compression alone causes
FEWEST_SHOTS = 3  # trajectories in a cluster, from which their stillness counts once more
DOUBT_GAIN = 25.0  # for each unit by which MTCNN's mean probability is lower than is usual


def person_chances(faces: pd.DataFrame) -> NDArray[np.float64]:
    """For each of a movie's trajectories, from its `body` vector, its `change`, its `score` and its `cluster`."""
    with PHRASE_VECTORS.open("rb") as file:
        cosines = matrix(faces["body"]) @ np.load(file).T
    signs = pd.DataFrame(
        {
            "thing": THING_GAIN * (cosines[:, len(PEOPLE) :].max(axis=1) - cosines[:, : len(PEOPLE)].max(axis=1)),
            "still": -STILL_GAIN * np.log(faces["change"].to_numpy() + NOISE),
            "doubt": -DOUBT_GAIN * faces["score"].to_numpy(),
        }
    )
    signs = (signs - signs.median()).clip(lower=0)
    # A person may hold still through one shot, but only a picture does so in most.
    by_cluster = signs["still"].groupby(faces["cluster"].to_numpy())
    signs["always still"] = by_cluster.transform("median").where(by_cluster.transform("count") >= FEWEST_SHOTS)
    odds = USUAL_ODDS - signs.sum(axis=1).to_numpy()
    return 1 / (1 + np.exp(-odds))
