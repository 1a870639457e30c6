"""Long videos are worked on in chunks, which depend on the video alone and never on the number of workers."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

CHUNK_FRAMES = 960


def chunks(is_keyframe: NDArray[np.bool_], length: int = CHUNK_FRAMES) -> list[range]:
    """Ranges of about `length` frames. Each starts on a keyframe if one is near: that spares decoding up to it."""
    count, slack = len(is_keyframe), length // 4
    parts = max(round(count / length), 1)
    keyframes = np.flatnonzero(is_keyframe)
    starts = [0]
    for even in (part * count // parts for part in range(1, parts)):
        near = keyframes[np.abs(keyframes - even) <= slack].tolist()
        starts.append(min(near, key=lambda frame: abs(frame - even), default=even))
    return [range(start, stop) for start, stop in pairwise([*starts, count])]
