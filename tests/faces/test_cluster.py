from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from mvad_names.faces.cluster import calibrate, cluster, sharing_a_frame

NO_PAIRS = np.zeros((0, 2), int)


def crowd(seed, count, people=6, noise=0.6):
    random = np.random.default_rng(seed)
    who = random.integers(people, size=count)
    vectors = random.normal(size=(people, 64))[who] + noise * random.normal(size=(count, 64))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32), who


@given(st.integers(0, 999), st.integers(2, 60), st.sampled_from([0.25, 0.45, 0.9]), st.integers(0, 30))
def test_it_is_scipys_average_linkage_with_faces_of_one_frame_infinitely_far(seed, count, cut, conflicts):
    vectors, _ = crowd(seed, count)
    pairs = np.random.default_rng(seed).integers(count, size=(conflicts, 2))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    distances = squareform(pdist(vectors, "cosine"))
    distances[pairs[:, 0], pairs[:, 1]] = distances[pairs[:, 1], pairs[:, 0]] = 1e9
    expected = fcluster(linkage(squareform(distances), "average"), cut, "distance")
    assert adjusted_rand_score(expected, cluster(vectors, pairs, cut)) == 1


def test_a_movie_too_large_for_one_matrix_gives_the_same_people_and_keeps_pairs_apart():
    vectors, who = crowd(0, 500)
    assert adjusted_rand_score(who, cluster(vectors, NO_PAIRS, 0.6, most_at_once=60)) == 1
    twins = np.flatnonzero(who == 0)[[0, -1]]
    labels = cluster(vectors, twins[None], 0.6, most_at_once=60)
    assert labels[twins[0]] != labels[twins[1]]


def test_the_largest_cluster_is_the_first():
    assert cluster(np.eye(3, dtype=np.float32)[[0, 1, 1, 2, 1, 2]], NO_PAIRS, 0.4).tolist() == [2, 0, 0, 1, 0, 1]


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 30), st.integers(0, 10)), max_size=15))
def test_trajectories_share_a_frame_when_their_frames_of_one_video_meet(spans):
    rows = pd.DataFrame([(v, a, a + n) for v, a, n in spans], columns=["video", "first_frame", "last_frame"])
    frames = [{(video, frame) for frame in range(first, first + n + 1)} for video, first, n in spans]
    expected = [(i, j) for i, j in combinations(range(len(spans)), 2) if frames[i] & frames[j]]
    assert sorted(tuple(sorted(pair)) for pair in sharing_a_frame(rows).tolist()) == expected


def test_the_cut_tightens_for_a_model_that_sees_everyone_as_alike():
    vectors, who = crowd(1, 200, noise=0.3)
    alike = vectors + 0.4
    alike /= np.linalg.norm(alike, axis=1, keepdims=True)
    strangers = np.array([(i, i + 1) for i in range(199) if who[i] != who[i + 1]])
    assert calibrate(alike, NO_PAIRS) == pytest.approx(0.4)
    assert cluster(alike, NO_PAIRS, 0.4).max() == 0
    assert adjusted_rand_score(who, cluster(alike, strangers, calibrate(alike, strangers))) == 1


@pytest.mark.parametrize(("others", "people"), [(0.6, [0, 1, 2, 3]), (0.9, [0, 0, 1, 2])])
def test_with_no_two_faces_in_a_frame_the_cut_follows_how_far_apart_the_rest_are(others, people):
    """Two looks 0.36 apart are two people where strangers are at 0.6, and one where they are at 0.9."""
    similarity = np.where(np.eye(4), 1, 1 - others)
    similarity[0, 1] = similarity[1, 0] = 1 - 0.36
    vectors = np.linalg.cholesky(similarity).astype(np.float32).repeat(3, axis=0)
    assert cluster(vectors, NO_PAIRS, calibrate(vectors, NO_PAIRS)).tolist() == np.repeat(people, 3).tolist()


def test_a_mirror_does_not_drag_the_cut_down():
    vectors, who = crowd(2, 200, noise=0.5)
    neighbours = np.column_stack([np.arange(199), np.arange(1, 200)])  # a sixth of them are one person twice
    assert adjusted_rand_score(who, cluster(vectors, NO_PAIRS, calibrate(vectors, neighbours))) == 1
