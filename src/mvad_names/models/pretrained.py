"""Models that the user chooses by name, and that transformers loads."""

from contextlib import suppress
from pathlib import Path

lazy import httpx2
lazy from huggingface_hub import snapshot_download

from mvad_names.models.download import unavailable

# A repository may hold its weights several times over, for other frameworks and precisions.
WANTED, UNWANTED = ["*.json", "*.txt", "*.jinja", "*.model", "*.safetensors"], ["*/*", "*fp32*"]


def pretrained_folder(name: str) -> Path:
    """`name` is a folder, or a model on the Hugging Face Hub. A copy at hand is used with no network call."""
    if Path(name).is_dir():
        return Path(name)
    with suppress(OSError, ValueError):
        return Path(snapshot_download(name, local_files_only=True, allow_patterns=WANTED, ignore_patterns=UNWANTED))
    try:
        return Path(snapshot_download(name, allow_patterns=WANTED, ignore_patterns=UNWANTED))
    except (OSError, ValueError, httpx2.HTTPError, RuntimeError) as error:  # the last from Xet storage
        raise unavailable(f"The model {name}", error, "Name one on the Hugging Face Hub, or its folder.") from None
