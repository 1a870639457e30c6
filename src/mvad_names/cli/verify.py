"""`mvad-names verify`"""

import sys
from itertools import chain
from pathlib import Path

import click

lazy from mvad_names.release.reader import Release
lazy from mvad_names.release.verify import verify, verify_source


@click.command()
@click.argument("release", type=click.Path(path_type=Path))
@click.option("--source", type=click.Path(path_type=Path), help="Also check that these videos are the ones annotated.")
def command(release: Path, source: Path | None) -> None:
    """Check a release's checksums and tables.

    Names each bad file or record, and exits with 1 if there is one.
    """
    opened, faults = Release(release, allow_missing=True), 0
    for fault in chain(verify(opened), verify_source(opened, source) if source else ()):
        click.echo(fault)
        faults += 1
    manifest = opened.manifest
    if faults:
        sys.exit(f"{manifest.name} {manifest.version}: {faults} {'fault' if faults == 1 else 'faults'}.")
    click.echo(f"{manifest.name} {manifest.version} is sound: {len(manifest.files)} files checked.")
    if source:
        click.echo(f"The source holds all {len(manifest.videos)} videos that were annotated.")
