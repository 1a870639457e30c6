"""Small pictures of faces, as addresses that hold their own data."""

import base64
from collections.abc import Collection
from io import BytesIO
from pathlib import Path

import pyarrow.parquet as pq
from PIL import Image

from mvad_names.tables.tracks import CROPS

SIDE, QUALITY = 80, 60  # about 1 kB a face


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def thumbnails(root: Path, movie: str, trajectories: Collection[str]) -> dict[str, str]:
    """The best crop of each of `trajectories` that has one. A series' crops would not fit in memory all at once."""
    found: dict[str, str] = {}
    if not trajectories or not (shard := CROPS.shard(root, movie)).exists():
        return found
    wanted = set(trajectories)
    for batch in pq.ParquetFile(shard).iter_batches(batch_size=2048, columns=["trajectory", "jpeg"]):
        for row, trajectory in enumerate(batch["trajectory"].to_pylist()):
            if trajectory in wanted and trajectory not in found:
                found[trajectory] = _shrunk(batch["jpeg"][row].as_py())
    return found


def _shrunk(jpeg: bytes) -> str:
    with Image.open(BytesIO(jpeg)) as crop, BytesIO() as small:
        crop.thumbnail((SIDE, SIDE))
        crop.save(small, "WEBP", quality=QUALITY, method=2)
        return data_url(small.getvalue(), "image/webp")
