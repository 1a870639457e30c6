"""TTML and its profiles: IMSC, EBU-TT, DFXP and DAPT.

ttconv reads the times. Its own document model drops who speaks, what a script's event represents, and the offsets.
"""

import re
from fractions import Fraction
from math import inf

lazy from lxml import etree
lazy from ttconv.imsc.attributes import TemporalAttributeParsingContext, parse_time_expression

from mvad_names.captions.formats.entry import Entry, Known, Parsed
from mvad_names.captions.formats.text import decode
from mvad_names.captions.formats.times import Time, Timecode, read_time
from mvad_names.captions.formats.xml import check_size, check_xml
from mvad_names.errors import UnusableFile

type Element = etree._Element
_PARAGRAPH = re.compile(
    r"""<!--.*?-->|<(?P<tag>(?:[\w.-]+:)?p)(?=[\s/>])(?:[^>"']|"[^"]*"|'[^']*')*+"""
    r"(?:(?<=/)>|>(?P<text>.*?)</(?P=tag)\s*>)",
    re.DOTALL,
)
_SPOKEN = re.compile(r"\bdialog")
_DESCRIBED = re.compile(r"\b(?:description|visual)")


def parse_ttml(data: bytes, _: Known) -> Parsed:
    check_size(len(data))
    parsed = Parsed(decode(data), "xml")
    document = parsed.text.content.lstrip().encode()
    check_xml(document, encoding="utf-8")
    root = etree.fromstring(document, etree.XMLParser(encoding="utf-8", remove_comments=True, remove_pis=True))
    paragraphs = list(root.iter("{*}p"))
    places = [place.span("text") for place in _PARAGRAPH.finditer(parsed.text.content) if place["tag"]]
    if etree.QName(root).localname != "tt" or len(places) != len(paragraphs):
        raise UnusableFile("it is XML, but not TTML")

    clock = _Clock(root)
    parsed.rate = clock.context.frame_rate if _own(root, "frameRate") else None
    parsed.origin = read_time(root.findtext(".//{*}documentStartOfProgramme", "").strip())
    agents = {_own(agent, "id"): agent.findtext("{*}name", "").strip() for agent in root.iter("{*}agent")}
    # A script for dubbing holds each line in several languages.
    english = {p for p in paragraphs if _inherited(p, "lang").lower().startswith("en")} or set(paragraphs)
    for paragraph, span in zip(paragraphs, places, strict=True):
        if paragraph not in english or not "".join(paragraph.itertext()).strip():
            continue
        if not (window := clock.windows.get(paragraph)):
            parsed.fault(paragraph.sourceline, "cannot read its `begin` and `end`; write times as 00:01:02.500")
            continue
        ids = [*_inherited(paragraph, "agent").split(), *(_own(part, "agent") for part in paragraph.iter("{*}span"))]
        voices = tuple(dict.fromkeys(agents.get(agent) or agent for agent in ids if agent))
        role = _inherited(paragraph, "represents") or _inherited(paragraph, "role") or _own(root, "scriptRepresents")
        spoken = None if (says := bool(_SPOKEN.search(role))) == bool(_DESCRIBED.search(role)) else says
        parsed.add(Entry(paragraph.sourceline, span, window, is_cue=True, voices=voices, spoken=spoken))
    return parsed


class _Clock:
    """`windows` holds the start and end of each element of the body that has both."""

    def __init__(self, root: Element) -> None:
        frames = _rate(root, "frameRate", default=30) * _rate(root, "frameRateMultiplier")
        self.context = TemporalAttributeParsingContext(frames, _rate(root, "tickRate"))
        self.windows: dict[Element, tuple[Time, Time]] = {}
        for body in root.iterfind("{*}body"):
            if _own(root, "timeBase") == "smpte":
                self._read_timecodes(body, drop=_own(root, "dropMode").startswith("drop"))
            else:
                self._read_times(body, 0.0, inf)

    def _read_timecodes(self, body: Element, drop: bool) -> None:
        """These label frames, and so do not count from their parent's."""
        for paragraph in body.iter("{*}p"):
            start, end = (read_time(_inherited(paragraph, side)) for side in ("begin", "end"))
            if isinstance(start, Timecode) and isinstance(end, Timecode):
                self.windows[paragraph] = start._replace(drop=drop), end._replace(drop=drop)

    def _read_times(self, element: Element, zero: float, latest: float) -> tuple[float, float] | None:
        """An element counts from its parent's start, or in a sequence from the end before."""
        try:
            start = zero + self._seconds(element, "begin", 0)
            end = min(zero + self._seconds(element, "end", inf), start + self._seconds(element, "dur", inf))
        except ValueError:
            return None
        timed: list[tuple[float, float]] = []
        for child in element.iterchildren("{*}div", "{*}p", "{*}span"):
            follows = timed and element.get("timeContainer") == "seq"
            if window := self._read_times(child, timed[-1][1] if follows else start, min(end, latest)):
                timed.append(window)
        if end == inf and timed:  # as where only a paragraph's spans have times
            start, end = min(first for first, _ in timed), max(last for _, last in timed)
        if (end := min(end, latest)) == inf:
            return None
        self.windows[element] = start, end
        return start, end

    def _seconds(self, element: Element, name: str, default: float) -> float:
        time = element.get(name, "").strip()
        return float(parse_time_expression(self.context, time)) if time else default


def _rate(root: Element, name: str, default: int = 1) -> Fraction:
    if not re.fullmatch(r"(?:0*[1-9]\d{0,11}(?:\.\d+|\s+[1-9]\d{0,11})?)?", text := _own(root, name).strip()):
        raise UnusableFile(f"its `{name}` is no number above 0")
    return Fraction("/".join(text.split()) or default)


def _own(element: Element, name: str) -> str:
    """An attribute in whatever namespace: older files have those of TTML's drafts."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _inherited(element: Element, name: str) -> str:
    return next(filter(None, (_own(holder, name) for holder in (element, *element.iterancestors()))), "")
