"""A documented schema, and the Parquet file or folder of per-movie shards that holds its rows."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from mvad_names.errors import MissingTable
from mvad_names.files import digest, replacing

TEXT, INT, FLOAT, SECONDS, FLAG, BYTES = pa.string(), pa.int32(), pa.float32(), pa.float64(), pa.bool_(), pa.binary()
VECTOR = pa.list_(pa.float32())
ROW_GROUP_BYTES = 16 * 2**20


class Column(NamedTuple):
    type: pa.DataType
    doc: str


MOVIE = Column(TEXT, "The movie's folder name.")
VIDEO = Column(TEXT, "The video's file name less its extension; unique in its movie.")
CLIP = Column(TEXT, "What a caption describes: a video's id, or a cue's; unique in its movie.")
TRAJECTORY = Column(TEXT, "One face followed through one shot: `movie/video/number`.")


@dataclass(frozen=True)
class Table:
    """`name` is the path below a root, less `.parquet`. A sharded table has one file a movie."""

    name: str
    columns: Mapping[str, Column]
    sharded: bool = False

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([(name, column.type) for name, column in self.columns.items()])

    def path(self, root: Path) -> Path:
        return root / f"{self.name}.parquet"

    def shard(self, root: Path, movie: str) -> Path:
        # The hash keeps names apart where file systems fold case; Arrow skips files that start with `.` or `_`.
        slug = re.sub(r"[^A-Za-z0-9]+", "-", movie).strip("-")[:40]
        return self.path(root) / f"{slug}-{digest(movie)[:8]}.parquet"

    def empty(self) -> pd.DataFrame:
        return _to_pandas(self.schema.empty_table())

    def conform(self, rows: pd.DataFrame) -> pa.Table:
        """The schema's columns of `rows`, in its types. Other columns are dropped."""
        if not len(rows):
            return self.schema.empty_table()
        arrays = [pa.array(rows[field.name], from_pandas=True).cast(field.type) for field in self.schema]
        return pa.Table.from_arrays(arrays, schema=self.schema)

    def read(
        self, root: Path, movie: str | None = None, columns: Sequence[str] | None = None, **equal: object
    ) -> pd.DataFrame:
        """All rows, or those of one movie, or those whose columns hold the values in `equal`."""
        path, wanted = self.path(root), list(columns or self.columns)
        if not path.exists():
            raise MissingTable(path)
        if movie is not None and self.sharded:
            if not (shard := self.shard(root, movie)).exists():
                return self.empty()[wanted]
            path = shard
        elif movie is not None:
            equal["movie"] = movie
        if not equal and path.is_file():  # spares the import of Arrow's dataset machinery
            return _to_pandas(pq.ParquetFile(path).read(wanted))
        filters = [(name, "==", value) for name, value in equal.items()]
        return _to_pandas(pq.read_table(path, columns=wanted, filters=filters or None))

    def write(self, root: Path, rows: pd.DataFrame) -> None:
        if not self.sharded:
            with replacing(self.path(root)) as scratch:
                pq.write_table(self.conform(rows), scratch, compression="zstd")
            return
        with self.writer(root) as writer:
            for movie, group in rows.groupby("movie") if len(rows) else ():
                writer.add(str(movie), group)

    @contextmanager
    def writer(self, root: Path) -> Iterator[ShardWriter]:
        """Write a sharded table piece by piece, in flat memory. A movie's pieces must come in a row."""
        shutil.rmtree(self.path(root), ignore_errors=True)
        self.path(root).mkdir(parents=True)
        writer = ShardWriter(self, root)
        yield writer
        writer.close()
        if not any(self.path(root).iterdir()):
            pq.write_table(self.schema.empty_table(), self.path(root) / "empty.parquet")


class ShardWriter:
    def __init__(self, table: Table, root: Path) -> None:
        self._table, self._root = table, root
        self._movie: str | None = None
        self._file: pq.ParquetWriter | None = None
        self._pieces: list[pa.Table] = []
        self._bytes = 0

    def add(self, movie: str, rows: pd.DataFrame) -> None:
        if not len(rows):
            return
        if movie != self._movie:
            self.close()
            if (path := self._table.shard(self._root, movie)).exists():
                raise ValueError(f"the rows of {movie} in {self._table.name} did not come in a row")
            self._movie, self._file = movie, pq.ParquetWriter(path, self._table.schema, compression="zstd")
        self._pieces.append(self._table.conform(rows.assign(movie=movie)))
        self._bytes += self._pieces[-1].nbytes
        if self._bytes > ROW_GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        if self._file:
            self._flush()
            self._file.close()
            self._file = None

    def _flush(self) -> None:
        if self._file and self._pieces:
            self._file.write_table(pa.concat_tables(self._pieces).combine_chunks())
        self._pieces, self._bytes = [], 0


def matrix(vectors: pd.Series[Any]) -> NDArray[np.float32]:
    """A column of vectors as an array of (rows, width); (0, 0) if there are none."""
    return np.stack(vectors.to_list()) if len(vectors) else np.zeros((0, 0), np.float32)


def _to_pandas(table: pa.Table) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas()
    return frame
