from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mvad_names.naming.evaluation.paper import assign_tracks, classify, recognise


def assigned(verbs, distances, labels=None):
    """`distances` has each verb's distance to the tracks `x`, `y` and `z`."""
    rows = [(verb, "xyz"[track], value) for verb, row in distances.items() for track, value in enumerate(row)]
    scores = pd.DataFrame(rows, columns=["verb", "track", "distance"]).assign(clip="c", trajectory=lambda f: f["track"])
    mentions = pd.DataFrame({"clip": "c", "verb": verbs})
    return assign_tracks(mentions, scores, pd.Series(labels or dict.fromkeys("xyz", "Ann"))).fillna("-").tolist()


def test_the_assignment_is_the_best_overall_not_each_verbs_nearest():
    assert assigned(["run", "sit"], {"run": [0.1, 0.2], "sit": [0.15, 0.9]}) == ["y", "x"]


def test_a_mention_without_a_verb_or_left_without_a_track_has_none():
    assert assigned(["run", None, "sit"], {"run": [0.5], "sit": [0.1]}) == ["-", "-", "x"]


def test_a_strangers_track_is_set_aside():
    assert assigned(["run"], {"run": [0.1, 0.7]}, {"x": "unknown", "y": "Ann"}) == ["y"]


@pytest.mark.parametrize("classifier", ["knn", "svm", "adaboost"])
def test_each_classifier_tells_eight_people_apart(classifier):
    random = np.random.default_rng(0)
    people, names = random.normal(size=(8, 16)), np.array(list("ABCDEFGH"), object)
    faces = people.repeat(10, 0) + random.normal(0, 0.05, (80, 16))
    assert classify(faces, names.repeat(10), people, classifier).tolist() == names.tolist()


def test_five_neighbours_vote():
    faces, names = np.arange(9.0)[:, None], np.array(list("AABBBAAAA"), object)
    assert classify(faces, names, np.zeros((1, 1)), "knn").tolist() == ["B"]


def test_faces_of_test_clips_do_not_teach_the_classifier(movie):
    film = movie([("a", "Ann"), ("b", "Bob")])
    film = replace(film, mentions=film.mentions.assign(split=["train", "test"]))
    assert recognise(film, pd.Series({"c0/a": "Ann", "c1/b": "Bob"}), pd.Series(["c1/b"]), "knn").tolist() == ["Ann"]
