"""`mvad-names upgrade`"""

import click

lazy from mvad_names.project.layout import Project
lazy from mvad_names.project.template import refresh


@click.command()
def command() -> None:
    """Refresh this project's stages from the installed package.

    Parameter values, data and review decisions stay. New parameters get their defaults.
    """
    click.echo("\n".join(refresh(Project.find().root)) or "No file needed a change.")
    click.echo("`dvc repro` reruns the stages whose code changed.")
