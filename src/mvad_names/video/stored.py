"""The index that `frames` stores, so that a long AVI or the like is decoded to be indexed only once."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mvad_names.tables.tracks import FRAMES, PACKETS


class Indexed(NamedTuple):
    """A video's path, and where its rows are in the tables below `root`. `Video` opens it as it does a path."""

    path: Path
    root: Path
    movie: str
    video: str

    def read(self) -> tuple[NDArray[np.int64], NDArray[np.float64]] | None:
        """Each frame's packet and time, if they are stored."""
        if not PACKETS.shard(self.root, self.movie).exists():
            return None
        packets = PACKETS.read(self.root, self.movie, ["packet"], video=self.video)["packet"]
        if packets.empty:
            return None
        times = FRAMES.read(self.root, self.movie, ["time"], video=self.video)["time"]
        return packets.to_numpy(np.int64), times.to_numpy(np.float64)


VideoFile = Path | str | Indexed
