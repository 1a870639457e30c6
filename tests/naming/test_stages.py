"""The four stages, run alone on made-up tables."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mvad_names.project.new_mentions import name_new_mentions
from mvad_names.tables.captions import CLIPS, MENTIONS, SPLIT
from mvad_names.tables.faces import CLUSTERS, CUTS, EMBEDDINGS
from mvad_names.tables.naming import ACCURACY, LABELS, NAMES, PREDICTIONS, VERB_SCORES
from mvad_names.tables.tracks import BOXES, TRACKS, TRAJECTORIES

pytestmark = pytest.mark.slow

STAGES = ("annotate", "train", "evaluate", "name")


def run_stages(project, stages=STAGES):
    return "".join(project.run("python", f"stages/{stage}.py").stdout for stage in stages)


@pytest.fixture(scope="module")
def made_up(new_project, tmp_path_factory, train_quickly):
    project = new_project(tmp_path_factory.mktemp("source"))
    script = Path(__file__).parents[2] / "benchmarks" / "made_up.py"
    project.run("python", script, project.root, "--movies=2", "--clips=150", "--faces=2", "--cast=6", "--width=32")
    train_quickly(project)
    run_stages(project)
    return project


@pytest.fixture
def project(made_up, tmp_path):
    return made_up.copy(tmp_path / "project")


def test_the_default_beats_each_baseline(made_up):
    found = ACCURACY.read(made_up.data).query("subset == 'all' and group == 'all'").groupby("method")["accuracy"].mean()
    assert found.idxmax() == "default"
    assert found["random"] == pytest.approx(1 / 6)


def test_shuffling_the_hidden_names_changes_no_prediction(project):
    def answers():
        predictions = PREDICTIONS.read(project.data)
        guesses = predictions.drop(columns=["character", "right"])
        return predictions["character"], guesses, LABELS.read(project.data)["train_label"]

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
    assert " torch\n" not in printed
    run_stages(project, ["evaluate"])
    assert set(ACCURACY.read(project.data)["method"]) == {"default", "prominent", "frequent", "random"}


def test_one_movie_is_named_without_the_papers_network(project):
    MENTIONS.write(project.data, MENTIONS.read(project.data, "MOVIE_000"))
    assert "see `train.network`" in run_stages(project, ["train", "evaluate"])
    assert VERB_SCORES.read(project.data)["score"].std() > 0
    assert "paper" not in set(ACCURACY.read(project.data)["method"])


def test_mentions_from_elsewhere_are_named_as_the_stage_names_them(made_up):
    data = made_up.data
    names = NAMES.read(data)
    movie = names["movie"][0]
    found = name_new_mentions(
        data, movie, CLIPS.read(data, movie), MENTIONS.read(data, movie), 0.6, made_up.root / "glove.txt"
    )
    pd.testing.assert_frame_equal(found, names[names["movie"] == movie], check_dtype=False, atol=1e-3)
