"""Excel workbooks: their sheets as tab-separated text, and names written into their cells."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

lazy import openpyxl
lazy from lxml import etree
lazy from openpyxl.utils import get_column_letter

from mvad_names.captions.formats.rows import quote
from mvad_names.captions.formats.text import MAX_FILE_BYTES
from mvad_names.captions.formats.xml import check_size, check_xml
from mvad_names.errors import UnusableFile

MAX_ROWS = 200_000  # of all sheets, up to the last that the file holds
MAX_COLUMNS = 100  # those further right are not read
_ON_ONE_LINE = str.maketrans("\t\r\n", " \u2028\u2028")
_XML_PARTS = (".xml", ".rels")
# openpyxl has no error of its own for a damaged file.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, NotImplementedError)


class Worksheet(NamedTuple):
    title: str
    part: str  # its path in the archive
    text: str  # a line for each row, a tab between two cells

    def cell(self, line: int, offset: int) -> str:
        """The part and the reference of the cell at `offset` in `text`."""
        column = self.text.count("\t", self.text.rfind("\n", 0, offset) + 1, offset) + 1
        return f"{self.part}!{get_column_letter(column)}{line}"


def worksheets(data: bytes) -> list[Worksheet]:
    """The sheets that are not hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.infolist() if part.filename.endswith(_XML_PARTS)]
            if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                raise UnusableFile(f"unpacked, it is over the limit of {MAX_FILE_BYTES / 1e6:.0f} MB; split it")
            check_size(sum(part.file_size for part in parts))
            check_xml(*map(archive.read, parts))
        with warnings.catch_warnings(action="ignore"):  # of features that it would drop on saving
            return list(_read(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)))
    except _DAMAGE as error:
        raise UnusableFile(f"it is no workbook, or damaged or locked ({error}); save it again as .xlsx") from None


def with_cells_changed(data: bytes, cells: Mapping[str, Callable[[str], list[str]]]) -> bytes:
    """A copy in which only these cells differ. Each function gives what stands for each letter of its cell's text.

    Saving through openpyxl would drop shapes and the values of formulas.
    """
    parts, copy = {cell.rpartition("!")[0] for cell in cells}, io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
        tables = [etree.fromstring(old.read(name)) for name in old.namelist() if name.endswith("haredStrings.xml")]
        shared = [string for table in tables for string in table.iterfind("{*}si")]
        for part in old.infolist():
            content = old.read(part)
            if part.filename in parts:
                for reference, cell in _cells(sheet := etree.fromstring(content)):
                    if change := cells.get(f"{part.filename}!{reference}"):
                        _change(cell, shared, change)
                content = etree.tostring(sheet, xml_declaration=True, encoding="UTF-8", standalone=True)
            new.writestr(part, content)
    return copy.getvalue()


def _read(workbook: openpyxl.Workbook) -> Iterator[Worksheet]:
    left = MAX_ROWS
    for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # some programs state wrong ones
        lines = []
        for row in sheet.iter_rows(max_col=MAX_COLUMNS):
            if (left := left - 1) < 0:
                raise UnusableFile(f"it is over the limit of {MAX_ROWS:,} rows; delete the empty ones, or split it")
            lines.append("\t".join("" if cell.value is None else _shown(cell) for cell in row).rstrip("\t"))
        yield Worksheet(sheet.title, sheet._worksheet_path, "\n".join(lines))


def _shown(cell: Any) -> str:
    """The cell as a sheet saved as text would have it."""
    value = cell.value
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        # Who types 1:02 means minutes and seconds. Excel stores hours and minutes, and shows 1:02.
        value = f"{minutes // 60:.0f}:{minutes % 60:02.0f}" + f":{seconds:06.3f}" * ("s" in cell.number_format.lower())
    elif isinstance(value, float):
        value = f"{value:.15g}"
    return quote(str(value).replace("_x000D_", "\r").translate(_ON_ONE_LINE))


def _cells(sheet: etree._Element) -> Iterator[tuple[str, etree._Element]]:
    """References are optional in the file."""
    for line, row in enumerate(sheet.iter("{*}row"), 1):
        for column, cell in enumerate(row.iterfind("{*}c"), 1):
            yield cell.get("r") or f"{get_column_letter(column)}{row.get('r', line)}", cell


def _change(cell: etree._Element, shared: list[etree._Element], change: Callable[[str], list[str]]) -> None:
    if cell.get("t") == "s":  # other cells may share the string, so this one gets its own
        string = deepcopy(shared[int((index := cell.find("{*}v")).text)])
        string.tag = etree.QName(etree.QName(cell).namespace, "is")
        cell.replace(index, string)
        cell.set("t", "inlineStr")
    runs = cell.findall("{*}is/{*}t") + cell.findall("{*}is/{*}r/{*}t") or cell.findall("{*}v")
    letters = iter(change("".join(run.text or "" for run in runs)))
    for run in runs:
        run.text = "".join(next(letters) for _ in run.text or "")
