"""The entry point, which gathers the `command` of every other module here."""

import pkgutil
from importlib import import_module

import click

from mvad_names import cli
from mvad_names.errors import one_line_errors


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="mvad-names")
def group() -> None:
    """Turn movies and their captions into a dataset of named characters.

    Start with `run SOURCE`. Or make a project with `init`, and run `dvc repro` in it.
    """


def main() -> None:
    for module in pkgutil.iter_modules(cli.__path__):
        if module.name != "main":
            group.add_command(import_module(f"{cli.__name__}.{module.name}").command, module.name.rstrip("_"))
    with one_line_errors():
        group()
