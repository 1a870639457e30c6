from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from mvad_names.faces.cluster import cluster_movie
from mvad_names.faces.linkage import link_vectors
from mvad_names.faces.scenes import find_scenes
from mvad_names.faces.strangers import calibrate, sharing_a_frame

NO_PAIRS = np.zeros((0, 2), int)


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def cluster(vectors, pairs, cut, **options):
    return link_vectors(vectors, np.ones(len(vectors), np.float32), pairs, cut, **options)


def scaled(vectors, factor):
    """Vectors whose cosine distances are all `factor` times as large, for a factor under 1."""
    return np.column_stack([vectors * factor**0.5, np.full(len(vectors), (1 - factor) ** 0.5)]).astype(np.float32)


def crowd(seed, count, people=6, noise=0.6):
    random = np.random.default_rng(seed)
    who = random.integers(people, size=count)
    vectors = random.normal(size=(people, 64))[who] + noise * random.normal(size=(count, 64))
    return unit(vectors), who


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
    assert cluster(alike, NO_PAIRS, 0.4).max() == 0
    assert adjusted_rand_score(who, cluster(alike, strangers, calibrate(alike, strangers).cut)) == 1


@pytest.mark.parametrize(("others", "people"), [(0.6, [0, 1, 2, 3]), (0.9, [0, 0, 1, 2])])
def test_with_no_two_faces_in_a_frame_the_cut_follows_how_far_apart_the_rest_are(others, people):
    """Two looks 0.36 apart are two people where strangers are at 0.6, and one where they are at 0.9."""
    similarity = np.where(np.eye(4), 1, 1 - others)
    similarity[0, 1] = similarity[1, 0] = 1 - 0.36
    vectors = np.linalg.cholesky(similarity).astype(np.float32).repeat(3, axis=0)
    assert cluster(vectors, NO_PAIRS, calibrate(vectors, NO_PAIRS).cut).tolist() == np.repeat(people, 3).tolist()


def test_a_mirror_does_not_drag_the_cut_down():
    vectors, who = crowd(2, 200, noise=0.5)
    neighbours = np.column_stack([np.arange(199), np.arange(1, 200)])  # a sixth of them are one person twice
    assert adjusted_rand_score(who, cluster(vectors, NO_PAIRS, calibrate(vectors, neighbours).cut)) == 1


@pytest.mark.parametrize("count", [2, 30])
def test_a_movie_of_one_person_is_one_cluster(count):
    vectors, _ = crowd(3, count, people=1, noise=0.45)
    assert cluster(vectors, NO_PAIRS, calibrate(vectors, NO_PAIRS).cut).max() == 0


def film(shots):
    """A table for `cluster_movie` from shots of three seconds, each a list of (face, costume, set, flaw)."""
    rows = [(shot, *seen) for shot, people in enumerate(shots) for seen in people]
    rows = pd.DataFrame(rows, columns=["shot", "embedding", "costume", "backdrop", "flaws"])
    worn, sets = (np.eye(64, dtype=np.float32)[rows[column]] for column in ("costume", "backdrop"))
    return rows.assign(
        movie="m",
        video="film",
        first_frame=75 * rows["shot"],
        last_frame=75 * rows["shot"] + 74,
        start=3.0 * rows["shot"],
        end=3.0 * rows["shot"] + 2.96,
        embedding=list(unit(np.stack(rows["embedding"]))),
        costume=list(scaled(worn, 0.45)),
        body=list(scaled(worn, 0.2)),
        backdrop=list(sets),
        flaws=list(np.outer(rows["flaws"], [1, 0, 0]).astype(np.float32)),
        quality=0.5,
    )


def scene(random, faces, people, costumes, set_, noise=0.4, flaw=0):
    """The people together, and then each alone with so much `noise` in their face."""

    def seen(person, costume, noise, flaw):
        return faces[person] + noise * random.normal(size=faces.shape[1]), costume, set_, flaw

    pairs = list(zip(people, costumes, strict=True))
    return [[seen(*pair, 0.4, 0) for pair in pairs], *([seen(*pair, noise, flaw)] for pair in pairs)]


