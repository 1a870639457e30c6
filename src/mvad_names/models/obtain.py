"""Getting hold of each network's weights, and trying them, before any long stage needs them."""

from importlib.util import find_spec
from pathlib import Path

from mvad_names.errors import UserError
from mvad_names.files import digest, sha256
from mvad_names.models.download import Unavailable
from mvad_names.models.weights import Weights, dinov2_file, facenet_file
lazy from mvad_names.models import c3d
lazy from mvad_names.models.facenet import read_facenet


def detector_weights() -> Weights:
    """MTCNN's three networks, which come inside facenet-pytorch. Finding them does not import it."""
    if not (package := find_spec("facenet_pytorch")) or not package.origin:
        raise UserError("facenet-pytorch is missing: install mvad-names again.")
    folder = Path(package.origin).parent / "data"
    return Weights("mtcnn", digest([sha256(folder / f"{name}.pt") for name in ("pnet", "rnet", "onet")]))


def face_weights(name: str, file: Path | None, on_demo: bool) -> Weights:
    """`name` is `embed.weights`. Only the demo falls back on the stand-in, which confuses real faces."""
    if name == "stand-in":
        return Weights("stand-in", sha256(dinov2_file()))
    if file:
        read_facenet(_existing(file, "embed.weights", "vggface2, casia-webface or a state dict's path"))
        return Weights("facenet", sha256(file), file)
    try:
        path = facenet_file(name)
    except Unavailable as error:
        if on_demo:
            return face_weights("stand-in", None, on_demo)
        raise Unavailable(f"FaceNet's {error} Or keep it anywhere and set `embed.weights` to its path.") from None
    read_facenet(path)
    return Weights("vggface2" if name == "vggface2" else "casia-webface", sha256(path))


def action_weights(c3d_file: Path | None) -> Weights:
    if c3d_file is None:
        return Weights("dinov2", sha256(dinov2_file()))
    c3d.C3D(_existing(c3d_file, "actions.encoder", f"dinov2, or to the path of C3D's weights from {c3d.URL}"))
    return Weights("c3d", sha256(c3d_file), c3d_file)


def _existing(file: Path, parameter: str, choices: str) -> Path:
    if not file.is_file():
        raise UserError(f"params.yaml: there is no file {file}. Set `{parameter}` to {choices}.")
    return file
