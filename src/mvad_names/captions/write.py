"""Caption files cut into pieces, and put together again with names in place and all else untouched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

import pandas as pd

from mvad_names.captions.files import CaptionFile
from mvad_names.captions.formats.entry import Entry
from mvad_names.captions.formats.markup import Name, keep_as_cell, with_names
from mvad_names.captions.formats.workbook import with_cells_changed

Key = tuple[str, str, int]  # movie, clip and caption


def pieces(file: CaptionFile, captions: Iterable[tuple[Entry, Key]]) -> Iterator[tuple[object, ...]]:
    """The file as rows of `CAPTION_FILES`."""
    source, parsed = file
    content, encoding, lead = parsed.text
    head = f"given/{source.name}" if source.given and source.movie is None else source.name, encoding, parsed.syntax
    position = 0
    if parsed.workbook:
        yield from ((*head, "", "", *key, entry.cell, None) for entry, key in captions)
    else:
        for (start, end), key in sorted((span, key) for entry, key in captions for span in (entry.span, *entry.echoes)):
            yield *head, lead + content[position:start], content[start:end], *key, None, None
            position, lead = end, ""
    yield *head, lead + content[position:], "", None, None, None, None, parsed.workbook


def named_copies(files: pd.DataFrame, names: pd.DataFrame) -> Iterator[tuple[str, bytes]]:
    """Each file of `CAPTION_FILES` and its content, with `character` for each `start` to `end` that `names` gives.

    `names` also has movie, clip and caption. Rows with a null character change nothing.
    """
    spans: dict[Key, list[Name]] = defaultdict(list)
    named = names.dropna(subset="character")[["movie", "clip", "caption", "start", "end", "character"]]
    for movie, clip, caption, start, end, character in named.itertuples(index=False):
        spans[movie, clip, caption].append((int(start), int(end), character))
    for file, rows in files.groupby("file"):
        own = [spans.get(key, []) for key in zip(rows["movie"], rows["clip"], rows["caption"], strict=True)]
        yield str(file), (_named_workbook if rows["workbook"].notna().any() else _named_text)(rows, own)


def _named_workbook(rows: pd.DataFrame, names: list[list[Name]]) -> bytes:
    cells = zip(rows["cell"], names, strict=True)
    changes = {cell: partial(with_names, names=own, syntax="lines") for cell, own in cells if own}
    return with_cells_changed(rows["workbook"].iloc[-1], changes)


def _named_text(rows: pd.DataFrame, names: list[list[Name]]) -> bytes:
    encoding, syntax = rows["encoding"].iloc[0], rows["syntax"].iloc[0]
    text = "".join(
        before + keep_as_cell("".join(with_names(raw, own, syntax)) if own else raw, raw, syntax)
        for before, raw, own in zip(rows["before"], rows["raw"], names, strict=True)
    )
    try:
        return text.encode(encoding, "xmlcharrefreplace" if syntax == "xml" else "strict")
    except UnicodeEncodeError:  # a name that Windows-1252 cannot spell; the mark tells spreadsheets of the change
        return text.encode("utf-8-sig")
