"""`mvad-names upgrade`"""

import click

lazy from mvad_names.files import read_memo
lazy from mvad_names.project.layout import Project
lazy from mvad_names.project.template import PIN, refresh
lazy from mvad_names.project.trained import carry_over


@click.command()
def command() -> None:
    """Refresh this project's stages from the installed package.

    Parameter values, data and review decisions stay. New parameters get their defaults.
    """
    project = Project.find()
    pinned = read_memo(project.root / PIN).get("version")
    changes = refresh(project.root)
    if pinned == "0.2.0":
        changes += [f"kept the trained model of {stage}" for stage in carry_over(project)]
    click.echo("\n".join(changes) or "No file needed a change.")
    click.echo("`dvc repro` reruns the stages whose code changed.")
