"""Writing captions back in the files that they came in, with names in place and all else untouched."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from mvad_names.captions.edit import replace_spans
from mvad_names.captions.formats.markup import escape, keep_as_cell, spell_out

Span = tuple[int, int, str]


def named_copies(files: pd.DataFrame, names: pd.DataFrame) -> Iterator[tuple[str, bytes]]:
    """Each file of `CAPTION_FILES` and its content, with `character` for each `start` to `end` that `names` gives.

    `names` also has movie, clip and caption. Rows with a null character change nothing.
    """
    spans: dict[tuple[str, str, int], list[Span]] = defaultdict(list)
    named = names.dropna(subset="character")[["movie", "clip", "caption", "start", "end", "character"]]
    for movie, clip, caption, start, end, character in named.itertuples(index=False):
        spans[movie, clip, caption].append((int(start), int(end), character))

    for file, rows in files.groupby("file"):
        encoding, syntax = rows["encoding"].iloc[0], rows["syntax"].iloc[0]
        pieces = rows[["before", "raw", "movie", "clip", "caption"]].itertuples(index=False, name=None)
        text = "".join(before + _named(raw, syntax, spans.get(tuple(key), [])) for before, raw, *key in pieces)
        try:
            data = text.encode(encoding)
        except UnicodeEncodeError:  # a name that Windows-1252 cannot spell; the mark tells spreadsheets of the change
            data = text.encode("utf-8-sig")
        yield str(file), data


def _named(raw: str, syntax: str, spans: list[Span]) -> str:
    if not spans:
        return raw
    _, places = spell_out(raw, syntax)
    edits = []
    for start, end, name in spans:
        # Letter by letter, so that a styling tag inside the span stays.
        first, *rest = dict.fromkeys(places[start:end])
        edits += [(*first, escape(name, raw, syntax)), *((*place, "") for place in rest)]
    return keep_as_cell(replace_spans(raw, edits), raw, syntax)
