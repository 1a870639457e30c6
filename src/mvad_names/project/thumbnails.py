"""The crop that stands for a trajectory, wherever one is shown."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from mvad_names.tables.tracks import CROPS


def read_best_crops(root: Path, movie: str) -> Iterator[tuple[str, bytes]]:
    """Each trajectory with its best JPEG, read in batches: a series' crops would not fit in memory all at once."""
    if not (shard := CROPS.shard(root, movie)).exists():
        return
    seen = set()
    with pq.ParquetFile(shard) as file:
        for batch in file.iter_batches(2048, columns=["trajectory", "jpeg"]):
            jpegs = batch["jpeg"]
            for row, trajectory in enumerate(batch["trajectory"].to_pylist()):
                if trajectory not in seen:
                    seen.add(trajectory)
                    yield trajectory, jpegs[row].as_py()
