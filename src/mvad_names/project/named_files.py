"""The caption files again, with names filled in."""

from pathlib import Path

import pandas as pd

from mvad_names.captions.write import named_copies
from mvad_names.files import replacing
from mvad_names.tables.captions import CAPTION_FILES


def write_named_files(root: Path, names: pd.DataFrame, folder: Path) -> list[Path]:
    """Write `named_copies` below `folder`, and return their paths."""
    written = []
    for name, content in named_copies(CAPTION_FILES.read(root), names):
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
        written.append(folder / name)
    return written
