"""Where tasks run: in local processes, or on a Dask cluster.

The environment decides, not the parameters, because none of this may change a result or make a stage stale.
"""

import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from mvad_names.cache import Result, pack
from mvad_names.errors import UnusableFile, UserError, is_full_disk

WORKER_BYTES = 2 * 2**30
PATIENCE_SECONDS = 300
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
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


Outcomes = Iterator[tuple[Task, bytes | Failure]]


def execute(function: Callable[..., Result], tasks: list[Task]) -> Outcomes:
    """Yield each task as it ends, with its packed result or its failure."""
    if address := os.environ.get("MVAD_NAMES_SCHEDULER"):
        return _on_cluster(function, tasks, address)
    return _in_processes(function, tasks)


def worker_count() -> int:
    """Every core that this process may use, as far as memory allows."""
    import psutil
    from joblib import cpu_count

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
    except Exception as error:
        if is_full_disk(error) or isinstance(error, UserError | ImportError) or os.environ.get("MVAD_NAMES_DEBUG"):
            raise  # no fault of this file
        # `strerror` has no local path in it, and causes end up in the release.
        cause = getattr(error, "strerror", None) or error
        return Failure(f"{type(error).__name__}: {' '.join(str(cause).split())}", retry=True)


def _in_processes(function: Callable[..., Result], tasks: list[Task]) -> Outcomes:
    from pebble import ProcessExpired, ProcessPool

    count, waiting = min(worker_count(), len(tasks)), iter(tasks)
    running: dict[Future[bytes | Failure], Task] = {}
    others = set(multiprocessing.active_children())
    with _one_thread_each():
        pool = ProcessPool(count, initializer=_follow_parent, context=multiprocessing.get_context("spawn"))
        try:
            while True:
                for task in islice(waiting, 3 * count - len(running)):
                    running[pool.schedule(_attempt, [function, task.args], timeout=task.time_limit)] = task
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    task = running.pop(future)
                    try:
                        yield task, future.result()
                    except ProcessExpired:
                        yield task, Failure(CRASHED, retry=True)
                    except TimeoutError:
                        yield task, Failure(f"no result after {task.time_limit:.0f} s", retry=True)
        except BrokenExecutor:
            raise UserError("The workers were killed from outside. Run again; finished work is kept.") from None
        finally:
            pool.stop()
            # Pebble drops its locks before its workers, and one that is still starting would print a traceback.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            pool.join()


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """Numeric libraries read their thread count as they load, so a worker must be born with it."""
    before = dict(os.environ)
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def _on_cluster(function: Callable[..., Result], tasks: list[Task], address: str) -> Outcomes:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise UserError("MVAD_NAMES_SCHEDULER is set, but Dask is missing: install the `cluster` extra.") from None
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
