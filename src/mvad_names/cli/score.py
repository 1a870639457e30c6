"""`mvad-names score`"""

import sys
from pathlib import Path

import click
lazy from tabulate import tabulate

lazy from mvad_names.release.reader import Release
lazy from mvad_names.release.score import read_predictions, score

SHOWN = 20


@click.command()
@click.argument("release", type=click.Path(path_type=Path))
@click.argument("predictions", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--all", "everything", is_flag=True, help=f"List every faulty row, not {SHOWN} of each kind.")
@click.option("--json", "as_json", is_flag=True, help="Print each score as a line of JSON.")
def command(release: Path, predictions: Path, everything: bool, as_json: bool) -> None:
    """Score a model's guesses at the val and test names.

    PREDICTIONS is a CSV or Parquet file with the columns movie, clip, caption, start and guess, as in a blind export's
    template.csv; start may also be the full release's. Letter case does not matter. A mention that was SOMEONE all
    along is not scored. Names each missing, extra or malformed row, and exits with 1 if there is one.
    """
    scores, faults = score(Release(release), read_predictions(predictions))
    if as_json:
        click.echo(scores.to_json(orient="records", lines=True, force_ascii=False), nl=False)
    for split, rows in () if as_json else scores.groupby("split"):
        headings = [split, *(f"{row.group} ({row.mentions:,})" for row in rows.drop_duplicates("group").itertuples())]
        cells = rows.assign(cell=[f"{row.accuracy:.1%} ({row.low:.1%} to {row.high:.1%})" for row in rows.itertuples()])
        lines = [
            [f"baseline: {method}" if baseline else method, *own.cell]
            for (baseline, method), own in cells.groupby(["baseline", "method"], sort=False)
        ]
        click.echo(tabulate(lines, headings, disable_numparse=True) + "\n")
    if len(scores) and not scores.baseline.any():
        click.echo("The release holds no baselines: those made by mvad-names 0.2.0 and earlier have none.", err=True)
    for kind, rows in faults.groupby("kind"):
        listed = rows.text.tolist()[: None if everything else SHOWN]
        rest = [f"and {len(rows) - len(listed):,} more; --all lists them"] if len(listed) < len(rows) else []
        click.echo("\n  ".join([f"{kind}: {len(rows):,}", *listed, *rest]), err=True)
    if len(faults):
        sys.exit("A missing guess counts as wrong. Extra and malformed rows are not scored.")
