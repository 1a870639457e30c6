"""From a caption as its file spells it to its plain text, and back.

A syntax is `srt`, `vtt`, `ass`, `xml`, `lines` (one caption a line, or a workbook's cell), or a sheet's delimiter.
"""

import html
import re
from collections.abc import Iterable

from mvad_names.captions.formats.rows import DELIMITERS, is_quoted, quote

Name = tuple[int, int, str]  # a span of the plain text, and what is to stand there

_STYLES = "i|b|u|s|em|strong|font|span|c|v|lang|ruby|rt"
_TAG = rf"(?i:</?(?:{_STYLES})(?:[ .][^<>]*)?>)|<[\d:.]+>|\{{\\[^{{}}]*\}}|\{{/?[ibu]\}}"
_GAP = r"[\r\n\t\u2028]|(?i:<br ?/?>)|\\N|_x000D_"
_XML_TAG = r"(?s:<!--.*?-->|<(?P<aside>(?:\w+:)?(?:metadata|desc|audio))\b[^<>]*(?<!/)>.*?</(?P=aside)>)"


def _pieces(tag: str, gap: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<gap>(?<! ) *+(?:(?:{gap}) *)+)|(?P<tag>{tag}|[\0\u200b\ufeff\u200e\u200f\u00ad])"
        r'|(?P<entity>&(?:\w{2,32}|#\d{1,7}|#[xX][\da-fA-F]{1,6});)|(?P<quote>"")|(?s:.)'
    )


# `SOMEONE<B>` names someone called B, unless a `</B>` follows.
_NAME = r"(?<=SOMEONE)<(?!br\W|[ibu]>|\d+:)(?P<word>\w++)(?!(?s:.*)</(?P=word)>)"
_FORMULA = "[=+@-]"  # the signs with which a spreadsheet takes a cell for a formula
_PIECES = {
    **dict.fromkeys(["srt", "vtt", "lines"], _pieces(f"(?!{_NAME})(?:{_TAG})", _GAP)),
    **dict.fromkeys(DELIMITERS, _pieces(f"""(?!{_NAME})(?:{_TAG})|(?:^|(?<=^"))'(?={_FORMULA})""", _GAP)),
    "ass": _pieces(r"\{[^{}]*\}", r"\t|\\[Nnh]"),
    "xml": _pieces(rf"{_XML_TAG}|<!\[CDATA\[|\]\]>|<[^<>]*>", r"[\r\n\t]| (?= )|<(?:\w+:)?br\b[^<>]*>"),
}
_SPECIAL = re.compile(r"""^'|_x|  |[<{&"\\\0\r\n\t\u00a0\u00ad\u200b\u200e\u200f\u2028\ufeff]""")


def plain(raw: str, syntax: str) -> str:
    """The caption on one line, without quoting or styling."""
    return spell_out(raw, syntax)[0] if _SPECIAL.search(raw.strip("\r\n")) else raw.strip()


def spell_out(raw: str, syntax: str) -> tuple[str, list[tuple[int, int]]]:
    """The plain text, and for each of its characters the span of `raw` that spells it."""
    quoted = syntax in DELIMITERS and is_quoted(raw)
    first, last = (raw.index('"') + 1, raw.rindex('"')) if quoted else (0, len(raw))
    letters: list[str] = []
    spans: list[tuple[int, int]] = []
    after_markup = False
    for piece in _PIECES[syntax].finditer(raw, first, last):
        kind, text = piece.lastgroup, piece[0]
        if (kind == "quote" and not quoted) or (kind == "entity" and html.unescape(text).endswith(";")):
            letters += text
            spans += [(at, at + 1) for at in range(*piece.span())]
        elif kind != "tag":
            letter = {"gap": " ", "quote": '"'}.get(kind or "") or re.sub("[\u00a0\r\n\t]", " ", html.unescape(text))
            surplus = letter.isspace() and (not letters or (letters[-1] == " " and (after_markup or kind == "gap")))
            if not surplus and letter not in "\u200e\u200f":
                letters += letter
                spans += [piece.span()] * len(letter)
        after_markup = kind in ("tag", "gap")
    text = "".join(letters).rstrip()
    return text, spans[: len(text)]


def with_names(raw: str, names: Iterable[Name], syntax: str) -> list[str]:
    """What stands for each letter of `raw` once the names are in. A styling tag inside a name's span stays."""
    letters, (_, places) = list(raw), spell_out(raw, syntax)
    for start, end, name in names:
        for number, (first, stop) in enumerate(dict.fromkeys(places[start:end])):
            letters[first:stop] = ["" if number else _escaped(name, raw, syntax), *[""] * (stop - first - 1)]
    return letters


def keep_as_cell(edited: str, raw: str, syntax: str) -> str:
    """Quote a cell whose new names would split it, and keep a spreadsheet from taking it for a formula."""
    if syntax not in DELIMITERS:
        return edited
    if not is_quoted(raw) and (edited.count(syntax) > raw.count(syntax) or is_quoted(edited)):
        edited = quote(edited.strip())
    lead = '^ *"' if is_quoted(edited) else "^"
    return re.sub(rf"({lead}) *(?={_FORMULA})", r"\1'", edited)


def _escaped(name: str, raw: str, syntax: str) -> str:
    if syntax in ("vtt", "xml"):
        return html.escape(name, quote=False)
    if syntax == "ass":  # it has no way to escape its own signs
        return name.translate(str.maketrans("{}\\", "()/"))
    return name.replace('"', '""') if syntax in DELIMITERS and is_quoted(raw) else name
