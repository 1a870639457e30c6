"""The findings in a few lines, and what to do next."""

from collections.abc import Iterator

from mvad_names.report.findings import Findings
from mvad_names.report.wording import clock, counted, part, roughly


def summarise(findings: Findings) -> str:
    totals, files, scores = findings.totals, findings.skipped["file"].nunique(), findings.scores.headline
    lines = {
        "Footage": f"{counted(totals.movies, 'movie')}, {counted(totals.clips, 'clip')}, {clock(totals.seconds)}",
        "Faces": f"{totals.named_faces:,} of {totals.faces:,} named, as {counted(totals.characters, 'character')}",
        "SOMEONE": "none to fill in",
        "Accuracy": "not measured: no named mention was held out",
        "Skipped": counted(files, "file") + (", in whole or in part" if files else ""),
    }
    if totals.someones:
        unnamed = totals.someones - totals.named_someones
        lines["SOMEONE"] = f"{totals.named_someones:,} of {totals.someones:,} filled in, {unnamed:,} left"
    if totals.expected_wrong:
        lines["SOMEONE"] += f"; by their confidence, expect {roughly(totals.expected_wrong, 'wrong name')}"
    if scores:
        right, wrong, left = (part(share, scores.mentions) for share in (scores.right, scores.wrong, scores.left))
        hidden = counted(scores.mentions, f"hidden {scores.split} name")
        lines["Accuracy"] = f"{right} right, {wrong} wrong, {left} left as SOMEONE, of {hidden}"
    if len(findings.unmatched):
        lines["Review"] = f"{counted(len(findings.unmatched), 'decision')} kept, but matching nothing now"
    if findings.stand_in:
        lines["Stand-in"] = "DINOv2 described the faces in FaceNet's place; it suits drawn faces only"
    if step := next(next_steps(findings), None):
        lines["Next"] = " ".join(step)
    return "\n".join(f"{name:<9} {text}" for name, text in lines.items())


def next_steps(findings: Findings) -> Iterator[tuple[str, str]]:
    """What is amiss and what to do about it, the most pressing first. Commands stand in backticks."""
    totals, review = findings.totals, findings.review
    if files := findings.skipped["file"].nunique():
        yield f"Mend {counted(files, 'skipped file')}.", "The report gives each cause. Then run `dvc repro`."
    if waiting := review.get("reviewed", 0) - review.get("applied", 0):
        needed = findings.about.parameters["annotate"]["reviewers"]
        yield (
            f"Have someone else review {counted(waiting, 'face')}.",
            f"A label needs {counted(needed, 'reviewer')} who agree. The second pass is in `mvad-names review`.",
        )
    if totals.doubtful_names:
        yield f"Check {counted(totals.doubtful_names, 'doubtful SOMEONE')}.", "`mvad-names review` plays each in turn."
    if totals.undecided_faces:
        yield (
            f"Name {counted(totals.undecided_faces, 'unknown face')}.",
            "Run `mvad-names review`, or put a photo of each person in `portraits/NAME/` beside the videos.",
        )
    if totals.doubtful_faces:
        yield (
            f"Check {counted(totals.doubtful_faces, 'doubtful face')}.",
            "`mvad-names review` shows them by character.",
        )
    if totals.faces and not totals.captions:
        yield "Add descriptions.", "Put a caption file beside the videos, or make one with `mvad-names transcribe`."
    if totals.faces and totals.reviewed_faces == totals.faces:
        yield "Every face has been reviewed.", "Commit `data/review`, which holds the decisions."
    elif totals.faces and not (totals.undecided_faces or totals.doubtful_faces):
        yield "Review before you publish.", "A name that nobody has seen in `mvad-names review` is a guess."
