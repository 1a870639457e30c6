from itertools import product
from math import inf

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from mvad_names.intervals import Intervals, chains, overlapping

GROUPS, TIMES = st.sampled_from(["a", "b", None]), st.none() | st.integers(-2, 6)
ROWS = st.lists(st.tuples(GROUPS, TIMES, TIMES), max_size=8)


def intervals(rows):
    return Intervals(*([row[column] for row in rows] for column in range(3)))


def meet(one, other, gap=0):
    start = max(-inf if row[1] is None else row[1] for row in (one, other))
    end = min(inf if row[2] is None else row[2] for row in (one, other))
    return one[0] is not None and one[0] == other[0] and start < end + gap


@given(ROWS, ROWS)
def test_the_pairs_are_those_that_share_some_time(ones, others):
    expected = [(i, j) for i, j in product(range(len(ones)), range(len(others))) if meet(ones[i], others[j])]
    assert list(zip(*overlapping(intervals(ones), intervals(others)), strict=True)) == expected


@given(st.lists(st.tuples(GROUPS, st.integers(0, 12), st.integers(1, 3)), max_size=8), st.sampled_from([0, 1.5]))
def test_a_chain_is_all_that_is_linked(spans, gap):
    rows = [(group, start, start + length) for group, start, length in spans]
    links = np.array([meet(one, other, gap) for one, other in product(rows, rows)]).reshape(len(rows), len(rows))
    expected, found = connected_components(links)[1], chains(intervals(rows), gap)
    assert ((found[:, None] == found) == (expected[:, None] == expected)).all()
