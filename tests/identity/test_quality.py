import pandas as pd
import pytest

from mvad_names.identity.quality import quality


def test_labels_and_clusters_are_scored_against_review():
    faces = pd.DataFrame(
        [
            (0, "Ann", "Ann"),
            (0, "Ann", "Ann"),
            (0, "Bob", "Ann"),
            (1, "Ann", "unknown"),
            (2, "Ann", "unknown"),
            (3, "wrong", "Bob"),
        ],
        columns=["cluster", "label", "automatic"],
    )
    expected = {"label_precision": 2 / 4, "label_recall": 2 / 5, "cluster_precision": 1 / 3, "cluster_recall": 1 / 6}
    assert quality(faces.assign(movie="m")) == pytest.approx(expected | {"false_faces": 1 / 6})
    assert quality(faces[5:].assign(movie="m")) == {"label_precision": 0, "false_faces": 1}
