"""Ablations through real DVC."""

import json
import shutil

import pytest

from mvad_names.boxes import FACE
from mvad_names.decisions.log import Log
from mvad_names.decisions.records import mark_face
from mvad_names.demo.truth import true_people
from mvad_names.tables.naming import ACCURACY, TABLE_2
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def trained(finished_project, tmp_path_factory, train_quickly):
    """The small demo as footage inside the project, reviewed: its captions alone name too few faces to train on."""
    project = finished_project.copy(tmp_path_factory.mktemp("trained") / "project")
    boxes = BOXES.read(project.data).merge(VIDEOS.read(project.data))
    labels = true_people(project.data / "demo", BOXES.read(project.data)).set_index("trajectory")["label"]
    log = Log(project.data / "review")
    for movie, own in boxes.groupby("movie"):
        faces = [
            mark_face(
                labels[trajectory], *rows.iloc[0][["video", "sha256"]], rows["time"].to_numpy(), rows[FACE].to_numpy()
            )
            for trajectory, rows in own.groupby("trajectory")
        ]
        log.append("test", movie, faces=faces)
    shutil.copytree(project.data / "demo" / "movies", project.root / "footage")
    project.set("source", "footage")
    train_quickly(project)
    project.repro("evaluate")
    project.run("git", "add", "--all")
    project.run("git", "commit", "--message", "Review the faces")
    return project


@pytest.fixture
def project(trained, tmp_path):
    return trained.copy(tmp_path / "project")


def diff(project, kind, *revisions):
    return json.loads(project.run("dvc", kind, "diff", *revisions, "--json").stdout)


def test_an_experiment_reruns_only_what_its_parameter_touches_and_can_be_compared(project):
    printed = project.run("dvc", "exp", "run", "evaluate", "--name", "triplet", "-S", "train.loss=triplet").stdout
    ran = [line.split("'")[1] for line in printed.splitlines() if line.startswith("Running stage")]
    assert ran == ["ingest", "train", "evaluate"]

    assert diff(project, "params") == {"params.yaml": {"train.loss": {"old": "proposed", "new": "triplet"}}}
    assert diff(project, "metrics")["metrics/train.json"]["loss"]["diff"] != 0
    plots = diff(project, "plots")["data"]
    assert {f"metrics/plots/{name}.csv" for name in ("accuracy", "calibration", "loss")} <= set(plots)
    assert set(plots["metrics/plots/loss.csv"][0]["revisions"]) == {"HEAD", "workspace"}
    shown = project.run("dvc", "exp", "show", "--csv").stdout
    assert "test.default" in shown
    assert any(line.startswith("triplet") for line in shown.splitlines())


def test_a_queued_experiment_finds_footage_inside_the_project_and_commits_none(project):
    project.run("dvc", "exp", "run", "evaluate", "--queue", "--name", "svm", "-S", "evaluate.classifier=svm")
    project.run("dvc", "exp", "run", "--run-all")

    printed = project.run("dvc", "queue", "logs", "svm").stdout
    assert "Running stage 'evaluate'" in printed
    assert "Running stage 'track'" not in printed
    assert "Running stage 'train'" not in printed
    changes = diff(project, "params", "HEAD", "svm")
    assert changes["params.yaml"]["evaluate.classifier"]["new"] == "svm"
    assert ".mp4" not in project.run("git", "log", "--all", "--name-only").stdout


def test_table_2_has_every_loss_and_classifier_and_agrees_with_evaluate(project):
    project.set("evaluate.seeds", 2)
    assert project.repro("pipelines/paper/dvc.yaml")[-1].endswith("table2")
    table = TABLE_2.read(project.data).query("subset == 'all'")
    assert set(table["loss"]) == {"proposed", "siamese", "triplet", "binary2", "binary4", "random"}
    assert len(table) == 6 * 3 * 2
    assert (table["accuracy"].between(table["low"], table["high"])).all()
    chance = ACCURACY.read(project.data).query("method == 'random' and subset == 'all' and group == 'all'")
    assert len(table.query("loss == 'random'").merge(chance, on=["split", "mentions", "accuracy"])) == 3 * 2
