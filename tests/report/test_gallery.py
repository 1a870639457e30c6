import pandas as pd
import pytest

from mvad_names.report.gallery import make_gallery


def gallery(labels, budget=100, mentions=None, pieces=()):
    """Trajectory `n` has the nth label, lasts a second, and is the nth most typical. Unknown ones are all apart."""
    faces = pd.DataFrame({"trajectory": map(str, range(len(labels))), "label": labels}, dtype="str")
    faces = faces.assign(start=0, end=1, origin="auto", confidence=0.5)
    whole = faces[~faces.trajectory.isin(pieces)].assign(guess=None, guess_confidence=0.0, toss_up=False)
    clusters = whole.assign(cluster="m/" + whole.trajectory, distance=whole.index)
    characters = pd.DataFrame((mentions or {}).items(), columns=["character", "mentions"])
    return make_gallery("m", faces, whole, clusters, characters, budget)


def test_characters_come_by_screen_time_with_faces_from_the_most_typical_to_the_least():
    found = gallery(["Ann"] + ["Bo"] * 11 + ["unknown", "wrong"], mentions={"Bo": 3, "Cy": 2, "Di": 0})
    assert [(one.name, one.seconds, one.mentions) for one in found.characters] == [("Bo", 11, 3), ("Ann", 1, 0)]
    assert found.characters[0].faces == ["1", "3", "5", "7", "9", "11"]
    assert [one.faces for one in found.strangers] == [["12"]]
    assert found.unseen == ["Cy"]


def test_a_piece_of_a_trajectory_is_counted_but_not_shown():
    found = gallery(["Ann", "Ann", "Bo", "unknown"], mentions={"Bo": 2, "Di": 1}, pieces=["0", "2", "3"])
    assert [(one.trajectories, one.faces) for one in found.characters] == [(2, ["1"]), (1, [])]
    assert (found.stranger_count, found.unseen) == (1, ["Di"])


@pytest.mark.parametrize("budget", [24, 81, 7500])
def test_a_large_cast_keeps_to_the_budget_of_faces_and_is_still_counted(budget):
    found = gallery([f"c{n % 90}" for n in range(900)] + ["unknown"] * 300, budget)
    assert 24 <= len(found.faces) <= budget
    assert found.characters and found.strangers
    assert (found.character_count, found.stranger_count) == (90, 300)


def test_a_movie_without_faces_has_an_empty_gallery():
    found = gallery([], mentions={"Ann": 1})
    assert (found.faces, found.unseen) == ([], ["Ann"])
