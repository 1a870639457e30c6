"""`mvad-names init`"""

import shlex
from pathlib import Path

import click

lazy from mvad_names.project.template import create


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--source", type=click.Path(path_type=Path), help="A film, a movie's folder, or a folder of those. Else the demo."
)
def command(folder: Path, source: Path | None) -> None:
    """Make a Git and DVC project in FOLDER."""
    if source:  # a film may be a link, and its captions lie beside the link
        source = source.expanduser()
        source = source.parent.resolve() / source.name if source.is_file() else source.resolve()
    create(folder.resolve(), source)
    steps = [f"cd {shlex.quote(str(folder))}", *(["mvad-names check"] if source else []), "dvc repro"]
    click.echo(f"Made a project on {source or 'the demo'}. Next:\n  " + "\n  ".join(steps))
