"""After any fault, the next `dvc repro` gives what an undisturbed one does."""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest

from mvad_names.files import sha256

pytestmark = pytest.mark.slow


def checksums(folder):
    return {path.relative_to(folder): sha256(path) for path in folder.rglob("*") if path.is_file()}


def start(project, *targets):
    return subprocess.Popen(
        ["dvc", "repro", *targets],
        cwd=project.root,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def worker_with_a_video(run):
    for process in psutil.process_iter():
        with suppress(psutil.Error, ProcessLookupError):
            if os.getsid(process.pid) == run.pid and any(file.path.endswith(".mp4") for file in process.open_files()):
                return process
    return None


@pytest.fixture
def clips(finished_project):
    return sorted(finished_project.data.glob("demo/movies/*/*_00?.mp4"))


@pytest.fixture
def small(clips, new_project, tmp_path):
    """A project on three clips, not yet run. Its `movie` is their folder."""
    (movie := tmp_path / "source/M").mkdir(parents=True)
    for clip in clips[:3]:
        shutil.copy(clip, movie)
    project = new_project(movie.parent)
    project.movie = movie
    return project


def assert_tracked(project, finished_project, originals):
    """Each video has the boxes that its original got in the undisturbed run."""
    found, expected = (pd.read_parquet(p.data / "track/boxes.parquet") for p in (project, finished_project))
    assert set(found["video"]) == set(originals)
    for video, original in originals.items():
        boxes = [
            rows.loc[rows["video"] == name, "frame":"y_max"].to_numpy().tolist()
            for rows, name in ((found, video), (expected, original))
        ]
        assert boxes[0] == boxes[1]


def test_a_run_stopped_in_every_stage_ends_with_the_same_bytes(finished_project, new_project):
    project = new_project()
    shutil.copytree(finished_project.data / "demo", project.data / "demo")
    stopped, interruptions = [], 0
    while True:
        run, printed, before = start(project), "", len(stopped)
        # Reading goes on after a signal: DVC ignores a Ctrl-C that comes as a stage's script is ending.
        for line in run.stdout:
            printed += line
            if (stage := re.match(r"Running stage '(\w+)'", line)) and stage[1] not in stopped:
                stopped.append(stage[1])
                deadline = time.monotonic() + 8
                while not any(files for *_, files in os.walk(project.data / stage[1])) and time.monotonic() < deadline:
                    time.sleep(0.01)  # until it has begun to write
                os.killpg(run.pid, signal.SIGKILL if len(stopped) % 2 else signal.SIGINT)
        if run.wait() == 0:
            break
        assert len(stopped) > before, printed
        interruptions += 1
    assert len(stopped) == 14
    assert interruptions >= 7
    for stage in ("track", "embed", "actions", "train", "release"):
        assert checksums(project.data / stage) == checksums(finished_project.data / stage)


def test_only_a_new_or_replaced_video_is_processed(small, clips, finished_project):
    small.repro("track")
    entries = small.root / ".cache/jobs/track"
    before = {path.name: path.stat().st_ino for path in entries.iterdir()}
    replaced = small.movie / clips[0].name
    dated = replaced.stat().st_mtime_ns
    shutil.copy(clips[3], replaced)
    os.utime(replaced, ns=(dated, dated))
    shutil.copy(clips[4], small.movie)

    assert small.repro("track") == ["ingest", "frames", "track"]

    after = {path.name: path.stat().st_ino for path in entries.iterdir()}
    assert after.items() >= before.items()
    assert len(after) == len(before) + 2
    assert_tracked(
        small, finished_project, {c.stem: c.stem for c in (*clips[1:3], clips[4])} | {clips[0].stem: clips[3].stem}
    )


def test_a_file_whose_worker_crashed_is_reported_and_tried_again(small, clips, finished_project, monkeypatch):
    small.repro("frames")
    monkeypatch.setenv("MVAD_NAMES_WORKERS", "1")
    run = start(small, "--single-item", "track")
    while not (worker := worker_with_a_video(run)):
        assert run.poll() is None, run.stdout.read()
    worker.kill()
    assert re.search(r"Skipped M/.*crashed", run.communicate()[0])
    assert run.returncode == 0

    assert small.repro("track") == ["ingest", "track"]
    assert_tracked(small, finished_project, {clip.stem: clip.stem for clip in clips[:3]})
    assert small.repro("track") == ["ingest"]


def test_two_runs_at_once_spoil_nothing(small, clips, finished_project):
    for run in [start(small, "track"), start(small, "track")]:
        assert "Traceback" not in run.communicate()[0]
    small.repro("track")
    assert_tracked(small, finished_project, {clip.stem: clip.stem for clip in clips[:3]})


def test_a_full_disk_is_named_and_loses_nothing(small, clips, finished_project):
    small.repro("frames")
    (entries := small.root / ".cache/jobs/track").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4k", "tmpfs", entries], capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here")
    try:
        printed = small.run("dvc", "repro", "track", check=False).stdout
    finally:
        subprocess.run(["umount", "--lazy", entries], check=True)
    assert "error: The disk is full" in printed
    assert "Traceback" not in printed
    small.repro("track")
    assert_tracked(small, finished_project, {clip.stem: clip.stem for clip in clips[:3]})


def test_a_cluster_that_loses_a_worker_gives_the_tracks_of_a_local_run(
    small, clips, finished_project, dask_scheduler, monkeypatch
):
    from distributed import Client

    small.repro("frames")
    monkeypatch.setenv("MVAD_NAMES_SCHEDULER", address := dask_scheduler())
    with Client(address) as client:
        pids = client.run(os.getpid)
        run = start(small, "--single-item", "track")
        while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
            assert run.poll() is None, run.stdout.read()
            time.sleep(0.05)
        os.kill(pids[busy[0]], signal.SIGKILL)
        printed = run.communicate()[0]
    assert run.returncode == 0, printed
    assert_tracked(small, finished_project, {clip.stem: clip.stem for clip in clips[:3]})
