"""`mvad-names upgrade`"""

import click


@click.command()
def command() -> None:
    """Refresh this project's stages from the installed package.

    Parameter values, data and review decisions stay. New parameters get their defaults.
    """
    from mvad_names.project.layout import Project
    from mvad_names.project.template import refresh

    click.echo("\n".join(refresh(Project.find().root)) or "No file needed a change.")
    click.echo("`dvc repro` reruns the stages whose code changed.")
