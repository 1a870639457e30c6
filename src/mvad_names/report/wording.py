"""Numbers as the page and the console spell them."""

import pandas as pd

FEW = 20  # with fewer, one case moves a percentage by over 5 points


def number(value: float | None) -> str:
    return "" if pd.isna(value) else f"{value:,}"


def percent(share: float) -> str:
    """Only all is 100%, and only nothing 0%."""
    rounded = round(100 * share)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def part(share: float, total: int) -> str:
    """A percentage, or the count where that would claim too much."""
    return percent(share) if total >= FEW else str(round(share * total))


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60:,} h {minutes % 60} min"
    if minutes:
        return f"{minutes} min {rest} s"
    return f"{rest} s" if rest or not seconds else "under 1 s"


def roughly(count: float, noun: str) -> str:
    return f"about {counted(round(count), noun)}" if round(count) else f"less than one {noun}"


def counted(count: float, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
