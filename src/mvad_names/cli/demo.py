"""`mvad-names demo`."""

from pathlib import Path

import click

lazy from mvad_names.demo.draw import draw_demo


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Another seed gives other people and scenes.")
@click.option("--movies", type=click.IntRange(min=1), help="How many movies; as in a new project if left out.")
@click.option("--clips", type=click.IntRange(min=1), help="How many clips in each; as in a new project if left out.")
def command(folder: Path, **options: int | None) -> None:
    """Draw cartoon movies with captions and ground truth in DIR."""
    draw_demo(folder, **{name: value for name, value in options.items() if value is not None})
    click.echo(f"Drawn. To run on it: mvad-names init PROJECT --source {folder / 'movies'}")
