"""The paper's five losses, over `Network.compare`'s values: squared distances, or logits for the binary ones.

Each is the mean over the batch, where the paper has the sum. It gives no margin for Eq. 2. Its binary losses have one
unit over the two outputs, which can learn which tracks hold a person, but not which verb suits which track.
"""

from typing import NamedTuple

import torch.nn.functional as F
from torch import Tensor

from mvad_names.params.naming import Loss

BINARY: tuple[Loss, ...] = ("binary2", "binary4")
FOUR_TERMS: tuple[Loss, ...] = ("proposed", "binary4")


class Comparisons(NamedTuple):
    """In the order of the terms of Eq. 2. The last two have a row only where there is such a track."""

    own: Tensor
    """(t, v): each mention's track and verb."""
    other_verb: Tensor
    """(t, v-)."""
    same_verb: Tensor
    """(t+, v): another track with the mention's verb."""
    wrong: Tensor
    """(t^w, v): a track that holds no person."""


def loss(name: Loss, compared: Comparisons, margin: float, pull: float = 1) -> Tensor:
    """The paper's sum, divided by the number of mentions. `pull` weighs the p terms of Eq. 1, for a warm-up."""
    if name == "triplet":  # Eq. 3
        return F.relu(compared.own - compared.other_verb + margin).mean()

    def close(values: Tensor) -> Tensor:  # p of Eq. 1, or -log d
        return (F.softplus(-values) if name in BINARY else pull * values).sum()

    def far(values: Tensor) -> Tensor:  # n of Eq. 1, or -log(1 - d)
        return (F.softplus(values) if name in BINARY else F.relu(margin - values)).sum()

    total = close(compared.own) + far(compared.other_verb)
    if name in FOUR_TERMS:  # Eq. 2
        total = total + close(compared.same_verb) + far(compared.wrong)
    return total / len(compared.own)
