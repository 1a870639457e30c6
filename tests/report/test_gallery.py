import numpy as np
import pandas as pd
import pytest

from mvad_names.report.gallery import read_gallery
from mvad_names.tables.faces import CLUSTERS
from mvad_names.tables.naming import LABELS, PARTS
from mvad_names.tables.tracks import TRAJECTORIES


@pytest.fixture
def gallery(data, put):
    """Trajectory `n` has the nth label, lasts a second, and is the nth most typical. Unknown ones are all apart."""

    def read(labels, budget=100, mentions=None, split=()):
        ids = [str(n) for n in range(len(labels))]
        put(TRAJECTORIES, trajectory=ids, start=0, end=1)
        put(CLUSTERS, trajectory=ids, cluster=[f"m/{n}" for n in ids], distance=np.arange(len(ids)))
        put(LABELS, trajectory=ids, label=labels, origin="auto", confidence=0.5)
        put(PARTS, trajectory=list(split), label="Cy")
        characters = pd.DataFrame((mentions or {}).items(), columns=["character", "mentions"])
        return read_gallery(data, "m", characters, LABELS.read(data), budget)

    return read


def test_characters_come_by_screen_time_with_faces_from_the_most_typical_to_the_least(gallery):
    found = gallery(["Ann"] + ["Bo"] * 11 + ["unknown", "wrong"], mentions={"Bo": 3, "Cy": 2, "Di": 0})
    assert [(one.name, one.seconds, one.mentions) for one in found.characters] == [("Bo", 11, 3), ("Ann", 1, 0)]
    assert found.characters[0].faces == ["1", "3", "5", "7", "9", "11"]
    assert [one.faces for one in found.strangers] == [["12"]]
    assert found.unseen == ["Cy"]


def test_a_trajectory_of_two_people_is_shown_for_neither(gallery):
    assert [one.faces for one in gallery(["Ann", "Ann", "Bo"], split=["0", "2"]).characters] == [["1"], []]


def test_whom_review_found_in_a_piece_of_a_trajectory_is_not_said_to_have_no_face(gallery):
    assert gallery(["Ann"], mentions={"Cy": 2, "Di": 1}, split=["0"]).unseen == ["Di"]


@pytest.mark.parametrize("budget", [24, 81, 7500])
def test_a_large_cast_keeps_to_the_budget_of_faces_and_is_still_counted(gallery, budget):
    found = gallery([f"c{n % 90}" for n in range(900)] + ["unknown"] * 300, budget)
    assert 24 <= len(found.faces) <= budget
    assert found.characters and found.strangers
    assert (found.character_count, found.stranger_count) == (90, 300)


def test_a_movie_without_faces_has_an_empty_gallery(gallery):
    found = gallery([], mentions={"Ann": 1})
    assert (found.faces, found.unseen) == ([], ["Ann"])
