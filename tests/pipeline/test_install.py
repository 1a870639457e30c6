"""The package as users get it: outside the checkout, with the latest libraries, and with no model at hand."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch

from mvad_names.models.weights import FACENET_FILES

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


def uv(*arguments):
    return subprocess.run(["uv", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@pytest.mark.parametrize("origin", ["git", "wheel"])
def test_a_fresh_install_takes_real_film_to_a_release(origin, shared_data, facenet_weights, project_at, tmp_path):
    if origin == "wheel":
        uv("build", "--quiet", "--wheel", "--out-dir", tmp_path, CHECKOUT)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{CHECKOUT.as_uri()}"
    uv("venv", "--quiet", "--python", sys.executable, environment := tmp_path / "venv")
    uv("pip", "install", "--quiet", "--python", environment, package)
    (packages,) = environment.glob("lib/*/site-packages")

    caches = {name: str(tmp_path / name) for name in ("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "TORCH_HOME")}
    path = os.pathsep.join([str(environment / "bin"), os.defpath])
    env = caches | {"PATH": path, "PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}
    project = project_at(tmp_path / "project")
    assert str(packages) in project.run("python", "-c", "import mvad_names; print(mvad_names.__file__)", env=env).stdout
    project.run("mvad-names", "init", ".", "--source", shared_data / "film/movies", env=env)

    # FaceNet in the format of its published files: once where its download would be, and once as a user's own file.
    if origin == "git":
        (weights := tmp_path / "TORCH_HOME/checkpoints" / FACENET_FILES["vggface2"][0]).parent.mkdir(parents=True)
    else:
        project.set("embed.weights", (weights := project.root / "facenet.weights").name)
    torch.save(torch.load(facenet_weights), weights, _use_new_zipfile_serialization=False)

    project.repro(env=env)
    project.run("mvad-names", "verify", "data/release", "--source", shared_data / "film/movies", env=env)
    assert {"Engineer", "Sniper"} <= set(pd.read_parquet(project.data / "annotate/labels.parquet")["label"])
    assert weights.name not in project.run("git", "status", "--short").stdout

    for changed in ("faces/cluster.py", "template/stages/split.py"):
        with (packages / "mvad_names" / changed).open("a") as file:
            file.write("UPGRADED = True\n")
    params = (project.root / "params.yaml").read_bytes()
    project.run("mvad-names", "upgrade", env=env)
    assert (project.root / "params.yaml").read_bytes() == params
    assert sorted(project.repro("cluster", "split", env=env)) == ["cluster", "ingest", "split"]
