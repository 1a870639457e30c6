"""Files that are fetched once, by libraries that also verify them. A copy at hand is used with no network call."""

import os
from pathlib import Path

lazy import httpx2
lazy import pooch
lazy from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

from mvad_names.errors import UserError

LONGEST_WAIT_SECONDS = 24 * 3600


class Unavailable(UserError):
    """A download that cannot be had."""


def download(url: str, sha256: str, path: Path) -> Path:
    """Have the file of `url` at `path`. One that a user put there stays, whatever its hash."""
    if not path.exists():
        try:
            pooch.retrieve(url, sha256, path.name, path.parent, progressbar=True)
        except (OSError, ValueError) as error:  # the latter for another hash
            raise unavailable(path.name, error, f"Get it from {url} and put it at {path}.") from None
    return path


def configure_hub() -> None:
    """Call this before a download from the Hub."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # else its client for Xet storage reports each download
    # People behind a mirror set this to years, to mean no limit, and the HTTP client overflows past 24 days.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT_SECONDS)


def hub_file(repository: str, name: str, revision: str | None = None) -> Path:
    """A file of a model on the Hugging Face Hub, in that library's own cache."""
    if isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str):
        return Path(cached)
    configure_hub()
    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except (OSError, httpx2.HTTPError, RuntimeError) as error:  # the last from Xet storage
        advice = f"Run `hf download {repository} {name}` where the Hub can be reached, and copy HF_HOME here."
        raise unavailable(f"{name} of {repository}", error, advice) from None


def hub_folder(repository: str, *names: str) -> Path:
    """The folder of those files, which `from_pretrained` loads with no further network call."""
    paths = [hub_file(repository, name) for name in names]
    return paths[0].parent


def unavailable(what: str, error: Exception, advice: str) -> Exception:
    if getattr(error, "errno", None) and not isinstance(error, ConnectionError):
        return error  # this machine's fault, such as a full disk
    cause = str(error.__cause__ or error).strip().partition("\n")[0][:200] or type(error).__name__
    return Unavailable(f"{what} could not be downloaded ({cause}). {advice}")
