"""spaCy's English model: the parser, and 300-d word vectors."""

import asyncio
import shutil
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
lazy import spacy
lazy from rattler import Client, Gateway
lazy from rattler.package_streaming import download_and_extract

from mvad_names.errors import UserError

NAME, VERSION = "en_core_web_md", "3.8.0"
# PyPI does not carry spaCy's models. conda-forge does, and its index gives the SHA-256 that the download must have.
_CHANNEL, _PACKAGE = "conda-forge", f"spacy-model-{NAME} =={VERSION}"
_PATIENCE_SECONDS = 120


@cache
def load_parser(exclude: tuple[str, ...] = ()) -> spacy.Language:
    """The installed copy, else one fetched once into the user's cache. `exclude` names components not to load."""
    if _is_installed():
        return spacy.load(NAME, exclude=exclude)
    folder = user_cache_path("mvad-names", ensure_exists=True) / f"{NAME}-{VERSION}"
    with FileLock(f"{folder}.lock"):
        if folder.is_dir():
            try:
                return spacy.load(folder, exclude=exclude)
            except OSError, ValueError, EOFError, KeyError:
                print(f"The copy of {NAME} in {folder} is damaged.", file=sys.stderr)
        _fetch(folder)
        return spacy.load(folder, exclude=exclude)


def _is_installed() -> bool:
    try:
        return metadata.version(NAME) == VERSION
    except metadata.PackageNotFoundError:
        return False


def _fetch(folder: Path) -> None:
    """`folder` appears only when it is whole."""
    print(f"Downloading spaCy's {NAME} (30 MB).", file=sys.stderr)
    unpacked = Path(f"{folder}.partial")
    shutil.rmtree(unpacked, ignore_errors=True)
    try:
        asyncio.run(_download(unpacked))
    except Exception as error:  # rattler's errors share no base class
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise UserError(
            f"spaCy's {NAME} could not be downloaded ({cause}). Run again, or `python -m spacy download {NAME}`."
        ) from None
    shutil.rmtree(folder, ignore_errors=True)
    (unpacked / "site-packages" / NAME / folder.name).rename(folder)
    shutil.rmtree(unpacked)


async def _download(folder: Path) -> None:
    client = Client(timeout=_PATIENCE_SECONDS)
    gateway = Gateway(cache_dir=folder / "index", client=client)
    (records,) = await gateway.query([_CHANNEL], ["noarch"], [_PACKAGE], recursive=False)
    record = max(records, key=lambda record: record.build_number)
    await download_and_extract(client, record.url, folder, record.sha256)
