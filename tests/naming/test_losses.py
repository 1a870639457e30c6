from math import log

import pytest
import torch

from mvad_names.naming.matcher.losses import Comparisons, loss


def comparisons(*terms):
    return Comparisons(*(torch.tensor(term) for term in terms))


# Two mentions; only the first has a second track with its verb.
DISTANCES = comparisons([0.25, 0.5], [0.75, 0.4], [0.1], [2.0, 0.3])
# Logits of d = 3/4 and 1/2; 1/4 and 1/2; 9/10; 1/5 and 3/4.
LOGITS = comparisons([log(3), 0.0], [-log(3), 0.0], [log(9)], [-log(4), log(3)])


def test_the_warm_up_weakens_only_the_terms_that_attract():
    by_hand = 0.1 * (0.25 + 0.5 + 0.1) + (0.25 + 0.6 + 0.7)
    assert loss("proposed", DISTANCES, 1, pull=0.1).item() == pytest.approx(by_hand / 2)


@pytest.mark.parametrize(
    ("name", "compared", "margin", "by_hand"),
    [
        ("proposed", DISTANCES, 1, (0.25 + 0.25 + 0.1 + 0) + (0.5 + 0.6 + 0.7)),
        ("siamese", DISTANCES, 1, (0.25 + 0.25) + (0.5 + 0.6)),
        ("siamese", DISTANCES, 0.5, (0.25 + 0) + (0.5 + 0.1)),
        ("triplet", DISTANCES, 0.2, 0 + 0.3),
        ("binary2", LOGITS, 1, -log(3 / 4 * 3 / 4) - log(1 / 2 * 1 / 2)),
        ("binary4", LOGITS, 1, -log(3 / 4 * 3 / 4 * 9 / 10 * 4 / 5) - log(1 / 2 * 1 / 2 * 1 / 4)),
    ],
)
def test_each_loss_has_the_value_worked_out_by_hand(name, compared, margin, by_hand):
    assert loss(name, compared, margin).item() == pytest.approx(by_hand / 2)
