"""Changing parts of a caption."""

from collections.abc import Iterable


def replace_spans(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """Put each new string in place of `text[start:end]`. The spans come in any order and must not overlap."""
    pieces, position = [], 0
    for start, end, new in sorted(spans):
        if not position <= start <= end <= len(text):
            raise ValueError(f"the span {start}:{end} overlaps another or lies outside {text!r}")
        pieces += [text[position:start], new]
        position = end
    return "".join(pieces) + text[position:]
