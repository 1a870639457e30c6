"""From the times in a caption file to seconds from the film's first frame."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from mvad_names.captions.footage import Film
from mvad_names.captions.formats.entry import Parsed
from mvad_names.captions.formats.times import NTSC, Time, Timecode, read_time
from mvad_names.errors import UnusableFile

PRE_ROLL_SECONDS = 120  # by which a script may open before the full hour at which its programme starts
FIRST_CUE_SECONDS = 900  # by when, after that hour, one without timecodes must have its first cue to count from it
LONGEST_FILM_SECONDS = 6 * 3600  # stands for the length of one that is not at hand
FASTEST_TIMECODE = 30  # frames a second; the timecodes of faster video often count pairs of frames


class Clock(NamedTuple):
    rate: Fraction
    origin: float  # seconds; where the file's times start
    lead: float  # seconds for which a player runs before it shows the first frame

    def seconds(self, time: Time) -> float:
        """From the origin."""
        return round(_seconds(time, self.rate) - self.origin, 3)


def clock_of(parsed: Parsed, starts: Sequence[Time], film: Film | None, offset: float) -> Clock:
    """For the cues of one film in one file. Of the origins that they may have, the first that holds most is taken."""
    timecodes = [time for time in starts if isinstance(time, Timecode)]
    rate = parsed.rate or _rate(timecodes, film)
    times = [_seconds(time, rate) for time in starts]
    earliest = min(timecodes).hours * 3600 + min(timecodes).minutes * 60 if timecodes else min(times)
    hour, late = divmod(int(earliest) + PRE_ROLL_SECONDS, 3600)
    full_hour = Timecode(hour, 0, 0, drop=timecodes[0].drop) if timecodes else 3600.0 * hour
    stamped = read_time(film.timecode) if film else None
    # Timecodes label a video's frames, but other times are a player's, which starts at 0.
    origins = [parsed.origin, *((stamped, 0.0) if timecodes else (0.0, stamped))]
    if timecodes or late < PRE_ROLL_SECONDS + FIRST_CUE_SECONDS:
        origins.append(full_hour)
    length = min(film.duration + film.lead, LONGEST_FILM_SECONDS) if film else LONGEST_FILM_SECONDS
    origin = max(
        (_seconds(origin, rate) for origin in origins if origin is not None),
        key=lambda origin: sum(0 <= time + offset - origin < length for time in times),
    )
    return Clock(rate, origin, film.lead if film and not timecodes and not origin else 0)


def _rate(timecodes: Sequence[Timecode], film: Film | None) -> Fraction:
    """The video's. Without one, only the order of the cues matters."""
    counted = max((time.frames + 1 for time in timecodes), default=0)
    if not film or not film.usable:
        return Fraction(max(counted, Film._field_defaults["fps"]))
    whole = max(round(film.fps), 1)
    pace = NTSC if abs(film.fps - whole * NTSC) < abs(film.fps - whole) else Fraction(1)
    if counted > whole and not timecodes[0].drop:
        raise UnusableFile(f"its timecodes reach frame {counted - 1}, but `{film.video}` has {whole} frames a second")
    return pace * whole / (2 if whole > FASTEST_TIMECODE and 2 * counted <= whole else 1)


def _seconds(time: Time, rate: Fraction) -> float:
    return time.at(rate) if isinstance(time, Timecode) else time
