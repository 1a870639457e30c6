"""Where tasks run: in local processes, or on a Dask cluster.

The environment decides, not the parameters, because none of this may change a result or make a stage stale.
"""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

lazy import psutil
lazy from distributed import Client, KilledWorker, as_completed
lazy from joblib import cpu_count
lazy from pebble import ProcessExpired, ProcessPool
lazy from threadpoolctl import threadpool_limits

from mvad_names.cache import Result, pack
from mvad_names.errors import ProgramFault, UnusableFile, UserError, is_full_disk, is_out_of_memory
from mvad_names.models.gpus import Feeder, feeding, gpu_names, send_to

WORKER_BYTES = 2 * 2**30
PATIENCE_SECONDS = 300
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
TICK_SECONDS = 1.0
"""How often the tasks' clocks go on. A far longer wait means that the machine slept, which no task is charged for."""
CRASHED = "its worker crashed, or was killed for lack of memory"


class Task(NamedTuple):
    key: str
    args: tuple[Any, ...]
    seconds: float

    @property
    def time_limit(self) -> float:
        """In seconds: the patience, and as much again for every ten seconds of footage."""
        return (_setting("MVAD_NAMES_PATIENCE") or PATIENCE_SECONDS) * (1 + self.seconds / 10)


class Failure(NamedTuple):
    cause: str
    retry: bool
    trace: str = ""
    """The traceback, where the fault is the program's."""


Outcomes = Iterator[tuple[Task, bytes | Failure]]


def execute(function: Callable[..., Result], tasks: list[Task], gpu: bool) -> Outcomes:
    """Yield each task as it ends, with its packed result or its failure. `gpu`: whether the tasks run networks."""
    if address := os.environ.get("MVAD_NAMES_SCHEDULER"):
        return _on_cluster(function, tasks, address)
    return _in_processes(function, tasks, gpu_names() if gpu else [])


def worker_count() -> int:
    """Every core that this process may use, as far as memory allows."""
    return _setting("MVAD_NAMES_WORKERS") or max(min(cpu_count(), psutil.virtual_memory().total // WORKER_BYTES), 1)


def _setting(name: str) -> int | None:
    if not (text := os.environ.get(name)):
        return None
    if not text.isdecimal() or int(text) < 1:
        raise UserError(f"{name} is {text!r}: set it to a whole number above 0, or unset it.")
    return int(text)


def _attempt(function: Callable[..., Result], args: tuple[Any, ...]) -> bytes | Failure:
    try:
        return pack(function(*args))
    except UnusableFile as error:
        return Failure(str(error), retry=False)
    except UserError, ProgramFault, ImportError:
        raise
    except Exception as error:
        if is_full_disk(error) or is_out_of_memory(error) or os.environ.get("MVAD_NAMES_DEBUG"):
            raise  # no fault of this file
        # `strerror` has no local path in it, and causes end up in the release.
        cause = f"{type(error).__name__}: {' '.join(str(getattr(error, 'strerror', None) or error).split())}"
        return Failure(f"a fault in mvad-names, not in the file ({cause})", retry=True, trace=traceback.format_exc())


def _in_processes(function: Callable[..., Result], tasks: list[Task], gpus: list[str]) -> Outcomes:
    count, waiting = min(worker_count(), len(tasks)), iter(tasks)
    running: dict[Future[bytes | Failure], Task] = {}
    spent = dict.fromkeys((task.key for task in tasks), 0.0)
    with feeding(gpus, _follow_parent) as feeders, _one_core_each():
        others = set(multiprocessing.active_children())
        pool = ProcessPool(count, initializer=_start_worker, initargs=[feeders], context=_context())
        try:
            while True:
                for task in islice(waiting, 3 * count - len(running)):
                    running[pool.schedule(_attempt, [function, task.args])] = task
                if not running:
                    return
                # Pebble's own time limit goes by the wall clock.
                before = time.monotonic()
                wait(running, TICK_SECONDS, FIRST_COMPLETED)
                waited = min(time.monotonic() - before, TICK_SECONDS)
                for future, task in list(running.items()):
                    spent[task.key] += waited * future.running()
                    if future.done():
                        yield running.pop(future), _outcome(future)
                    elif spent[task.key] > task.time_limit and future.cancel():
                        yield running.pop(future), Failure(f"no result after {task.time_limit:.0f} s", retry=True)
        except BrokenExecutor:
            raise UserError("The workers were killed from outside. Run again; finished work is kept.") from None
        finally:
            pool.stop()
            # Pebble drops its locks before its workers, and one that is still starting would print a traceback.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            pool.join()


def _context() -> Any:
    """Workers are forked from a stage that `warm` started, unless it holds a GPU, which no fork can use."""
    holds_gpu = "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized()
    forks = multiprocessing.get_start_method(allow_none=True) == "fork" and not holds_gpu
    return multiprocessing.get_context("fork" if forks else "spawn")


def _outcome(future: Future[bytes | Failure]) -> bytes | Failure:
    try:
        return future.result()
    except ProcessExpired:
        return Failure(CRASHED, retry=True)


@contextmanager
def _one_core_each() -> Iterator[None]:
    """Numeric libraries read their thread count as they load, so a worker must be born with it."""
    before = dict(os.environ)
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"), MVAD_NAMES_DEVICE="cpu")
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _start_worker(feeders: list[Feeder]) -> None:
    _follow_parent()
    send_to(feeders)
    if "torch" in sys.modules:  # forked, so the libraries have read their thread counts already
        sys.modules["torch"].set_num_threads(1)
    threadpool_limits(1)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def _on_cluster(function: Callable[..., Result], tasks: list[Task], address: str) -> Outcomes:
    if not find_spec("distributed"):
        raise UserError("MVAD_NAMES_SCHEDULER is set, but Dask is missing: install the `cluster` extra.")
    try:
        client = Client(address, timeout=20)
    except OSError, ValueError:
        raise UserError(f"No Dask scheduler answers at {address}: start one, or unset MVAD_NAMES_SCHEDULER.") from None
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {address}.", file=sys.stderr)
        # A task is one opaque value to Dask, which would otherwise take its strings and tuples for references.
        calls = [_Call(function, task.args, task.time_limit) for task in tasks]
        futures = client.map(_Call.run, calls, pure=False)
        by_key = {future.key: task for future, task in zip(futures, tasks, strict=True)}
        for future in as_completed(futures):
            try:
                yield by_key[future.key], future.result()
            except KilledWorker:
                yield by_key[future.key], Failure(f"{CRASHED} or time", retry=True)
            future.release()


class _Call:
    def __init__(self, function: Callable[..., Result], args: tuple[Any, ...], time_limit: float) -> None:
        self._function, self._args, self._time_limit = function, args, time_limit

    def run(self) -> bytes | Failure:
        # Dask cannot stop a task, so one that hangs ends its process, which the worker's nanny starts again.
        faulthandler.dump_traceback_later(self._time_limit, exit=True)
        try:
            return _attempt(self._function, self._args)
        finally:
            faulthandler.cancel_dump_traceback_later()
