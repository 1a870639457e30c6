"""The integer program behind the split: how many units of each kind go to train, val and test."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy import sparse
lazy from scipy.optimize import Bounds, LinearConstraint, milp

Ints = NDArray[np.int_]
# Counted in branch-and-bound nodes and not in seconds, so that every machine stops at the same answer.
MAX_NODES = 2_000
# A miss costs its square: exactly up to 4 clips, and along chords from there on.
_KNOTS = np.array([0, 1, 2, 3, 4, 8, 32, 128])


class Demand(NamedTuple):
    """A unit is a clip, or clips that must stay together. The last axis of each array runs over kinds of unit."""

    members: Ints  # how many units there are of the kind
    pins: Ints  # the split that it is held in, or -1
    clips: Ints  # in one unit
    by_character: Ints  # (characters, kinds): clips of one unit that mention the character
    by_mentions: Ints  # (2, kinds): its clips with one mention, and with several


class _Goal(NamedTuple):
    """That `terms @ counts[:, side]` lie from `low` to `high`."""

    terms: Ints
    side: int
    low: int
    high: float


def quotas(demand: Demand, shares: Sequence[float]) -> tuple[Ints, bool]:
    """Counts of shape (kinds, splits), and whether they are proved best.

    The goals come in ranks. Each rank is met as well as it can be without giving up any of those above it.
    """
    members, pins, clips, by_character, by_mentions = demand
    sides = np.arange(len(shares))
    allowed = np.where(pins[:, None] < 0, np.array(shares) > 0, pins[:, None] == sides)
    counts = members[:, None] * (allowed.argmax(axis=1)[:, None] == sides)
    if (allowed.sum(axis=1) == 1).all():
        return counts, True

    used = [side for side, share in enumerate(shares) if share > 0]
    present = (by_character > 0).astype(int)
    units = present @ members
    ranks = [
        [_Goal(row, side, 1, np.inf) for row in present[units >= len(used)] for side in used],
        [_Goal(clips, side, size, size) for side, size in enumerate(_apportion(int(clips @ members), shares))],
        [goal for row in by_character for goal in _share_out(row, members, shares)],
        [goal for row in by_mentions for goal in _share_out(row, members, shares)]
        # A character too rare for every split is at least in as many as can be.
        + [_Goal(row, 0, 1, 1) for row in present[(units > 1) & (units < len(used))]],
    ]
    held: list[tuple[list[_Goal], int]] = []
    exact = True
    for goals in ranks:
        if _cost(goals, counts):
            better, proved = _minimise(goals, held, members, members[:, None] * allowed)
            exact &= proved
            if better is not None and _cost(goals, better) < _cost(goals, counts):
                counts = better
        held.append((goals, _cost(goals, counts)))
    return counts, exact


def _apportion(total: int, shares: Sequence[float]) -> list[int]:
    """Whole numbers that add up to `total`, by largest remainder."""
    ideal = np.round(total * np.array(shares), 6)
    sizes = np.floor(ideal).astype(int)
    sizes[np.argsort(sizes - ideal, kind="stable")[: total - sizes.sum()]] += 1
    return [int(size) for size in sizes]


def _share_out(terms: Ints, members: Ints, shares: Sequence[float]) -> list[_Goal]:
    """Each split's share, rounded either way. Train comes first: nobody is tested who was never seen."""
    total = int(terms @ members)
    ideal = np.round(total * np.array(shares), 6)
    return [_Goal(terms, side, max(int(x), min(total, side == 0)), np.ceil(x)) for side, x in enumerate(ideal)]


def _chords() -> tuple[Ints, Ints]:
    """Slopes and intercepts of the lines whose maximum is the cost of a miss."""
    return _KNOTS[:-1] + _KNOTS[1:], -_KNOTS[:-1] * _KNOTS[1:]


def _cost(goals: list[_Goal], counts: Ints) -> int:
    slopes, intercepts = _chords()
    values = [(goal, int(goal.terms @ counts[:, goal.side])) for goal in goals]
    return int(sum((slopes * max(goal.low - x, x - goal.high, 0) + intercepts).max() for goal, x in values))


def _minimise(
    goals: list[_Goal], held: list[tuple[list[_Goal], int]], members: Ints, ceiling: Ints
) -> tuple[Ints | None, bool]:
    """The cheapest counts for `goals` among those that cost no more than stated for each rank in `held`."""
    kinds, sides = ceiling.shape
    ranks = [*held, (goals, np.inf)]
    every = [goal for rank, _ in ranks for goal in rank]
    rank_of = np.repeat(range(len(ranks)), [len(rank) for rank, _ in ranks])
    # The variables: the counts, split by split; then for each goal the parts of its miss between two knots.
    slopes, _ = _chords()
    widths = np.r_[np.diff(_KNOTS)[:-1], np.inf]
    terms = sparse.csr_array(np.stack([goal.terms for goal in every]))
    on_side = np.array([goal.side for goal in every])[:, None] == range(sides)
    value = sparse.hstack([terms.multiply(on_side[:, [side]]) for side in range(sides)])
    miss = sparse.kron(sparse.eye_array(len(every)), np.ones((1, len(slopes))))
    cost = np.kron(rank_of == np.arange(len(ranks))[:, None], slopes)
    placed = sparse.hstack([sparse.eye_array(kinds)] * sides)
    matrix = sparse.block_array([[placed, None], [value, miss], [value, -miss], [None, sparse.csr_array(cost)]])
    free = np.full(len(every), np.inf)
    lowest = np.r_[members, [goal.low for goal in every], -free, np.zeros(len(ranks))]
    highest = np.r_[members, free, [goal.high for goal in every], [limit for _, limit in ranks]]
    result = milp(
        np.r_[np.zeros(ceiling.size), cost[-1]],
        constraints=LinearConstraint(matrix.tocsr(), lowest, highest),
        integrality=np.ones(matrix.shape[1]),
        bounds=Bounds(0, np.r_[ceiling.T.ravel(), np.tile(widths, len(every))]),
        options={"mip_rel_gap": 0, "node_limit": MAX_NODES},
    )
    if result.x is None:
        return None, False
    return np.rint(result.x[: ceiling.size]).astype(int).reshape(sides, kinds).T, bool(result.success)
