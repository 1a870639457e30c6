"""Keeping torch to one thread for a while."""

from collections.abc import Iterator
from contextlib import contextmanager

lazy import torch


@contextmanager
def one_thread() -> Iterator[None]:
    """For many small steps: threads would spin while a busy core catches up, and change the last digit of sums."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
