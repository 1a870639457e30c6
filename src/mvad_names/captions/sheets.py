"""CSV-like files as people and spreadsheets save them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from mvad_names.captions.formats.rows import Row, is_quoted, likely_delimiters, split_rows, value
from mvad_names.captions.formats.text import read_bytes, read_text
from mvad_names.captions.formats.workbook import worksheets
from mvad_names.errors import UnusableFile

HEADER_WITHIN_ROWS = 30
MAX_HEADING_LENGTH = 100
Headings = Mapping[str, Sequence[str]]  # a column's name -> the headings that may stand for it, the best first


class Sheet(NamedTuple):
    """`columns` is empty where the file has no header. `rows` are those below the header, `title` those above."""

    delimiter: str
    columns: dict[str, int]
    width: int
    rows: list[Row]
    title: Sequence[Row] = ()


def parse_sheet(text: str, headings: Headings, required: Sequence[str], delimiter: str = "") -> Sheet:
    """The header is the first row that names every required column; what stands above it is a title."""
    delimiters = [delimiter] if delimiter else likely_delimiters(text)
    for delimiter in delimiters:
        remaining, title = split_rows(text, delimiter), list[Row]()
        for header in islice(remaining, HEADER_WITHIN_ROWS):
            columns = _columns(header, headings)
            if columns.keys() >= set(required):
                rows = [row for row in remaining if row.cells != header.cells]  # joined files repeat their header
                return Sheet(delimiter, columns, len(header.cells), rows, title)
            title.append(header)
    rows = list(split_rows(text, delimiters[0]))
    margin = min((next(i for i, cell in enumerate(row.cells) if value(cell)) for row in rows), default=0)
    if margin:
        rows = [Row(row.line, row.span(margin, margin)[0], row.cells[margin:]) for row in rows]
    return Sheet(delimiters[0], {}, max((len(row.cells) for row in rows), default=0), rows)


def read_sheet(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    synonyms: Headings | None = None,
    headed: Sequence[str] = (),
) -> pd.DataFrame:
    """The named columns as strings, empty where the file has nothing, indexed by line number.

    Without a header, the columns must come in the order given, and none of `headed`. Raises `UnusableFile`.
    """
    names = [*required, *optional]
    headings = {name: [name, *(synonyms or {}).get(name, ())] for name in (*names, *headed)}
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        sheets = [parse_sheet(sheet.text, headings, required, "\t") for sheet in worksheets(read_bytes(path))]
    else:
        sheets = [parse_sheet(read_text(path).content, headings, required)]
    sheet = max(sheets, key=lambda sheet: len(sheet.columns), default=Sheet("\t", {}, 0, []))
    columns, rows = sheet.columns, sheet.rows
    if not columns and rows:
        if not len(required) <= sheet.width <= len(names) or _columns(rows[0], headings):
            raise UnusableFile(f"no header names the columns {', '.join(required)}; add one as the first row")
        columns = {name: index for index, name in enumerate(names)}
        rows = rows[next(i for i, row in enumerate(rows) if len(row.cells) >= len(required)) :]
    cells = {name: [cell_at(sheet, row, columns.get(name)) for row in rows] for name in headings}
    return pd.DataFrame(cells, index=[row.line for row in rows], dtype=str)


def cell_at(sheet: Sheet, row: Row, column: int | None) -> str:
    """The last column runs to the line's end: people who type a sheet do not quote their commas."""
    if column is None or column >= len(row.cells):
        return ""
    if column == sheet.width - 1 and len(row.cells) > sheet.width and not is_whole(sheet, row.cells[column]):
        return sheet.delimiter.join(map(value, row.cells[column:]))
    return value(row.cells[column])


def is_whole(sheet: Sheet, cell: str) -> bool:
    """Whether the next cell is surely another. After `"Stop"` and a comma, it may be the rest of a sentence."""
    return sheet.delimiter == "\t" and is_quoted(cell)


def _columns(row: Row, headings: Headings) -> dict[str, int]:
    found = [_heading(cell[:MAX_HEADING_LENGTH]) for cell in row.cells]
    columns = {}
    for name, spellings in headings.items():
        if known := [heading for heading in map(_heading, spellings) if heading in found]:
            columns[name] = found.index(known[0])
    return columns


@lru_cache(maxsize=1024)
def _heading(cell: str) -> str:
    """`Clip ID`, `clip_id` and `# clip id (required):` are one heading. `start (ms)` is not `start`."""
    return re.sub(r"\((?!(?:ms|milliseconds|frames?)\))[^()]*\)|[\W_]", "", cell.casefold())
