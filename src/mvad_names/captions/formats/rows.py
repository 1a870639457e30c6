"""Rows of delimited text.

The `csv` module tells no offsets, which writing a caption back in place needs, and takes any leading quote for
quoting, so that `"Stop," he signs.` loses its quotes and an unclosed one swallows the rows below.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from mvad_names.captions.formats.text import LINE, LINE_BREAK

DELIMITERS = "\t,;|"
SAMPLE_LINES = 200
_QUOTED = r' *+"(?:[^"]++|"")*+" *+'
_IS_QUOTED = re.compile(_QUOTED).fullmatch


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
    mark = re.escape(delimiter)
    quoted = re.compile(rf"{_QUOTED}(?={mark}|[\r\n]|\Z)")
    bare = re.compile(rf"[^{mark}\r\n]*")
    another_row = re.compile(r"[\r\n][^\r\n\t]*\t" if delimiter == "\t" else rf"[\r\n][^\s{mark}]+{mark}\S")
    position, number = 0, 1
    while position < len(text) and (line := LINE.match(text, position)):
        start, breaks = position, 1
        if '"' not in line[1]:
            cells, position = line[1].split(delimiter), line.end()
        else:
            cells = []
            while not cells or text.startswith(delimiter, position):
                position += bool(cells)
                cell = quoted.match(text, position)
                if not cell or another_row.search(cell[0]):
                    cell = bare.match(text, position)
                cells.append(cell[0] if cell else "")
                position += len(cells[-1])
            position = rest.end() if (rest := LINE.match(text, position)) else position
            breaks = len(re.findall(LINE_BREAK, text[start:position]))
        while cells and not value(cells[-1]):
            cells.pop()
        if cells:
            yield Row(number, start, cells)
        number += breaks
