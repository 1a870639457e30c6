"""From a caption as its file spells it to its plain text, and back."""

import html
import re

from mvad_names.captions.formats.rows import DELIMITERS, is_quoted, quote

_STYLES = "i|b|u|s|em|strong|font|span|c|v|lang|ruby|rt"
_TAG = rf"(?i:</?(?:{_STYLES})(?:[ .][^<>]*)?>)|<[\d:.]+>|\{{\\[^{{}}]*\}}|\{{/?[ibu]\}}"
_PIECE = re.compile(
    # `SOMEONE<B>` names someone called B, unless a `</B>` follows.
    r"(?P<name>(?<=SOMEONE)<(?=(?!br\W|[ibu]>)(?P<word>\w++)(?!(?s:.*)</(?P=word)>)))"
    rf"|(?P<tag>{_TAG}|[\u200b\ufeff\u200e\u200f\u00ad])"
    r"|(?P<gap>(?<! ) *+(?:(?:[\r\n\t\u2028]|(?i:<br ?/?>)|\\N) *)+)"
    r"|(?P<entity>&(?:amp|lt|gt|quot|apos|nbsp|lrm|rlm|[lr][sd]quo|\w(?:acute|grave|uml)|#\d{2,5}|#x[\da-fA-F]{2,4});)"
    r'|(?P<quote>"")|(?s:.)'
)
_SPECIAL = re.compile(r'[<{&"\\\r\n\t\u00a0\u00ad\u200b\u200e\u200f\u2028\ufeff]')


def plain(raw: str, syntax: str) -> str:
    """The caption on one line, without quoting or styling."""
    return spell_out(raw, syntax)[0] if _SPECIAL.search(raw) else raw.strip()


def spell_out(raw: str, syntax: str) -> tuple[str, list[tuple[int, int]]]:
    """The plain text, and for each of its characters the span of `raw` that spells it."""
    quoted = syntax in DELIMITERS and is_quoted(raw)
    first, last = (raw.index('"') + 1, raw.rindex('"')) if quoted else (0, len(raw))
    letters: list[str] = []
    spans: list[tuple[int, int]] = []
    after_markup = False
    for piece in _PIECE.finditer(raw, first, last):
        kind, text = piece.lastgroup, piece[0]
        if kind == "quote" and not quoted:
            letters += text
            spans += [(at, at + 1) for at in range(*piece.span())]
        elif kind != "tag":
            letter = {"gap": " ", "quote": '"'}.get(kind or "") or html.unescape(text).replace("\u00a0", " ")
            surplus = letter.isspace() and (not letters or (letters[-1] == " " and (after_markup or kind == "gap")))
            if not surplus and letter not in "\u200e\u200f":
                letters += letter
                spans += [piece.span()] * len(letter)
        after_markup = kind in ("tag", "gap")
    text = "".join(letters).rstrip()
    return text, spans[: len(text)]


def escape(name: str, raw: str, syntax: str) -> str:
    """`name` as it must be spelt inside the caption `raw`."""
    if syntax == "vtt":
        return html.escape(name, quote=False)
    return name.replace('"', '""') if syntax in DELIMITERS and is_quoted(raw) else name


def keep_as_cell(edited: str, raw: str, syntax: str) -> str:
    """Quote a cell whose new names would split it, and keep a spreadsheet from taking one for a formula."""
    if syntax not in DELIMITERS:
        return edited
    if not is_quoted(raw) and (edited.count(syntax) > raw.count(syntax) or is_quoted(edited)):
        edited = quote(edited.strip())
    formula = re.compile(r'( *"?)(?=[=+@-])')
    if (lead := formula.match(edited)) and not formula.match(raw):
        return f"{lead[0]}'{edited[lead.end() :]}"
    return edited
