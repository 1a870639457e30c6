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
from mvad_names.errors import UserError
from mvad_names.parallel import Job, ParallelMap

WORK = """
import errno, os, signal, time
import pandas as pd
from mvad_names.errors import UnusableFile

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
    return {"rows": pd.DataFrame({"square": [number * number]})}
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
        return [int(result["rows"]["square"][0]) for _, result in self.map(function, jobs)]

    def calls(self):
        return sorted(map(int, (self.folder / "calls").read_text().split()))

    def fault(self, number, kind):
        (self.folder / f"fault-{number}").write_text(kind)


@pytest.fixture
def squares(tmp_path, monkeypatch):
    (tmp_path / "squares.py").write_text(WORK)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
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
    assert squares.map.failures == {("movie", "2"): ("no result after 10 s", True)}


def test_a_full_disk_stops_the_run_and_blames_no_file(squares):
    squares.fault(1, "full")
    with pytest.raises(OSError, match="No space"):
        squares([1])


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_no_worker_and_goes_on_where_it_stopped(squares, stop):
    squares.fault(3, "hang")
    script = (
        "import signal, squares, pathlib; from mvad_names.parallel import *; here = pathlib.Path.cwd();"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "ParallelMap(Cache(here / 'cache'), '')(squares.square, [Job('', str(n), n, (n, here)) for n in (1, 2, 3)])"
    )
    run = subprocess.Popen([sys.executable, "-c", script], cwd=squares.folder, stderr=subprocess.DEVNULL)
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
