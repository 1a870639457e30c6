"""The parallel map, with real worker processes and a real Dask cluster on loopback."""

import importlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from mvad_names.cache import Cache
from mvad_names.errors import ProgramFault, UserError
from mvad_names.parallel import Job, ParallelMap

WORK = """
import errno, os, signal, time
import pandas as pd
from mvad_names.errors import UnusableFile
from mvad_names.models.gpus import network

@network
def multiplier(folder):
    with (folder / "loads").open("a") as loads:
        loads.write(f"{os.getpid()} ")
    if (folder / "no model").exists():
        raise KeyError("conv1")
    return lambda a, b: a * b

def square(number, folder):
    with (folder / "calls").open("a") as calls:
        calls.write(f"{number} ")
    fault = folder / f"fault-{number}"
    kind = fault.read_text() if fault.exists() else ""
    if kind == "crash once":
        fault.unlink()
    if kind.startswith("crash"):
        os.kill(os.getpid(), signal.SIGKILL)
    if kind == "hang":
        (folder / "hanging").write_text(str(os.getpid()))
        time.sleep(120)
    if kind == "broken":
        raise UnusableFile("not a video")
    if kind == "full":
        raise OSError(errno.ENOSPC, "No space left on device")
    if kind == "bug":
        return len(number)
    if kind == "wait":
        (folder / "waiting").touch()
        while fault.exists():
            time.sleep(0.05)
    return {"rows": pd.DataFrame({"square": [multiplier(folder)(number, number)]})}
"""


class Squares:
    def __init__(self, folder):
        self.folder, self.entries = folder, folder / "cache"

    def __call__(self, numbers, file=str):
        (self.folder / "calls").write_text("")
        self.cache = Cache(self.entries)
        self.map = ParallelMap(self.cache, "test")
        jobs = [Job("movie", file(number), number, (number, self.folder)) for number in numbers]
        function = importlib.import_module("squares").square
        return [int(result["rows"]["square"][0]) for _, result in self.map(function, jobs, gpu=True)]

    def start(self, numbers):
        """The same in a process of its own."""
        script = (
            "import signal, squares, pathlib; from mvad_names.parallel import *; here = pathlib.Path.cwd();"
            "signal.signal(signal.SIGINT, signal.default_int_handler);"
            f"jobs = [Job('', str(n), n, (n, here)) for n in {numbers}];"
            "ParallelMap(Cache(here / 'cache'), '')(squares.square, jobs)"
        )
        return subprocess.Popen([sys.executable, "-c", script], cwd=self.folder, stderr=subprocess.DEVNULL)

    def calls(self):
        return sorted(map(int, (self.folder / "calls").read_text().split()))

    def fault(self, number, kind):
        (self.folder / f"fault-{number}").write_text(kind)


@pytest.fixture
def squares(tmp_path, monkeypatch):
    (tmp_path / "squares.py").write_text(WORK)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("MVAD_NAMES_WORKERS", "2")
    monkeypatch.delitem(sys.modules, "squares", raising=False)
    return Squares(tmp_path)


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_results_come_in_order_and_only_new_jobs_run(squares):
    assert squares([3, 1, 2, 1]) == [9, 1, 4, 1]
    assert squares.calls() == [1, 2, 3]
    assert squares([1, 2, 5, 3]) == [1, 4, 25, 9]
    assert squares.calls() == [5]


def test_a_damaged_cache_entry_is_made_again(squares):
    squares([7, 8])
    truncated, flipped = squares.entries.iterdir()
    truncated.write_bytes(truncated.read_bytes()[:100])
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    assert squares([7, 8]) == [49, 64]
    assert squares.calls() == [7, 8]


def test_a_crash_or_a_broken_file_costs_that_file_alone_and_is_tried_again(squares):
    squares.fault(11, "crash")
    squares.fault(30, "broken")
    assert squares([10, 11, 20, 30], file=lambda number: f"{number // 10}.mp4") == [400]
    assert {file: failure.retry for (_, file), failure in squares.map.failures.items()} == {
        "1.mp4": True,
        "3.mp4": False,
    }
    assert squares.map.failures["movie", "3.mp4"].cause == "not a video"
    squares.fault(11, "")
    assert squares([10, 11, 20]) == [100, 121, 400]
    assert squares.calls() == [11]


