"""Many small things in one ZIP file: quick for DVC to hash, and read one at a time in flat memory."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from mvad_names.files import replacing


def write_archive(path: Path, members: Iterable[tuple[str, bytes]], *, compress: bool = False) -> int:
    """Returns how many members there were. The same ones give the same bytes: a bare `ZipInfo` has a fixed date."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members:
            archive.writestr(zipfile.ZipInfo(name), content, method)
        return len(archive.filelist)
