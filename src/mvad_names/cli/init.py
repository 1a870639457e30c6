"""`mvad-names init`"""

import shlex
from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--source", type=click.Path(path_type=Path), help="A folder of movie folders, or one movie's. Without it, the demo."
)
def command(folder: Path, source: Path | None) -> None:
    """Make a Git and DVC project in FOLDER."""
    from mvad_names.project.template import create

    if link := create(folder.resolve(), source.expanduser().resolve() if source else None):
        click.echo(f"{source} holds videos itself, so it is one movie. More can go beside its link, {link}.")
    steps = [f"cd {shlex.quote(str(folder))}", *(["mvad-names check"] if source else []), "dvc repro"]
    click.echo(f"Made a project on {source or 'the demo'}. Next:\n  " + "\n  ".join(steps))
