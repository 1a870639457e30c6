"""`mvad-names check`"""

lazy import shutil

import click

lazy from mvad_names.captions.kinds import kinds_in_words
lazy from mvad_names.params.model import Params
lazy from mvad_names.project.demo import ensure_demo
lazy from mvad_names.project.fingerprints import require_weights
lazy from mvad_names.project.inputs import read_inputs
lazy from mvad_names.project.layout import Project
lazy from mvad_names.project.template import check_pin
lazy from mvad_names.source.estimate import estimate, spoken
lazy from mvad_names.workers import worker_count


@click.command()
def command() -> None:
    """Check the source and parameters, and estimate time and disk.

    Exits with 1 if a file would be skipped. Only one frame is decoded: damage deep in a video shows in a run.
    """
    project = Project.find()
    check_pin(project)
    params = project.params(Params)
    for section in (params.embed, params.actions, params.train):
        require_weights(project, section)
    if project.on_demo:
        ensure_demo(project)
    inputs = read_inputs(project, hashed=False)
    for _ in inputs.given_tracks():
        pass

    for row in inputs.skipped.itertuples():
        click.echo(f"{row.file}: {row.cause}")
    for sentence in kinds_in_words(inputs.captions.kinds):
        click.echo(sentence)
    inputs.refuse_if_unusable()
    cost, workers = estimate(inputs.videos), worker_count()
    needed, free = max(cost.bytes, 1e8) / 1e9, shutil.disk_usage(project.root).free / 1e9
    click.echo(
        f"Movies: {inputs.movies}. Videos: {len(inputs.videos)}, {spoken(inputs.videos['duration'].sum())}. "
        f"Captions: {len(inputs.captions.captions)}. Skipped: {len(inputs.skipped)}.\n"
        f"A first run takes about {spoken(cost.seconds(workers))} on {workers} core{'s' * (workers > 1)}, "
        f"and {needed:.1f} GB of disk ({free:.0f} GB free)."
    )
    raise SystemExit(int(len(inputs.skipped) > 0))
