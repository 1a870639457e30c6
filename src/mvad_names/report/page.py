"""The findings as one HTML page that loads nothing from elsewhere, and as a few lines for the console."""

import base64

import jinja2
import pandas as pd

from mvad_names.report.findings import Findings

MAX_ROWS = 200  # of skipped files, unmatched decisions or notes


def render_page(findings: Findings) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mvad_names.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": _number, "percent": _percent, "clock": _clock, "counted": _counted}
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template("report.html").render(
        vars(findings), params=findings.about.parameters, stand_in=findings.stand_in, max_rows=MAX_ROWS
    )


def summarise(findings: Findings) -> str:
    totals, files = findings.totals, findings.skipped["file"].nunique()
    headline = findings.scores.headline
    lines = {
        "Footage": f"{_counted(totals.movies, 'movie')}, {_counted(totals.clips, 'clip')}, {_clock(totals.seconds)}",
        "Faces": f"{totals.named_faces:,} of {totals.faces:,} named, as {_counted(totals.characters, 'character')}",
        "SOMEONE": f"{totals.named_someones:,} of {totals.someones:,} filled in"
        if totals.someones
        else "none to fill in",
        "Accuracy": (
            f"{_percent(headline.accuracy)} of {_counted(headline.mentions, f'{headline.split} mention')}"
            f" (95% interval {_percent(headline.low)} to {_percent(headline.high)})"
            if headline
            else "not measured: no named mention was held out"
        ),
        "Skipped": _counted(files, "file") + (", in whole or in part" if files else ""),
    }
    if len(findings.unmatched):
        lines["Review"] = f"{_counted(len(findings.unmatched), 'decision')} kept, but matching nothing now"
    if findings.stand_in:
        lines["Stand-in"] = "DINOv2 described the faces in FaceNet's place; it suits drawn faces only"
    if totals.undecided_faces:
        lines["Next"] = f"`mvad-names review` asks about the {_counted(totals.undecided_faces, 'face')} with no name"
    return "\n".join(f"{name:<9} {text}" for name, text in lines.items())


def _number(value: float | None) -> str:
    return "" if pd.isna(value) else f"{value:,}"


def _percent(share: float) -> str:
    """Only all is 100%, and only nothing 0%."""
    rounded = round(100 * share)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60:,} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def _counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
