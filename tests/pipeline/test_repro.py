"""`dvc repro` from video to release, on a small demo."""

import json
import re

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from mvad_names.demo.truth import true_people

CONTRACT = {
    "track/boxes": "movie video trajectory frame x_min y_min x_max y_max",
    "track/tracks": "track trajectory first_frame",
    "cluster/clusters": "movie trajectory cluster",
    "mentions/mentions": "movie clip start end character verb",
    "annotate/labels": "trajectory label origin confidence train_label",
    "split/split": "movie clip split",
    "name/names": "movie clip start character confidence trajectory",
}


def table(project, name):
    return pd.read_parquet(project.data / f"{name}.parquet")


@pytest.mark.parametrize("name", CONTRACT)
def test_each_table_opens_with_pandas(finished_project, name):
    assert len(table(finished_project, name)[CONTRACT[name].split()])


def test_clusters_and_names_mostly_follow_the_truth(finished_project):
    """Mostly, as a dozen captions a movie are little evidence, and FaceNet finds some drawings alike."""
    truth = true_people(finished_project.data / "demo", table(finished_project, "track/boxes"))
    faces = truth.merge(table(finished_project, "cluster/clusters")[["trajectory", "cluster"]])
    assert adjusted_rand_score(faces["cluster"].str.split("/").str[0] + faces["person"], faces["cluster"]) > 0.8
    labels = table(finished_project, "annotate/labels").set_index("trajectory")["label"]
    named = labels[labels != "unknown"]
    assert len(named) > len(labels) / 4
    assert (named == truth.set_index("trajectory")["label"][named.index]).mean() > 0.9


def test_a_second_run_only_scans(project):
    assert project.repro() == ["ingest"]
    assert project.run("git", "status", "--short").stdout == ""


@pytest.mark.slow
def test_an_edited_caption_decodes_no_video(project):
    captions = next(project.data.glob("demo/movies/*/captions.tsv"))
    captions.write_text(captions.read_text().replace(".\n", " as SOMEONE watches.\n", 1))
    assert project.repro("actions", "annotate") in (
        ["ingest", "mentions", "split", "annotate"],
        ["ingest", "mentions", "annotate"],
    )


def test_a_misspelt_parameter_is_named_before_any_work(new_project):
    project = new_project()
    project.set("track.min_fase", 0.1)
    printed = project.run("dvc", "repro", check=False).stdout
    assert "`track.min_fase` is no parameter" in printed
    assert "Traceback" not in printed
    assert not (project.data / "demo").exists()


@pytest.mark.slow
@pytest.mark.parametrize("lacking", ["captions", "faces"])
def test_a_source_that_lacks_something_finishes_and_says_so(lacking, finished_project, new_project, tmp_path):
    import numpy as np

    from mvad_names.video.writer import write_video

    (movie := tmp_path / "M").mkdir()
    if lacking == "captions":
        (movie / "a.mp4").symlink_to(min(finished_project.data.glob("demo/movies/*/*_001.mp4")))
    else:
        write_video(movie / "a.mp4", np.zeros((20, 90, 160, 3), np.uint8), 25)
        (movie / "captions.tsv").write_text("a\tSOMEONE<Ann> waves as SOMEONE leaves.\n")
    (movie / "empty.mp4").touch()
    project = new_project(tmp_path)
    printed = project.run("dvc", "repro").stdout
    assert "Skipped M/empty.mp4" in printed
    assert "Traceback" not in printed
    assert json.loads((project.root / "metrics/ingest.json").read_text())["skipped"] == 1
    notes = [note for path in project.data.glob("*/notes.json") for note in json.loads(path.read_text())]
    assert any(re.search("train|matcher", note) for note in notes)
    project.run("mvad-names", "verify", "data/release")


def test_check_names_each_bad_file_and_estimates_the_run(finished_project, new_project, tmp_path):
    (movie := tmp_path / "M").mkdir()
    for number, clip in enumerate(sorted(finished_project.data.glob("demo/movies/*/*_00[12].mp4"))):
        (movie / f"{number}.mp4").symlink_to(clip)
    (movie / "text.mp4").write_text("not a video")
    (movie / "captions.tsv").write_text("0\tAnn waves.\n1\tAnn sits.\nlost\tAnn leaves.\n")
    project = new_project(tmp_path)
    done = project.run("mvad-names", "check", check=False)
    assert done.returncode == 1
    assert re.search(r"M/text.mp4: .*\n.*lost.*\nMovies: 1. Videos: 2.*Skipped: 2.\nA first run takes", done.stdout)

    for name in ("2", "3"):
        (movie / f"{name}.mp4").touch()
    assert "error: 3 of 5 files are unusable" in project.run("dvc", "repro", check=False).stdout
