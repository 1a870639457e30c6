"""Which weights a run uses, and where they are on this machine."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from mvad_names.errors import UserError
from mvad_names.files import sha256, write_json
from mvad_names.models.download import download, hub_file

FACENET_RELEASE = "https://github.com/timesler/facenet-pytorch/releases/download/v2.2.9"
FACENET_FILES = {  # each with its SHA-256
    "vggface2": ("20180402-114759-vggface2.pt", "281cebca8662831adb987a874bdcb36e73f5b1c6dc5ee5878f305e985625d99b"),
    "casia-webface": (
        "20180408-102900-casia-webface.pt",
        "7a67afdbbc995fce5e10128675e318799a70698c2f433ba75dd7eb9a2f096e7d",
    ),
}
DINOV2 = "facebook/dinov2-small"


@dataclass(frozen=True)
class Weights:
    """`file` is the user's own file, if any. It is not saved: what DVC hashes must be the same on every machine."""

    kind: str
    sha256: str
    file: Path | None = None

    @classmethod
    def read(cls, path: Path, file: Path | None = None) -> Self:
        record = json.loads(path.read_text(encoding="utf-8"))
        return cls(record["kind"], record["sha256"], file)

    def write(self, path: Path) -> None:
        write_json(path, {"kind": self.kind, "sha256": self.sha256})

    def locate(self) -> Path:
        """The very file that was recorded. A worker on another machine downloads it."""
        if self.kind in FACENET_FILES:
            path = facenet_file(self.kind)
        elif self.kind in ("stand-in", "dinov2"):
            path = dinov2_file()
        elif self.file and self.file.is_file():
            path = self.file
        else:
            raise UserError(f"The {self.kind} weights are not at {self.file}. Every worker must see them there.")
        if sha256(path) != self.sha256:
            raise UserError(f"{path} is not the file that was recorded. Run `dvc repro -sf models`.")
        return path


def facenet_file(name: str) -> Path:
    """facenet-pytorch's own download, kept where that library keeps it, so the two share one copy."""
    home = os.environ.get("TORCH_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "torch"
    file, published = FACENET_FILES[name]
    return download(f"{FACENET_RELEASE}/{file}", published, Path(home).expanduser() / "checkpoints" / file)


def dinov2_file() -> Path:
    return hub_file(DINOV2, "model.safetensors")
