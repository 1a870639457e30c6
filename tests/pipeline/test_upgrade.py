"""A project as 0.2.0 made it, with a decision in that version's format."""

import io
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from mvad_names.boxes import FACE
from mvad_names.files import digest
from mvad_names.params.section import read_document

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
RELEASED = "29a01b9"
TEMPLATE = "dvc.yaml", "params.yaml", "stages", "pipelines", ".gitignore"


def turn_back(root):
    archive = subprocess.run(["git", "archive", RELEASED, *TEMPLATE], cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        pytest.skip("this copy lacks the history")
    shutil.rmtree(root / "stages")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as released:
        released.extractall(root)
    code = [*root.glob("dvc.yaml"), *root.glob("stages/**/*.py"), *root.glob("pipelines/*/dvc.yaml")]
    files = {path.relative_to(root).as_posix(): digest(path.read_text())[:16] for path in code}
    (root / "mvad-names.json").write_text(json.dumps({"version": "0.2.0", "files": files}))


def test_a_project_of_0_2_0_runs_after_an_upgrade_and_keeps_its_values_and_decisions(project):
    video = pd.read_parquet(project.data / "ingest/videos.parquet").iloc[0]
    boxes = pd.read_parquet(project.data / "track/boxes.parquet").query("video == @video.video")
    face = boxes[boxes["trajectory"] == boxes["trajectory"].iloc[0]]
    marks = face[FACE].assign(time=face["frame"] / video["fps"])[["time", *FACE]].to_numpy().tolist()
    decision = {"format": 1, "id": "1", "at": "2026-12-01T10:00:00Z", "reviewer": "A", "movie": video["movie"]}
    decision["faces"] = [{"label": "Zed", "video": video["video"], "sha256": video["sha256"], "marks": marks}]
    (project.data / "review").mkdir(exist_ok=True)
    (project.data / "review/a.jsonl").write_text(json.dumps(decision) + "\n")
    weights = read_document(project.root / "params.yaml")["embed"]["weights"]
    turn_back(project.root)
    project.set("embed.weights", weights)
    project.set("name.confidence", 0.75)

    project.run("mvad-names", "upgrade")
    project.repro()

    assert not list(project.root.rglob("*.orig"))
    assert read_document(project.root / "params.yaml")["name"]["confidence"] == 0.75
    project.run("mvad-names", "verify", "data/release")
    labels = pd.read_parquet(project.data / "annotate/labels.parquet")
    assert labels.query("origin == 'review'")[["trajectory", "label"]].to_numpy().tolist() == [
        [face["trajectory"].iloc[0], "Zed"]
    ]