@pytest.mark.slow
def test_a_hang_costs_that_file_alone(squares, monkeypatch):
    monkeypatch.setenv("MVAD_NAMES_PATIENCE", "10")
    squares.fault(2, "hang")
    assert squares([1, 2, 3]) == [1, 9]
    assert squares.map.failures == {("movie", "2"): ("no result after 10 s", True, "")}


@pytest.mark.slow
def test_a_run_that_sleeps_past_the_time_limit_loses_no_file(squares, monkeypatch):
    monkeypatch.setenv("MVAD_NAMES_PATIENCE", "12")
    squares.fault(3, "wait")
    run = squares.start([3])
    wait_until((squares.folder / "waiting").exists)
    run.send_signal(signal.SIGSTOP)
    time.sleep(13)
    run.send_signal(signal.SIGCONT)
    time.sleep(1.5)
    (squares.folder / "fault-3").unlink()
    run.wait(60)
    assert (squares([3]), squares.calls()) == ([9], [])


def test_our_fault_on_one_file_is_not_blamed_on_it(squares):
    squares.fault(2, "bug")
    assert squares([1, 2, 3]) == [1, 9]
    assert squares.map.failures["movie", "2"].cause.startswith("a fault in mvad-names, not in the file (TypeError")


def test_our_fault_on_every_file_stops_the_run_early_with_its_traceback(squares):
    for number in range(40):
        squares.fault(number, "bug")
    with pytest.raises(ProgramFault, match=r"(?s)squares\.py.*TypeError"):
        squares(range(40))
    assert len(squares.calls()) < 15


def test_a_model_that_does_not_load_stops_the_run_with_the_cause(squares):
    (squares.folder / "no model").touch()
    with pytest.raises(ProgramFault, match=r"The multiplier could not be loaded\. KeyError: 'conv1'"):
        squares([1, 2])


def test_a_gpu_has_one_process_however_many_workers_there_are(squares, monkeypatch):
    monkeypatch.setattr("mvad_names.workers.gpu_names", lambda: ["cpu"])
    squares.fault(1, "crash")  # so that the jobs cannot all go to one worker
    assert squares(range(12)) == [number**2 for number in range(12) if number != 1]
    (feeder,) = (squares.folder / "loads").read_text().split()
    assert not psutil.pid_exists(int(feeder))


def test_a_full_disk_stops_the_run_and_blames_no_file(squares):
    squares.fault(1, "full")
    with pytest.raises(OSError, match="No space"):
        squares([1])


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_no_worker_and_goes_on_where_it_stopped(squares, stop):
    squares.fault(3, "hang")
    run = squares.start([1, 2, 3])
    wait_until(lambda: (squares.folder / "hanging").exists() and len(list(squares.entries.glob("[!.]*"))) == 2)
    workers = psutil.Process(run.pid).children()
    os.kill(run.pid, stop)
    run.wait(60)

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_until(lambda: not any(map(alive, workers)))
    squares.fault(3, "")
    assert squares([1, 2, 3]) == [1, 4, 9]
    assert squares.calls() == [3]


def test_the_cache_keeps_this_run_and_as_much_again(tmp_path):
    for age, key in enumerate("abcde"):
        Cache(tmp_path).put(key, b"x" * 100)
        os.utime(tmp_path / key, (1000 - age, 1000 - age))
    cache = Cache(tmp_path)
    cache.get("e")
    cache.prune(spare_bytes=0)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "e"]


def test_a_bad_worker_count_is_named(squares, monkeypatch):
    monkeypatch.setenv("MVAD_NAMES_WORKERS", "all")
    with pytest.raises(UserError, match="MVAD_NAMES_WORKERS is 'all'"):
        squares([1])


@pytest.mark.slow
def test_a_cluster_gives_the_same_results_when_a_worker_is_killed_midway(squares, dask_scheduler, monkeypatch):
    monkeypatch.setenv("MVAD_NAMES_SCHEDULER", dask_scheduler())
    squares.fault(5, "crash once")
    squares.fault(9, "broken")
    assert squares(range(10)) == [number**2 for number in range(9)]
    assert squares.calls().count(5) == 2
    assert list(squares.map.failures) == [("movie", "9")]
