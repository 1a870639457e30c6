"""Rows of delimited text, with each cell as the file spells it, so that a name can be written in its place."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from mvad_names.captions.formats.text import LINE

DELIMITERS = "\t,;|"
SAMPLE_LINES = 200
MAX_LINES_A_ROW = 100  # how far the end of a quoted cell is sought
_IS_QUOTED = re.compile(r' *+"(?:[^"]++|"")*+" *+').fullmatch


class Row(NamedTuple):
    line: int  # from 1
    start: int  # offset in the text
    cells: list[str]  # as the file spells them

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Offsets of the cells from `first` to `last`, both included."""
        start = self.start + sum(map(len, self.cells[:first])) + first
        return start, start + sum(map(len, self.cells[first : last + 1])) + last - first


def is_quoted(cell: str) -> bool:
    return '"' in cell and _IS_QUOTED(cell) is not None


def value(cell: str) -> str:
    return (cell.strip()[1:-1].replace('""', '"') if is_quoted(cell) else cell).strip()


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def likely_delimiters(text: str) -> list[str]:
    """All delimiters, the likeliest first. Sentences hold commas too, so a line votes for its first one only."""
    votes = Counter(dict.fromkeys(DELIMITERS, 0))
    for line in islice(re.finditer(r"\S[^\r\n]*", text), SAMPLE_LINES):
        if "\t" in line[0].rstrip():
            votes["\t"] += 1
        elif first := re.search(f"[{DELIMITERS}]", re.sub(r'"[^"]*"', "", line[0])):
            votes[first[0]] += 1
    return [delimiter for delimiter, _ in votes.most_common()]


def split_rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything, less their empty cells at the end."""
    lines = enumerate(LINE.finditer(text), 1)
    for number, line in lines:
        cells = line[1].split(delimiter)
        if '"' in line[1] and (values := _quoted_values(text, line.start(), delimiter)):
            *_, (_, last) = (number, line), *islice(lines, "".join(values).count("\n"))
            pieces = iter(text[line.start() : last.end(1)].split(delimiter))
            cells = [delimiter.join(islice(pieces, cell.count(delimiter) + 1)) for cell in values]
        while cells and not value(cells[-1]):
            cells.pop()
        if cells:
            yield Row(number, line.start(), cells)


def _quoted_values(text: str, start: int, delimiter: str) -> list[str] | None:
    """The row at `start`. None where its quotes are no quoting, as in `"Stop," he signs.`, or would swallow a row."""
    padding = re.compile(f'(?<=") +(?=[{delimiter}]|$)')
    lines = (padding.sub("", line[1]) + "\n" for line in islice(LINE.finditer(text, start), MAX_LINES_A_ROW))
    another_row = r"\n.*\t" if delimiter == "\t" else rf"\n[^\s{delimiter}]+[{delimiter}]\S"
    with suppress(csv.Error):
        values = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        return None if any(re.search(another_row, cell) for cell in values) else values
    return None
