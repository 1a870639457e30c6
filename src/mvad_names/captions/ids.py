"""Clip ids, and the times and movies that some of them spell out."""

import re
import unicodedata
from collections.abc import Iterable

from mvad_names.video.extensions import EXTENSIONS

_STAMP = r"(\d\d)\.(\d\d)\.(\d\d\.\d{3})"
_LSMDC = re.compile(rf"_{_STAMP}-{_STAMP}$")
_MVAD = re.compile(r"._DVS\d+$")
_CLOCK = re.compile(r"(?:(\d{1,3})[:.](?=\d+[:.]\d+[:.,]\d|\d+:))?(\d{1,3})[:.](\d{1,2})(?:[.,](\d{1,9})|:(\d{3}))?")
_SECONDS = re.compile(r"\d{1,7}(?:[.,]\d{1,20})?")


def clip_id(cell: str) -> str:
    """The id of a clip that is named with its path or extension."""
    name = cell.replace("\\", "/").rpartition("/")[2].strip().lstrip("\ufeff")  # joined files keep their marks
    stem, dot, extension = name.rpartition(".")
    return stem if stem and (dot + extension).lower() in EXTENSIONS else name


def folders_in(cell: str) -> tuple[str, ...]:
    """Those of a clip that is named with its path."""
    return tuple(filter(None, re.split(r"[/\\]", cell.strip())[:-1]))


def fold(name: str) -> str:
    """A key under which names meet that differ only in case or Unicode form, as file systems let them."""
    return unicodedata.normalize("NFC", name).casefold()


class Ids:
    """Finds the id that a cell means, though it may differ in case or Unicode form, or a spreadsheet saved 007 as 7."""

    def __init__(self, ids: Iterable[str]) -> None:
        exact = sorted(set(ids))
        self._by_spelling = {name.lstrip("0") or "0": name for name in exact if name.isdecimal()}
        self._by_spelling |= {fold(name): name for name in exact} | {name: name for name in exact}

    def find(self, cell: str) -> str | None:
        return self._by_spelling.get(cell) or self._by_spelling.get(fold(cell))


def movie_in(clip: str) -> str | None:
    """The movie that an id of M-VAD's or LSMDC's names: all up to its last `_`."""
    return clip.rpartition("_")[0] if _LSMDC.search(clip[-26:]) or _MVAD.search(clip) else None


def window_in(clip: str) -> tuple[float, float] | None:
    """The seconds of the film that an id of LSMDC's names."""
    if not (found := _LSMDC.search(clip[-26:])):
        return None
    hours, minutes, rest, *end = map(float, found.groups())
    return round(3600 * hours + 60 * minutes + rest, 3), round(3600 * end[0] + 60 * end[1] + end[2], 3)


def cue_id(video: str, start: float, end: float) -> str:
    """In LSMDC's form: `film_00.01.02.500-00.01.05.000`."""
    return f"{video}_{_stamp(start)}-{_stamp(end)}"


def seconds(time: str) -> float | None:
    """From `01:02:03,500`, `02:03.5`, `01.02.03.500` or `3723.5`. None for all else, such as frames after a colon."""
    if _SECONDS.fullmatch(time):
        return float(time.replace(",", "."))
    if not (found := _CLOCK.fullmatch(time)) or (":" not in time and not found[1]):
        return None
    hours, minutes, whole, fraction, milliseconds = found.groups("")
    return round(3600 * int(hours or 0) + 60 * int(minutes) + float(f"{whole}.{fraction or milliseconds}"), 3)


def natural(name: str) -> str:
    """A sort key that puts `clip2` before `clip10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def _stamp(time: float) -> str:
    minutes, milliseconds = divmod(round(1000 * time), 60_000)
    return f"{minutes // 60:02}.{minutes % 60:02}.{milliseconds / 1000:06.3f}"