def people_of(shots):
    return pd.factorize(cluster_movie(film(shots), None)[0]["cluster"])[0].tolist()


@pytest.fixture
def cast():
    random = np.random.default_rng(0)
    return random, random.normal(size=(6, 256))


def test_a_costume_joins_a_poor_face_within_a_scene_but_not_in_another(cast):
    shots = scene(*cast, [0, 1, 2, 3], [0, 1, 2, 3], 0, noise=2.2)
    assert people_of(shots) == [0, 1, 2, 3] * 2
    elsewhere = [[(face, costume, 1, flaw)] for ((face, costume, _, flaw),) in shots[1:]]
    assert people_of([shots[0], *[[]] * 10, *elsewhere]) == list(range(8))


def test_faces_join_across_scenes_whatever_they_wear(cast):
    shots = scene(*cast, [0, 1, 2], [0, 1, 2], 0) + scene(*cast, [0, 1, 2], [1, 2, 0], 1)
    assert people_of(shots) == [0, 1, 2] * 4


def test_uniforms_join_nobody(cast):
    random, faces = cast
    faces[5] = faces[0] + 2.6 * random.normal(size=256)  # enough like the first that a costume of their own would do
    shots = [*scene(*cast, range(5), [0] * 5, 0), [(faces[5], 0, 0, 0)]]
    assert people_of(shots) == [*range(5), *range(5), 5]


def test_profiles_are_not_one_person_for_being_profiles(cast):
    random, faces = cast
    profile, shots = 1.5 * random.normal(size=256), []
    for set_ in range(40):
        shots += scene(*cast, range(6), range(6), 2 * (set_ % 30))[:1]
        shots += [[(faces[set_ % 6] + profile + 0.4 * random.normal(size=256), 9, 2 * (set_ % 30) + 1, 1)]]
    assert people_of(shots) == [person for set_ in range(40) for person in [*range(6), set_ % 6]]


@given(st.integers(0, 999), st.booleans())
def test_scaling_all_distances_by_a_fifth_either_way_changes_no_cluster(seed, ever_together):
    random = np.random.default_rng(seed)
    faces = random.normal(size=(6, 256))
    scenes = (scene(random, faces, random.permutation(6)[:3], range(3), set_, 0.9) for set_ in range(6))
    table = film([shot for shots in scenes for shot in shots[not ever_together :]])
    flaws = random.random((len(table), 3), np.float32) ** 4
    vectors = unit(np.stack(table["embedding"]) + flaws @ unit(random.normal(size=(3, 256))))
    (usual, cut), *others = (
        cluster_movie(table.assign(embedding=list(scaled(vectors, 0.8 * factor)), flaws=list(flaws)), None)
        for factor in (1, 0.8, 1.2)
    )
    assert all(other["cluster"].equals(usual["cluster"]) for other, _ in others)
    assert not ever_together or [cut for _, cut in others] == pytest.approx([0.8 * cut, 1.2 * cut], abs=0.002)
    assert 3 <= usual["cluster"].nunique() < len(usual)


@pytest.mark.parametrize("count", [1, 3])
def test_the_very_same_face_throughout_is_one_cluster(count):
    assert people_of([[([1.0, 2.0], 0, 0, 0.5)]] * count) == [0] * count


def test_shot_and_reverse_shot_are_one_scene_of_a_whole_film_and_a_short_clip_is_one():
    sets = [0, 1, 0, 1, 2, 3, 2, 3, *[4] * 8, 0]
    table = film([[([1.0], 0, set_, 0)] for set_ in sets])
    assert find_scenes(table).tolist() == [0] * 4 + [1] * 4 + [2] * 8 + [3]
    assert find_scenes(table[2:6]).tolist() == [0] * 4
    assert find_scenes(table[:4].assign(video=list("aabb"))).tolist() == [0, 0, 1, 1]
