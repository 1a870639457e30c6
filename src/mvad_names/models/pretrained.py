"""Models that the user chooses by name, and that transformers loads."""

from contextlib import suppress
from functools import partial
from pathlib import Path

lazy import httpx2
lazy import transformers
lazy from huggingface_hub import snapshot_download

from mvad_names.models.download import configure_hub, unavailable

# A repository may hold its weights several times over, for other frameworks and precisions.
WANTED, UNWANTED = ["*.json", "*.txt", "*.jinja", "*.model", "*.safetensors"], ["*/*", "*fp32*"]


def quiet_transformers() -> None:
    """It would draw a bar in every worker, and warn of heads that are left out on purpose."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def pretrained_folder(name: str) -> Path:
    """`name` is a folder, or a model on the Hugging Face Hub. A copy at hand is used with no network call."""
    if Path(name).is_dir():
        return Path(name)
    fetch = partial(snapshot_download, name, allow_patterns=WANTED, ignore_patterns=UNWANTED)
    with suppress(OSError, ValueError):
        return Path(fetch(local_files_only=True))
    configure_hub()
    try:
        return Path(fetch())
    except (OSError, ValueError, httpx2.HTTPError, RuntimeError) as error:  # the last from Xet storage
        raise unavailable(f"The model {name}", error, "Name one on the Hugging Face Hub, or its folder.") from None
