"""Small pictures of faces, as addresses that hold their own data."""

import base64
from collections.abc import Collection
from io import BytesIO
from pathlib import Path

from PIL import Image

from mvad_names.faces.thumbnails import read_best_crops

SIDE, QUALITY = 80, 60  # about 1 kB a face


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def thumbnails(root: Path, movie: str, trajectories: Collection[str]) -> dict[str, str]:
    """The best crop of each of `trajectories` that has one."""
    wanted = set(trajectories)
    return {name: _shrunk(jpeg) for name, jpeg in (read_best_crops(root, movie) if wanted else ()) if name in wanted}


def _shrunk(jpeg: bytes) -> str:
    with Image.open(BytesIO(jpeg)) as crop, BytesIO() as small:
        crop.thumbnail((SIDE, SIDE))
        crop.save(small, "WEBP", quality=QUALITY, method=2)
        return data_url(small.getvalue(), "image/webp")
