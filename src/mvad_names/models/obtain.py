"""Getting hold of each network's weights, and checking a user's own, before any long stage needs them."""

from importlib.util import find_spec
from pathlib import Path

from mvad_names.errors import UserError
from mvad_names.files import digest, sha256
from mvad_names.models import siglip
from mvad_names.models.weights import Weights, dinov2_file
lazy from mvad_names.models import c3d


def detector_weights() -> Weights:
    """MTCNN's three networks, which come inside facenet-pytorch. Finding them does not import it."""
    if not (package := find_spec("facenet_pytorch")) or not package.origin:
        raise UserError("facenet-pytorch is missing: install mvad-names again.")
    folder = Path(package.origin).parent / "data"
    return Weights("mtcnn", digest([sha256(folder / f"{name}.pt") for name in ("pnet", "rnet", "onet")]))


def person_weights() -> Weights:
    """The revision is pinned, so 1.5 GB need not be hashed on each run."""
    siglip.siglip_files()
    return Weights("siglip2", siglip.SHA256)


def action_weights(c3d_file: Path | None, encoder: str = "flow") -> Weights:
    """Without a file, those of the `encoder`. Optical flow has none."""
    if c3d_file is None:
        return Weights(encoder, sha256(dinov2_file()) if encoder == "dinov2" else "")
    if not c3d_file.is_file():
        choices = f"flow, dinov2, or the path of C3D's weights from {c3d.URL}"
        raise UserError(f"params.yaml: there is no file {c3d_file}. Set `actions.encoder` to {choices}.")
    c3d.C3D(c3d_file)
    return Weights("c3d", sha256(c3d_file), c3d_file)
