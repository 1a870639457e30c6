"""The one progress bar. It shows after a second, with the time left; in a log it is a line every half minute."""

import os
import sys
from collections.abc import Iterable
from typing import Any

lazy from tqdm import tqdm

LOG_SECONDS_VARIABLE = "_MVAD_NAMES_LOG_SECONDS"  # `mvad-names run` sets it, and reads the lines for its own bar
LOG_SECONDS = int(os.environ.get(LOG_SECONDS_VARIABLE, 30))


def progress(label: str, items: Iterable[Any] | None = None, total: float | None = None, done: float = 0) -> Any:
    """A `tqdm`: loop over it, or call `.update(amount)` in a `with` block. `done` is how far a resumed run had come."""
    live = sys.stderr.isatty()
    return tqdm(
        items,
        label,
        total,
        initial=done,
        bar_format="{desc}: {percentage:3.0f}%|{bar:30}| {elapsed} gone, {remaining} left" + ("" if live else "\n"),
        delay=1 if live else LOG_SECONDS,
        mininterval=0.2 if live else LOG_SECONDS,
        maxinterval=LOG_SECONDS,
        smoothing=0.05,
    )
