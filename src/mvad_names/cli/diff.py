"""`mvad-names diff`"""

import json
from pathlib import Path

import click

SHOWN = 20


@click.command()
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option("--all", "everything", is_flag=True, help=f"List every change, not {SHOWN} of each kind.")
@click.option("--json", "as_json", is_flag=True, help="Print every change as a line of JSON.")
def command(old: Path, new: Path, everything: bool, as_json: bool) -> None:
    """Say what changed from release OLD to NEW."""
    from mvad_names.release.diff import describe, diff
    from mvad_names.release.reader import Release

    changes = diff(Release(old), Release(new))
    if as_json:
        for change in changes:
            click.echo(json.dumps(change._asdict(), ensure_ascii=False))
    else:
        click.echo("\n".join(describe(changes, None if everything else SHOWN)))
