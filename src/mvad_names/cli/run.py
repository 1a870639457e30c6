"""`mvad-names run`"""

from contextlib import suppress
from pathlib import Path
lazy import webbrowser

import click
lazy from ruamel.yaml import YAML, YAMLError

from mvad_names.errors import one_line_errors
lazy from mvad_names.project.run import run


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.option(
    "--out", "-o", type=click.Path(file_okay=False, path_type=Path), help="The project. [default: NAME-names]"
)
@click.option(
    "-S", "--set-param", "settings", metavar="KEY=VALUE", multiple=True, help="Set a parameter. May be repeated."
)
@click.option("--browser/--no-browser", default=True, help="Open the report.")
def command(source: Path, out: Path | None, settings: tuple[str, ...], browser: bool) -> None:
    """Name the characters of a film, a movie's folder, or a folder of those.

    Makes a project or reuses it, runs what is new, and opens the report.
    """
    with one_line_errors():  # or Click would answer Ctrl-C, and not say that finished work is kept
        result = run(source, out, dict(map(_parsed, settings)))
    click.echo((result.project / "data/summary.txt").read_text(encoding="utf-8"))
    if captions := result.captions:
        click.echo(f"{'Captions':<9} {captions[0] if len(captions) == 1 else result.project / 'data/name/files'}")
    click.echo(f"{'Report':<9} {result.report}\n{'Project':<9} {result.project}; run the other commands there")
    if browser:
        webbrowser.open(result.report.as_uri())


def _parsed(setting: str) -> tuple[str, object]:
    """A number, a switch, null or a list is what it is in YAML. All else is text, a date included."""
    key, equals, text = setting.partition("=")
    if not equals:
        raise click.BadParameter(f"{setting!r} should be KEY=VALUE, such as name.confidence=0.8.", param_hint="-S")
    with suppress(YAMLError, ValueError):
        if isinstance(value := YAML(typ="safe").load(text), int | float | list) or text == "null":
            return key.strip(), value
    return key.strip(), text
