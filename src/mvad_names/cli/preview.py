"""`mvad-names preview`"""

import re
from pathlib import Path

import click

from mvad_names.errors import UserError
lazy from mvad_names.project.layout import Project
lazy from mvad_names.project.preview import find_passage, write_preview
lazy from mvad_names.report.drawing import letters_without_font
lazy from mvad_names.tables.tracks import BOXES, FRAMES


@click.command()
@click.argument("clip", required=False)
@click.option("--out", "-o", type=click.Path(dir_okay=False, path_type=Path), help="The MP4 file to write.")
@click.option("--bodies", is_flag=True, help="Draw the body boxes too.")
def command(clip: str | None, out: Path | None, bodies: bool) -> None:
    """Write a clip with boxes, names and its caption.

    CLIP is a clip or a whole video, as NAME or MOVIE/NAME. Given a movie or nothing, a clip with much to show is
    chosen. Previews go to data/previews unless --out says otherwise. They need only `dvc repro track`, and have no
    names until annotate has run.
    """
    project = Project.find()
    if not all(table.path(project.data).exists() for table in (FRAMES, BOXES)):
        raise UserError("No faces have been tracked yet. Run `dvc repro` first.")
    passage = find_passage(project.data, clip)
    name = re.sub(r"[^\w.-]+", "_", passage.name)
    path = out or project.data / "previews" / passage.movie / f"{name}.mp4"
    if path.suffix.lower() != ".mp4":
        raise UserError(f"A preview is an MP4 file: give --out a name such as {path.stem}.mp4.")
    # A movie's folder may be a link, and lie outside the source itself.
    read_only = [entry.resolve() for entry in (project.named_source, *project.named_source.glob("*"))]
    if any(path.resolve().is_relative_to(folder) for folder in read_only):
        raise UserError(f"{path} is in the source, which is only ever read. Give --out another place.")
    marks = write_preview(project.data, project.source, passage, path, bodies)
    click.echo(f"Wrote {passage.movie}/{passage.name} to {path}")
    if missing := letters_without_font(marks):
        letters = " ".join(sorted(missing)[:10])
        click.echo(f"No installed font has {letters}, so they show as ?. Install fontconfig and a font such as Noto.")
