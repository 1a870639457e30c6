import pandas as pd

from mvad_names.decisions.pieces import in_pieces, piece_of

PARTS = pd.DataFrame(
    [("a", 50, 110, "unknown", 0), ("a", 10, 49, "Ana", 2), ("elsewhere", 0, 9, "Cy", 1)],
    columns=["trajectory", "first_frame", "last_frame", "label", "reviewers"],
)


def test_a_piece_has_its_own_frames_times_and_label_and_the_rest_of_its_trajectory():
    rows = pd.DataFrame({"trajectory": ["a", "b"], "video": ["v", "w"], "first_frame": 10, "last_frame": 110})
    rows = rows.assign(start=1.0, end=11.0, label="Bo", origin="auto")
    found = in_pieces(rows, PARTS).set_index("piece")
    assert found.loc["b"].tolist() == ["b", "w", 10, 110, 1, 11, "Bo", "auto"]
    assert found.loc["a.1"].tolist() == ["a", "v", 10, 49, 1, 4.9, "Ana", "review"]
    assert found.loc["a.2"].tolist() == ["a", "v", 50, 110, 5, 11, "unknown", "auto"]
    assert len(found) == 3


def test_a_box_is_in_one_piece_and_a_track_across_a_split_is_in_none():
    rows = pd.DataFrame({"trajectory": ["a", "b", "a", "a"], "frame": [34, 34, 35, 50]}, index=[7, 7, 2, 0])
    assert piece_of(rows, PARTS).tolist() == ["a.1", "b", "a.1", "a.2"]
    assert piece_of(rows, PARTS, frames=16).fillna("none").tolist() == ["a.1", "b", "none", "a.2"]
