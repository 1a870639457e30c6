"""`mvad-names export`"""

from pathlib import Path

import click

lazy from mvad_names.release.export import export
lazy from mvad_names.release.reader import Release


@click.command()
@click.argument("release", type=click.Path(path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--format", "kind", type=click.Choice(["mot", "cvat"]), required=True, help="MOT, or CVAT for video 1.1.")
@click.option("--movie", "movies", multiple=True, help="Only this movie. May be repeated.")
@click.option("--body", is_flag=True, help="Body boxes in place of face boxes.")
def command(release: Path, folder: Path, kind: str, movies: tuple[str, ...], body: bool) -> None:
    """Write a release's boxes for other tools, into a new FOLDER."""
    click.echo(f"Wrote {export(Release(release), folder, kind, movies, body)} videos' boxes to {folder}.")
