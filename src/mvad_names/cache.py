"""Results of jobs, kept on disk by key. It gives resumed and incremental runs, which DVC alone cannot."""

import io
import os
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa

from mvad_names.files import replacing

Result = dict[str, pd.DataFrame]

SPARE_BYTES = 256 * 2**20
# A flipped bit may also read as an unknown compression or a password, which zipfile reports as a `RuntimeError`.
DAMAGE = OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error


def pack(result: Result) -> bytes:
    """A zip of Arrow streams: it holds no pickle, and its checksums tell a damaged entry from a sound one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, rows in result.items():
            table, sink = pa.Table.from_pandas(rows, preserve_index=False, nthreads=1), pa.BufferOutputStream()
            options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
            with pa.ipc.new_stream(sink, table.schema, options=options) as stream:
                stream.write_table(table)
            archive.writestr(name, sink.getvalue().to_pybytes())
    return packed.getvalue()


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._used: set[str] = set()

    def __contains__(self, key: str) -> bool:
        return (self._folder / key).exists()

    def put(self, key: str, packed: bytes) -> None:
        with replacing(self._folder / key) as scratch:
            scratch.write_bytes(packed)

    def get(self, key: str) -> Result | None:
        """The result, or None if its entry is missing or damaged."""
        self._used.add(key)
        try:
            os.utime(self._folder / key)
            with zipfile.ZipFile(self._folder / key) as archive:
                streams = {name: pa.ipc.open_stream(archive.read(name)) for name in archive.namelist()}
        except DAMAGE:
            return None
        return {name: stream.read_all().to_pandas(use_threads=False) for name, stream in streams.items()}

    def prune(self, spare_bytes: int = SPARE_BYTES) -> None:
        """Drop what this run did not use, least recently used first.

        As much again as the run used is spared, and `spare_bytes` at least, so that going back to the last
        setting of a parameter costs nothing.
        """
        entries = {}
        for path in self._folder.glob("*"):
            with suppress(FileNotFoundError):  # another run prunes too
                entries[path] = path.stat()
        room = max(sum(stat.st_size for path, stat in entries.items() if path.name in self._used), spare_bytes)
        for path in sorted(entries, key=lambda path: -entries[path].st_mtime_ns):
            if path.name not in self._used and (room := room - entries[path].st_size) < 0:
                path.unlink(missing_ok=True)
