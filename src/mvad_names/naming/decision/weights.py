"""The stored form of the joint decision's weights."""

from pathlib import Path

import pandas as pd

from mvad_names.errors import UserError
from mvad_names.naming.decision.decide import PRIOR, TERMS, Weights
from mvad_names.tables.naming import WEIGHTS

FORMAT = 1


def write_weights(root: Path, weights: Weights) -> None:
    WEIGHTS.write(root, pd.DataFrame({"format": FORMAT, "cue": list(TERMS), "prior": PRIOR, "weight": weights}))


def read_weights(root: Path) -> Weights:
    stored = WEIGHTS.read(root)
    if set(stored["format"]) != {FORMAT} or stored["cue"].tolist() != list(TERMS):
        raise UserError(f"{WEIGHTS.path(root)} was written by another version. Run `dvc repro train`.")
    return stored["weight"].to_numpy(float)
