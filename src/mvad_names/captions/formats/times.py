"""Times as caption files write them: seconds, a clock's reading, or a timecode that counts frames."""

import re
from fractions import Fraction
from typing import NamedTuple

lazy from ttconv.time_code import SmpteTimeCode

from mvad_names.captions.ids import seconds

NTSC = Fraction(1000, 1001)  # the pace of 23.976, 29.97 and 59.94 frames a second, against the whole numbers
DROP_FRAME_RATE = 30
_TIMECODE = re.compile(r"(\d\d?)[:;](\d\d)[:;](\d\d)([:;])(\d\d?)")


class Timecode(NamedTuple):
    hours: int
    minutes: int
    seconds: int
    frames: int = 0
    drop: bool = False

    def at(self, rate: Fraction) -> float:
        """In seconds. Drop-frame counting exists only at 29.97 frames a second and its multiples."""
        if self.drop:
            rate = DROP_FRAME_RATE * max(round(rate / DROP_FRAME_RATE), 1) * NTSC
        return float(SmpteTimeCode(*self[:4], rate, self.drop).to_temporal_offset())


Time = float | Timecode


def read_time(text: str) -> Time | None:
    """What `seconds` reads, or `10:00:02:05`, or with drop-frame counting `10:00:02;05`."""
    if found := _TIMECODE.fullmatch(text):
        return Timecode(int(found[1]), int(found[2]), int(found[3]), int(found[5]), drop=found[4] == ";")
    return seconds(text)


def read_window(start: str, end: str) -> tuple[Time, Time] | None:
    first, last = read_time(start), read_time(end)
    return None if first is None or last is None else (first, last)
