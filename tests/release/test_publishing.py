"""Releases of the demo, with real Git and DVC."""

import json
import os
import pickle
import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mvad_names
from mvad_names.release.manifest import checksums
from mvad_names.release.verify import verify, verify_source

pytestmark = pytest.mark.slow

REVIEWER = "Reviewer Zq7"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def publish(project):
    project.run("git", "add", "--all")
    project.run("git", "commit", "--message", "Release")
    project.run("git", "tag", "v1")
    project.run("dvc", "push")


def assert_fetched_alike(project, elsewhere):
    project.run("git", "clone", "--branch", "v1", project.root, elsewhere / "clone")
    type(project)(elsewhere / "clone").run("dvc", "pull", "release")
    type(project)(elsewhere).run("dvc", "get", project.root.as_uri(), "data/release", "--rev", "v1", "--out", "got")
    made = contents(project.data / "release")
    assert contents(elsewhere / "clone/data/release") == made
    assert contents(elsewhere / "got") == made


def hide_cache(project):
    """`dvc get` would rather copy from a local repository's cache than go to the remote."""
    (project.root / ".dvc/cache").rename(project.root.parent / "hidden")


@pytest.fixture
def s3(monkeypatch, tmp_path):
    """The address of an S3 server on loopback, which has a bucket `releases`. The user's AWS settings are not read."""
    import boto3
    from moto.server import ThreadedMotoServer

    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    address = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    settings = {"ACCESS_KEY_ID": "dummy", "SECRET_ACCESS_KEY": "dummy", "DEFAULT_REGION": "us-east-1"}
    settings |= {"EC2_METADATA_DISABLED": "true", "ENDPOINT_URL": address}
    settings |= dict.fromkeys(["CONFIG_FILE", "SHARED_CREDENTIALS_FILE"], str(tmp_path / "absent"))
    for name, value in settings.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    try:
        boto3.Session().client("s3", endpoint_url=address).create_bucket(Bucket="releases")
        yield address
    finally:
        server.stop()


@pytest.fixture(scope="module")
def imported(finished_project, tmp_path_factory):
    """The demo, run again on its own official files, with one broken video more. Only read it."""
    project, official = finished_project.copy(tmp_path_factory.mktemp("imported") / "project"), "data/release/official"
    lists = [word for name in ("train", "val", "test") for word in (f"--{name}", f"{official}/{name}.txt")]
    captions = ["--captions", f"{official}/captions"]
    project.run("mvad-names", "import", f"{official}/mvad-names.pkl", *captions, *lists, "--reviewer", REVIEWER)
    (min((project.data / "demo/movies").iterdir()) / "broken.mp4").write_bytes(b"no video")
    project.set("split.seed", 7)  # the imported lists, not the seed, must hold the clips
    project.repro()
    return project


def test_the_official_files_imported_again_give_the_same_tracks_labels_and_splits(finished_project, imported):
    first, second = (mvad_names.load(project.data / "release") for project in (finished_project, imported))
    before, after = (pickle.loads((each.root / "official/mvad-names.pkl").read_bytes()) for each in (first, second))
    assert all(movie["videos"] for movie in before.values())
    assert after == before
    assert (set(second.boxes.method), set(second.trajectories.origin)) == ({"given"}, {"review"})
    pd.testing.assert_frame_equal(second.splits, first.splits)
    assert second.captions.tagged.tolist() == first.captions.tagged.tolist()
    assert len(second.links) == len(first.links) > 0


def test_the_pipelines_releases_are_sound_and_count_a_skipped_file(finished_project, imported):
    for project, skipped in ((finished_project, 0), (imported, 1)):
        release = mvad_names.load(project.data / "release")
        assert [*verify(release), *verify_source(release, project.data / "demo/movies")] == []
        assert release.manifest.skipped.files == skipped


def test_a_push_uploads_only_the_release_and_a_clone_gets_the_same_bytes(imported, tmp_path):
    project = imported.copy(tmp_path / "project")
    project.run("dvc", "remote", "add", "--default", "store", remote := tmp_path / "remote")
    publish(project)

    release = mvad_names.load(project.data / "release")
    pushed = contents(remote)
    files = {content for name, content in pushed.items() if name.suffix != ".dir"}
    assert files == set(contents(release.root).values())
    private = [REVIEWER, str(tmp_path.parent), str(Path.cwd()), os.environ.get("FACENET_WEIGHTS", REVIEWER)]
    for path, content in contents(release.root).items():
        assert path.suffix in (".parquet", ".json", ".md", ".csv", ".tsv", ".txt", ".pkl", ".svg")
        if path.suffix == ".parquet":
            table = pq.read_table(release.root / path)
            assert not [field for field in table.schema if field.type in (pa.binary(), pa.list_(pa.float32()))]
            content = json.dumps(table.to_pydict()).encode()
        assert not [secret for secret in (*private, "data:image") if secret.encode() in content]

    project.run("dvc", "push", "--run-cache")
    further = {name: content for name, content in contents(remote).items() if name not in pushed}
    assert {name.parts[0] for name in further} == {"runs"}
    assert all(content.startswith(b"cmd:") and REVIEWER.encode() not in content for content in further.values())

    hide_cache(project)
    assert_fetched_alike(project, tmp_path)


def test_a_release_goes_through_s3_unchanged(project, s3, tmp_path):
    project.run("dvc", "remote", "add", "--default", "store", "s3://releases/names")
    project.run("dvc", "remote", "modify", "store", "endpointurl", s3)
    publish(project)
    hide_cache(project)
    assert_fetched_alike(project, tmp_path)


def test_a_rebuild_elsewhere_with_other_workers_gives_the_same_checksums(finished_project, new_project, tmp_path):
    again = new_project(shutil.copytree(finished_project.data / "demo/movies", tmp_path / "moved"))
    again.repro(env={"MVAD_NAMES_WORKERS": "2" if os.environ.get("MVAD_NAMES_WORKERS") == "1" else "1"})
    first, second = finished_project.data / "release", again.data / "release"
    assert checksums(second) == checksums(first)
    assert (second / "manifest.json").read_bytes() == (first / "manifest.json").read_bytes()
