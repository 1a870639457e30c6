"""Every stage on real footage: 80 seconds of Tears of Steel (Blender Foundation, CC BY 3.0)."""

import pandas as pd
import pytest

from mvad_names.boxes import FACE, iou

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def film(shared_data, facenet_weights, new_project):
    project = new_project(shared_data / "film/movies")
    project.repro()
    return project


@pytest.fixture(scope="module")
def faces(film, shared_data):
    """The model-labelled faces, each with the trajectory that covers it, if any."""
    truth = pd.read_csv(shared_data / "film/faces.csv").query("label not in ('wrong', 'unsure')").reset_index()
    pairs = truth.merge(pd.read_parquet(film.data / "track/boxes.parquet"), on="frame", suffixes=("_true", ""))
    hits = pairs[iou(pairs[FACE], pairs[[f"{side}_true" for side in FACE]]) > 0.5].drop_duplicates("index")
    return truth.merge(hits[["index", "trajectory"]], how="left").rename(columns={"label": "person"})


def test_nearly_every_face_is_tracked(faces):
    assert faces["trajectory"].notna().mean() >= 0.95


def test_no_cluster_holds_two_people(film, faces):
    clustered = faces.merge(pd.read_parquet(film.data / "cluster/clusters.parquet", columns=["trajectory", "cluster"]))
    assert clustered["person"].nunique() == 6
    assert clustered.groupby("cluster")["person"].nunique().max() == 1


def test_each_person_is_named_rightly_or_not_at_all(film, faces):
    labelled = faces.merge(pd.read_parquet(film.data / "annotate/labels.parquet"))
    named = labelled[labelled["label"] != "unknown"]
    assert set(named["label"]) >= {"Engineer", "Technician", "Scientist", "Sniper"}  # Thom and Celia are never apart
    assert named["label"].tolist() == named["person"].tolist()
