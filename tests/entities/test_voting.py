import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.boxes import FACE
from mvad_names.entities.events import Annotation, Event, Word
from mvad_names.entities.grounder.voting import fuse_models, unify, vote


def candidates(*rows):
    """Each row is a model, a word's place, a score, and the left edge of a box 10 wide."""
    table = [("entities/v/0", model, place, 0, score, x, 0, x + 10, 10) for model, place, score, x in rows]
    return pd.DataFrame(table, columns=["event", "model", "place", "frame", "score", *FACE])


def test_the_box_that_overlaps_the_others_most_wins_over_a_surer_outlier():
    rows = candidates(("a", 1, 0.99, 50), ("b", 1, 0.5, 0), ("c", 1, 0.4, 2), ("d", 1, 0.5, 4), ("other", 1, 1, 50))
    assert fuse_models(rows, list("abcd"))[["x_min", "score"]].to_numpy().tolist() == [[2, 0.4]]


def test_the_surer_of_two_boxes_wins():
    assert fuse_models(candidates(("a", 1, 0.2, 0), ("b", 1, 0.9, 3)), ["a", "b"])["x_min"].tolist() == [3]


def test_words_for_one_thing_share_a_box_and_others_keep_theirs():
    boy, ball = Annotation((Word(0, "boy"), Word(2, "he"), Word(4, "he"))), Annotation((Word(5, "ball"),))
    event = Event("entities", "v", "0", "testing", annotations=(boy, ball))
    rows = candidates(("a", 0, 0.9, 0), ("a", 2, 1.0, 70), ("a", 4, 0.5, 1), ("a", 5, 0.5, 71))
    assert unify(rows, [event])["x_min"].tolist() == [0, 0, 0, 71]


@given(st.lists(st.integers(0, 30), min_size=1, max_size=7))
def test_the_winner_has_the_highest_sum_of_overlaps(edges):
    def support(edge):
        return sum(max(10 - abs(edge - other), 0) / (10 + abs(edge - other)) for other in edges)

    winner = vote(np.array([(x, 0, x + 10, 10) for x in edges], float), np.zeros(len(edges)))
    assert support(edges[winner]) > max(map(support, edges)) - 1e-4
