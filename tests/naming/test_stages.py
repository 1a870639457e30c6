"""The four stages on a project, and ablations through real DVC."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

from mvad_names.naming.new_mentions import name_new_mentions
from mvad_names.tables.captions import CLIPS, MENTIONS, SPLIT
from mvad_names.tables.faces import CLUSTERS, CUTS, EMBEDDINGS
from mvad_names.tables.naming import ACCURACY, LABELS, NAMES, PREDICTIONS, TABLE_2
from mvad_names.tables.tracks import BOXES, TRACKS, TRAJECTORIES

pytestmark = pytest.mark.slow

STAGES = ("annotate", "train", "evaluate", "name")


def run_stages(project, stages=STAGES):
    return "".join(project.run("python", f"stages/{stage}.py").stdout for stage in stages)


def test_shuffling_the_hidden_names_changes_no_prediction(project):
    def answers():
        predictions = PREDICTIONS.read(project.data)
        return predictions["character"], predictions.drop(columns="character"), LABELS.read(project.data)["train_label"]

    names, predictions, labels = answers()
    assert "paper" in set(predictions["method"])
    mentions = MENTIONS.read(project.data).merge(SPLIT.read(project.data), how="left")
    hidden = mentions[mentions["split"].isin(["val", "test"])].dropna(subset="character")
    mentions.loc[hidden.index, "character"] = hidden.groupby("movie")["character"].transform(lambda n: np.roll(n, 1))
    MENTIONS.write(project.data, mentions)
    run_stages(project, STAGES[:3])

    new_names, new_predictions, new_labels = answers()
    assert not new_names.equals(names)
    pd.testing.assert_frame_equal(new_predictions, predictions)
    assert new_labels.equals(labels)


@pytest.mark.parametrize(
    ("emptied", "said"),
    [
        ((MENTIONS, SPLIT), "Nothing was evaluated"),
        ((TRAJECTORIES, BOXES, TRACKS, EMBEDDINGS, CLUSTERS, CUTS), "none was found"),
    ],
    ids=["no mentions", "no faces"],
)
def test_a_source_that_lacks_something_finishes_and_says_so(project, emptied, said):
    for table in emptied:
        table.write(project.data, table.empty())
    printed = run_stages(project)
    assert said in printed
    assert "was not trained" in printed
    assert len(NAMES.read(project.data)) == MENTIONS.read(project.data)["character"].isna().sum()


def test_a_single_verb_trains_nothing_and_imports_no_torch(project):
    MENTIONS.write(project.data, MENTIONS.read(project.data).assign(verb="speak"))
    printed = project.run("python", "-X", "importtime", "stages/train.py").stdout
    assert 'the one verb "speak"' in printed
    assert "torch" not in printed
    run_stages(project, ["evaluate"])
    assert set(ACCURACY.read(project.data)["method"]) == {"default", "prominent", "frequent", "random"}


def test_mentions_from_elsewhere_are_named_as_the_stage_names_them(finished_project):
    data = finished_project.data
    names = NAMES.read(data)
    movie = names["movie"][0]
    found = name_new_mentions(data, movie, CLIPS.read(data, movie), MENTIONS.read(data, movie), 0.6)
    pd.testing.assert_frame_equal(found, names[names["movie"] == movie], check_dtype=False, atol=1e-3)


def test_an_experiment_reruns_only_what_its_parameter_touches_and_can_be_compared(project):
    printed = project.run("dvc", "exp", "run", "evaluate", "--name", "triplet", "-S", "train.loss=triplet").stdout
    ran = [line.split("'")[1] for line in printed.splitlines() if line.startswith("Running stage")]
    assert ran == ["ingest", "train", "evaluate"]

    def diff(kind):
        return json.loads(project.run("dvc", kind, "diff", "--json").stdout)

    assert diff("params") == {"params.yaml": {"train.loss": {"old": "proposed", "new": "triplet"}}}
    assert diff("metrics")["metrics/train.json"]["loss"]["diff"] != 0
    plots = diff("plots")["data"]
    assert {f"metrics/plots/{name}.csv" for name in ("accuracy", "calibration", "loss")} <= set(plots)
    assert set(plots["metrics/plots/loss.csv"][0]["revisions"]) == {"HEAD", "workspace"}
    shown = project.run("dvc", "exp", "show", "--csv").stdout
    assert "test.default" in shown
    assert any(line.startswith("triplet") for line in shown.splitlines())


def test_a_queued_experiment_finds_footage_inside_the_project_and_commits_none(project):
    shutil.copytree(project.data / "demo" / "movies", project.root / "footage")
    project.set("source", "footage")
    project.repro("ingest")
    project.run("git", "commit", "--all", "--message", "Bring the footage in")
    project.run("dvc", "exp", "run", "evaluate", "--queue", "--name", "svm", "-S", "evaluate.classifier=svm")
    project.run("dvc", "exp", "run", "--run-all")

    printed = project.run("dvc", "queue", "logs", "svm").stdout
    assert "Running stage 'evaluate'" in printed
    assert "Running stage 'track'" not in printed
    assert "Running stage 'train'" not in printed
    changes = json.loads(project.run("dvc", "params", "diff", "HEAD", "svm", "--json").stdout)
    assert changes["params.yaml"]["evaluate.classifier"]["new"] == "svm"
    assert ".mp4" not in project.run("git", "log", "--all", "--name-only").stdout


def test_table_2_has_every_loss_and_classifier_and_agrees_with_evaluate(project):
    for key, value in (("train.max_steps", 5), ("evaluate.seeds", 2)):
        project.set(key, value)
    assert project.repro("pipelines/paper/dvc.yaml")[-1].endswith("table2")
    table = TABLE_2.read(project.data).query("subset == 'all'")
    assert set(table["loss"]) == {"proposed", "siamese", "triplet", "binary2", "binary4", "random"}
    assert len(table) == 6 * 3 * 2
    assert (table["accuracy"].between(table["low"], table["high"])).all()
    chance = ACCURACY.read(project.data).query("method == 'random' and subset == 'all' and group == 'all'")
    assert len(table.query("loss == 'random'").merge(chance, on=["split", "mentions", "accuracy"])) == 3 * 2
