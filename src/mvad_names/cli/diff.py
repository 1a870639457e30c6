"""`mvad-names diff`"""

import json
from pathlib import Path

import click

lazy from mvad_names.release.diff import describe, diff
lazy from mvad_names.release.reader import Release

SHOWN = 20


@click.command()
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option("--all", "everything", is_flag=True, help=f"List every change, not {SHOWN} of each kind.")
@click.option("--json", "as_json", is_flag=True, help="Print every change as a line of JSON.")
def command(old: Path, new: Path, everything: bool, as_json: bool) -> None:
    """Say what changed from the release in folder OLD to that in NEW.

    Faces are paired by their boxes, so new trajectory ids and other last digits are no change.
    """
    before, after = Release(old), Release(new)
    changes = diff(before, after)
    if as_json:
        for change in changes:
            click.echo(json.dumps(change._asdict(), ensure_ascii=False))
    else:
        click.echo("\n".join(describe(changes, None if everything else SHOWN)))
    was, now = before.manifest, after.manifest
    if (was.name, was.version) == (now.name, now.version) and was.files != now.files:
        advice = "Raise `release.version` in params.yaml before you publish the newer one."
        click.echo(f"Both releases are version {now.version}, but their files differ. {advice}", err=True)
