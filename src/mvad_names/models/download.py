"""Fetching a file once. A copy that is whole is used with no network call, and a damaged one is fetched again."""

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from mvad_names.errors import UserError
from mvad_names.files import sha256
from mvad_names.progress import progress

CONNECT_SECONDS, READ_SECONDS = 5, 30


class Unavailable(UserError):
    """A download that cannot be had."""


def download(url: str, path: Path, check: Callable[[Path], object]) -> Path:
    """Have the file of `url` at `path`, where a user may also put it. `check` raises `UserError` for a wrong file."""
    receipt, partial = (path.with_name(f"{path.name}.{suffix}") for suffix in ("sha256", "partial"))

    def is_whole() -> bool:
        return path.is_file() and (sha256(path) == receipt.read_text() if receipt.exists() else _passes(check, path))

    with suppress(FileNotFoundError):  # another run is replacing it
        if is_whole():  # before any write: a shared folder of models may be read-only
            return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f"{path.name}.lock")):
        if is_whole():
            return path
        state = "is damaged" if path.exists() else "is missing"
        if not path.exists():
            receipt.unlink(missing_ok=True)
        try:
            fault = _fetch(url, partial) or (None if _passes(check, partial) else "another file came")
            if fault:
                advice = f"Get it from {url} and put it at {path}."
                raise Unavailable(f"{path.name} {state} and could not be downloaded ({fault}). {advice}")
            receipt.write_text(sha256(partial))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return path


def hub_file(repository: str, name: str, revision: str | None = None) -> Path:
    """A file of a model on the Hugging Face Hub, in that library's own cache."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name, revision=revision)
    if isinstance(cached, str) and _matches_its_name(Path(cached)):
        return Path(cached)
    advice = f"Run `hf download {repository} {name}` where the Hub can be reached, and copy its cache (HF_HOME) here."
    try:
        # One try tells whether the Hub answers. The download itself would go on trying for half a minute.
        get_hf_file_metadata(hf_hub_url(repository, name, revision=revision), timeout=constants.HF_HUB_ETAG_TIMEOUT)
        path = Path(hf_hub_download(repository, name, revision=revision, force_download=isinstance(cached, str)))
    except Exception as error:  # the library lets those of its HTTP client through, which differs between versions
        if getattr(error, "errno", None):  # a full disk, say
            raise
        raise Unavailable(
            f"{name} of {repository} could not be downloaded ({type(error).__name__}). {advice}"
        ) from None
    if not _matches_its_name(path):
        raise Unavailable(f"{name} of {repository} was damaged on its way. Run again.")
    return path


def _matches_its_name(path: Path) -> bool:
    """The Hub's cache names a large file by its SHA-256, and a small one by its Git hash."""
    name = path.resolve().name
    if re.fullmatch(r"[0-9a-f]{40}", name):
        content = path.read_bytes()
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest() == name
    return not re.fullmatch(r"[0-9a-f]{64}", name) or sha256(path) == name


def _passes(check: Callable[[Path], object], path: Path) -> bool:
    try:
        check(path)
    except UserError:
        return False
    return True


def _fetch(url: str, path: Path) -> str | None:
    """The fault, if there is one."""
    import requests

    try:
        with requests.get(url, stream=True, timeout=(CONNECT_SECONDS, READ_SECONDS)) as response:
            if not response.ok:
                return f"HTTP {response.status_code}"
            print(f"Downloading {url}", file=sys.stderr)
            size = int(response.headers.get("Content-Length", 0))
            with path.open("wb") as file, progress("Download", total=size) as bar:
                for block in response.iter_content(2**20):
                    bar.update(file.write(block))
    except requests.exceptions.ChunkedEncodingError:
        return "the transfer broke off"
    except requests.RequestException:
        return "the server does not answer"
    return None
