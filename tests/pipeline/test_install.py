"""The package as users get it: outside the checkout, from a wheel or from Git."""

import os
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_reaches_a_release_and_survives_an_upgrade(origin, finished_project, tmp_path):
    # The new environment borrows this one's dependencies, but not its editable install.
    venv.create(environment := tmp_path / "venv")
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    pip = [environment / "bin/python", "-m", "pip", "--quiet"]
    build = ["--no-deps", "--no-build-isolation"]
    if origin == "wheel":
        subprocess.run([sys.executable, "-m", "pip", "--quiet", "wheel", *build, "-w", tmp_path, CHECKOUT], check=True)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{CHECKOUT.as_uri()}"
    subprocess.run([*pip, "install", "--ignore-installed", *build, package], check=True)

    (movie := tmp_path / "source/M").mkdir(parents=True)
    (movie / "a.mp4").symlink_to(min(finished_project.data.glob("demo/movies/*/*_001.mp4")))
    (movie / "captions.tsv").write_text("a\tSOMEONE<Ann> waves.\n")
    (root := tmp_path / "project").mkdir()
    project = type(finished_project)(root)
    env = {"PATH": f"{environment / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    assert str(packages) in project.run("python", "-c", "import mvad_names; print(mvad_names.__file__)", env=env).stdout
    project.run("mvad-names", "init", ".", "--source", movie.parent, env=env)
    project.set("embed.weights", "stand-in")
    project.repro(env=env)
    project.run("mvad-names", "verify", "data/release", env=env)
    assert (root / "dvc.yaml").read_bytes() == (packages / "mvad_names/template/dvc.yaml").read_bytes()

    for changed in ("faces/embed.py", "template/stages/split.py"):
        with (packages / "mvad_names" / changed).open("a") as file:
            file.write("UPGRADED = True\n")
    params = (root / "params.yaml").read_bytes()
    project.run("mvad-names", "upgrade", env=env)
    assert (root / "params.yaml").read_bytes() == params
    assert sorted(project.repro("embed", "split", env=env)) == ["embed", "ingest", "split"]
