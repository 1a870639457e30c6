"""One process feeds each GPU, and the workers send it their pictures.

A CUDA context and a copy of the weights in every worker would fill the card, and the workers would take turns on it.
"""

import ctypes
import multiprocessing
import os
import random
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial, wraps
from multiprocessing.managers import BaseManager
from pathlib import Path
from typing import Any, cast

from mvad_names.errors import UserError, loading
lazy from mvad_names.models import device

_feeders: list[Feeder] = []
"""In a worker, those of its run."""


def network[**P, N: Callable[..., Any]](load: Callable[P, N]) -> Callable[P, N]:
    """For a function that loads a network: it is loaded once a process, and for a worker by the GPU's process.

    The arguments of both, and the network's result, must be picklable.
    """

    @cache
    def load_once(*args: Any, **named: Any) -> N:
        with loading(f"The {load.__name__.strip('_').replace('_', ' ')}"):
            return load(*args, **named)

    @wraps(load)
    def get(*args: Any, **named: Any) -> N:
        return cast(N, partial(_send, partial(get, *args, **named))) if _feeders else load_once(*args, **named)

    return get


def gpu_names() -> list[str]:
    """As torch spells them. Without a driver the answer comes before torch is imported, which takes seconds."""
    named = os.environ.get("MVAD_NAMES_DEVICE")
    return device.gpu_names() if named != "cpu" and (named or _has_driver()) else []


@contextmanager
def feeding(gpus: Sequence[str], initializer: Callable[[], None]) -> Iterator[list[Feeder]]:
    """Start a process for each GPU. A worker takes what this yields to `send_to`."""
    with ExitStack() as stack:
        feeders = []
        for name in gpus:
            process = _Process(ctx=multiprocessing.get_context("spawn"))
            process.start(initializer)
            stack.enter_context(process)
            feeders.append(process.Feeder(name))  # type: ignore[attr-defined]
        yield feeders


def send_to(feeders: list[Feeder]) -> None:
    _feeders[:] = feeders


class Feeder:
    """Lives in the GPU's process, where each worker's calls arrive on a thread of their own."""

    def __init__(self, gpu: str) -> None:
        self._gpu, self._turn = gpu, threading.Lock()

    def run(self, load: Callable[[], Callable[..., Any]], inputs: tuple[Any, ...]) -> Any:
        with self._turn:
            device.prefer(self._gpu)
            return load()(*inputs)


class _Process(BaseManager):
    pass


_Process.register("Feeder", Feeder)


def _send(load: Callable[[], Callable[..., Any]], *inputs: Any) -> Any:
    try:
        return random.choice(_feeders).run(load, inputs)
    except EOFError, ConnectionError:
        raise UserError("The GPU's process ended. Run again, or set MVAD_NAMES_DEVICE=cpu.") from None


def _has_driver() -> bool:
    with suppress(OSError):
        return bool(ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"))
    return sys.platform == "darwin" or Path("/dev/kfd").exists()  # Apple's, or AMD's
