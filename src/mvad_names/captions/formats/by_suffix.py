"""The formats that are read. A new one is a function from a file's bytes to `Parsed`, and a line here."""

from collections.abc import Callable
from typing import NamedTuple

from mvad_names.captions.formats.entry import Known, Parsed
from mvad_names.captions.formats.listings import parse_text, parse_workbook
from mvad_names.captions.formats.substation import parse_substation
from mvad_names.captions.formats.subtitles import parse_subtitles
from mvad_names.captions.formats.ttml import parse_ttml


class Format(NamedTuple):
    parse: Callable[[bytes, Known], Parsed]
    only_captions: bool  # no file with this suffix holds anything else


FORMATS = {
    **dict.fromkeys([".srt", ".vtt", ".webvtt"], Format(parse_subtitles, only_captions=True)),
    **dict.fromkeys([".ass", ".ssa"], Format(parse_substation, only_captions=True)),
    **dict.fromkeys([".ttml", ".ttml2", ".dfxp", ".imsc", ".dapt", ".itt"], Format(parse_ttml, only_captions=True)),
    ".xml": Format(parse_ttml, only_captions=False),
    **dict.fromkeys([".tsv", ".csv", ".txt", ".tab"], Format(parse_text, only_captions=False)),
    **dict.fromkeys([".xlsx", ".xlsm"], Format(parse_workbook, only_captions=False)),
}
CONVERTIBLE = {
    **dict.fromkeys([".xls", ".ods", ".numbers"], ".xlsx or CSV"),
    **dict.fromkeys([".sub", ".sbv", ".stl", ".scc", ".smi"], "SRT"),
}
