"""Fixtures that every subject shares: real data where it is at hand, and projects driven through real DVC."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from mvad_names.params.edit import set_param
from mvad_names.params.section import read_document

CHECKOUT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
os.environ |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "DVC_NO_ANALYTICS": "1"}
os.environ |= {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
os.environ.pop("MVAD_NAMES_SCHEDULER", None)


class Project:
    """A project, used as a user would."""

    def __init__(self, root):
        self.root, self.data = root, root / "data"

    def run(self, *command, check=True, env=None):
        """Returns the finished process, with stderr folded into stdout."""
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.root,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert not (check and done.returncode), done.stdout[-4000:]
        return done

    def set(self, key, value):
        set_param(self.root / "params.yaml", key, value)

    def repro(self, *targets, env=None):
        """Returns the stages that ran, or that DVC restored from an earlier run."""
        printed = self.run("dvc", "repro", *targets, env=env).stdout
        return re.findall(r"^(?:Running stage|Stage) '(.+?)'(?::| is cached)", printed, re.MULTILINE)

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return Project(root)


def make_project(root, source=None):
    """The face model is never downloaded: it is the file in FACENET_WEIGHTS, or else the stand-in."""
    root.mkdir(parents=True, exist_ok=True)
    project = Project(root)
    project.run("mvad-names", "init", root, *(["--source", source] if source else []))
    weights = os.environ.get("FACENET_WEIGHTS")
    project.set("embed.weights", str(Path(weights).resolve()) if weights else "stand-in")
    return project


@pytest.fixture(scope="session")
def shared_data():
    if not (folder := CHECKOUT.parent / "shared" / "data").is_dir():
        pytest.skip("the real test data is not at ../shared/data")
    return folder


@pytest.fixture(scope="session")
def facenet_weights():
    if not (path := os.environ.get("FACENET_WEIGHTS")):
        pytest.skip("FACENET_WEIGHTS does not name a FaceNet state dict")
    return Path(path).resolve()


@pytest.fixture(scope="session")
def defaults():
    """`defaults(TrackParams, min_face=20)` is that section as shipped, with changes."""
    document = read_document(CHECKOUT / "params.yaml")
    return lambda section, **changes: section.of({section.key: document[section.key] | changes})


@pytest.fixture(scope="session")
def project_at():
    """`project_at(root)` drives a folder that the test itself makes a project of."""

    def at(root):
        root.mkdir(exist_ok=True)
        return Project(root)

    return at


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    """`new_project(source)` is a fresh project that has not been run."""
    return lambda source=None: make_project(tmp_path_factory.mktemp("project"), source)


@pytest.fixture(scope="session")
def finished_project(new_project, tmp_path_factory):
    """A small demo, run to the end and committed. It is shared, so only read it.

    MVAD_NAMES_TEST_PROJECT may name one from an earlier test run, so that only its stale stages run.
    """
    from mvad_names.demo.draw import draw_demo

    if kept := os.environ.get("MVAD_NAMES_TEST_PROJECT"):
        project = Project(Path(kept)).copy(tmp_path_factory.mktemp("kept") / "project")
        project.run("mvad-names", "upgrade")
    else:
        project = new_project()
        draw_demo(project.data / "demo", seed=0, movies=2, clips=14)
    project.repro()
    project.run("git", "add", "--all")
    project.run("git", "commit", "--allow-empty", "--message", "Run the pipeline")
    return project


@pytest.fixture
def project(finished_project, tmp_path):
    """A private copy of `finished_project`."""
    return finished_project.copy(tmp_path / "project")


@pytest.fixture
def dask_scheduler():
    """`dask_scheduler()` starts a real scheduler and two worker processes on loopback, and returns the address."""
    from distributed import LocalCluster

    clusters = []

    def start():
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
        clusters.append(LocalCluster(n_workers=2, threads_per_worker=1, **loopback))
        return clusters[-1].scheduler_address

    yield start
    for cluster in clusters:
        cluster.close()
