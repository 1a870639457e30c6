"""`mvad-names export`"""

from pathlib import Path

import click

lazy from mvad_names.release.export import export
lazy from mvad_names.release.reader import Release

FORMATS = {
    "timeline": "who is on screen when",
    "blind": "the release without its val and test names",
    "mot": "the boxes as MOT",
    "cvat": "the boxes as CVAT for video 1.1",
}


@click.command()
@click.argument("release", type=click.Path(path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--format", "kind", type=click.Choice(FORMATS), required=True, help="; ".join(map(": ".join, FORMATS.items())) + "."
)
@click.option("--movie", "movies", multiple=True, help="Only this movie. May be repeated.")
@click.option("--body", is_flag=True, help="Body boxes in place of face boxes, for mot and cvat.")
@click.option("--gap", type=click.FloatRange(0, 86400), help="Seconds of a timeline's gaps to close. [default: 1]")
def command(release: Path, folder: Path, kind: str, movies: tuple[str, ...], body: bool, gap: float | None) -> None:
    """Write a release out for other tools and models, into a new FOLDER.

    In mot and cvat each trajectory is one identity, those labelled wrong are left out, and boxes stop at the picture's
    edge. A mot class is a line of gt/labels.txt. A cvat track has the attributes trajectory, origin and reviewers.
    """
    export(Release(release), folder, kind, movies, body, gap)
    click.echo(f"Wrote {FORMATS[kind]} to {folder}.")
