"""Signs of damage that FFmpeg passes over, or tells of only in its log."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import av.logging
import numpy as np
from numpy.typing import NDArray

CUT_OFF = "it breaks off before its end"
BROKEN_DATA = "some of its data is corrupt or missing"
BROKEN_START = "its first frames cannot be decoded, and are not counted"
BROKEN_PICTURE = "a picture is corrupt"
GAP = "frames are missing"

# These demuxers leap over damage. Those of MP4 and AVI also log errors on sound files, and have tables to check.
_LEAPING = ("matroska", "ogg", "flv", "asf", "mxf")


class Damage(NamedTuple):
    cause: str
    frame: int | None = None  # near which; None if the file does not tell


def gaps(times: NDArray[np.float64]) -> list[int]:
    """The frames before which some are missing. None are found if the rate varies throughout."""
    steps = np.diff(times)
    # Film with pulldown alternates between steps of two and of three fields.
    late: list[int] = (np.flatnonzero(steps > 1.75 * steps.mean()) + 1).tolist() if len(steps) else []
    return late if len(late) <= len(steps) / 10 else []


@contextmanager
def demuxer_errors(errors: list[str], endings: bool = False) -> Iterator[None]:
    """Add to `errors` what the demuxers log during the block.

    A premature end counts only with `endings`: browsers end their recordings so, with every frame whole.
    """
    level, skipping = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as logs:
            yield
    finally:
        av.logging.set_level(level)
        av.logging.set_skip_repeated(skipping)
    errors += [text for _, name, text in logs if name.startswith(_LEAPING) and (endings or "prematurely" not in text)]
