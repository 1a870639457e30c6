"""A label for each trajectory: the sure ones of its chances."""

import numpy as np
import pandas as pd

from mvad_names.identity.evidence import Answers, Evidence
from mvad_names.identity.infer import identify
from mvad_names.tables.naming import UNKNOWN


def label_trajectories(evidence: Evidence, answers: Answers, confidence: float) -> pd.DataFrame:
    """Each `trajectory` with `label`, `origin`, `confidence`, `guess`, `guess_confidence` and `toss_up` of `LABELS`.

    An automatic label needs `confidence`. That of an undecided `unknown` is the chance that the face is a stranger.
    """
    found = identify(evidence, answers)
    chances, labels, rows = found.chances, np.array(found.labels, object), np.arange(len(found.chances))
    best = np.where(chances.max(axis=1) >= confidence, chances.argmax(axis=1), found.labels.index(UNKNOWN))
    named = chances[:, : len(found.characters)]
    return pd.DataFrame(
        {
            "trajectory": evidence.trajectories,
            "label": labels[best],
            "origin": np.where(found.decided < 0, "auto", "review"),
            "confidence": chances[rows, best],
            "guess": np.where(named.any(axis=1), labels[named.argmax(axis=1)], None) if found.characters else None,
            "guess_confidence": named.max(axis=1, initial=0),
            "toss_up": found.leading(chances).sum(axis=1) > 1,
        }
    )
