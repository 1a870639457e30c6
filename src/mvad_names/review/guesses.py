"""Each face's chances, by its row number."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mvad_names.identity.evidence import Answers, Evidence
from mvad_names.identity.infer import Identities, identify

Faces = NDArray[np.intp]
Guesses = Identities


def guess(evidence: Evidence, decided: Mapping[int, str], rejected: Mapping[str, list[int]]) -> Identities:
    ids = evidence.trajectories.tolist()
    refused = [(ids[face], label) for label, faces in rejected.items() for face in faces]
    return identify(evidence, Answers({ids[face]: label for face, label in decided.items()}, refused))
