"""`mvad-names import`"""

from pathlib import Path

import click

lazy from mvad_names.cache import Cache
lazy from mvad_names.captions.read import read_captions
lazy from mvad_names.decisions.log import Log
lazy from mvad_names.decisions.records import tidy_name
lazy from mvad_names.parallel import ParallelMap
lazy from mvad_names.params.captions import IngestParams
lazy from mvad_names.project.demo import ensure_demo
lazy from mvad_names.project.importing import save_inputs
lazy from mvad_names.project.inputs import find_videos
lazy from mvad_names.project.layout import Project
lazy from mvad_names.release.importing.inputs import ImportedInputs
lazy from mvad_names.release.importing.tracks import read_tracks
lazy from mvad_names.source.scan import scan

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FAULTS_SHOWN = 20


@click.command()
@click.argument("pickle", type=FILE)
@click.option("--captions", type=click.Path(exists=True, path_type=Path), help="Tagged captions: a file or a folder.")
@click.option("--train", type=FILE, help="The list of training clips: an id or a path a line.")
@click.option("--val", type=FILE, help="The list of validation clips.")
@click.option("--test", type=FILE, help="The list of test clips.")
@click.option("--reviewer", default="M-VAD Names", show_default=True, help="Whose decisions the labels become.")
@click.option("--replace", is_flag=True, help="Overwrite files in data/given that differ.")
def command(pickle: Path, captions: Path | None, reviewer: str, replace: bool, **lists: Path | None) -> None:
    """Bring the official mvad-names.pkl into this project.

    Its tracks, captions and splits go to data/given, and its labels to data/review. The source must hold the videos,
    such as MOVIE/MOVIE_DVS20.avi; what it lacks is counted and left out. Importing again adds nothing.
    """
    try:
        reviewer = tidy_name(reviewer)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--reviewer") from None
    project, official = Project.find(), read_tracks(pickle)
    if project.on_demo:
        ensure_demo(project)
    listing = scan(project.named_source, project.given)
    videos, _ = find_videos(project, listing)
    inputs = ImportedInputs(videos, {file.movie for file in (*listing.videos, *listing.texts) if file.movie})
    cache = Cache(project.cache / "jobs" / "import")
    inputs.add_tracks(official, project.source, ParallelMap(cache, "Timing frames"))
    cache.prune()
    if captions:
        inputs.add_captions(captions)
    if split_lists := {split: path for split, path in lists.items() if path}:
        inputs.add_splits(split_lists, read_captions(listing.texts, videos, project.params(IngestParams)).clips)
    save_inputs(inputs, project.given, Log(project.review), reviewer, replace)

    click.echo(f"Imported {', '.join(f'{count} {kind}' for kind, count in inputs.counts.items())}.")
    for cause, count in (+inputs.left_out).items():
        click.echo(f"Left out {count} {cause}.")
    for fault in inputs.faults[:FAULTS_SHOWN]:
        click.echo(fault)
    if len(inputs.faults) > FAULTS_SHOWN:
        click.echo(f"The captions have {len(inputs.faults) - FAULTS_SHOWN} more such faults.")
    click.echo("Next: commit data/given and data/review, and run `dvc repro`.")
