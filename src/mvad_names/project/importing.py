"""The official M-VAD Names files, saved as a project's ordinary inputs."""

from pathlib import Path

from mvad_names.decisions.log import Log
from mvad_names.errors import UserError
from mvad_names.files import replacing
from mvad_names.release.importing.inputs import ImportedInputs


def save_inputs(inputs: ImportedInputs, folder: Path, log: Log, reviewer: str, replace: bool = False) -> None:
    """Write the files below `folder`, and log the decisions that `reviewer` has not made already."""
    paths = {folder / name: text.encode() for name, text in inputs.files.items()}
    for path, content in paths.items():
        if not replace and path.exists() and path.read_bytes().replace(b"\r\n", b"\n") != content:
            raise UserError(f"{path} exists with other content. Move it away, or pass --replace.")
    # A face is known by all but its label, and a reviewer's last word on it counts.
    said = {
        (decision.movie, face.sha256, *face.marks): face.label
        for decision in log.read()
        if decision.reviewer == reviewer
        for face in decision.faces
    }
    for path, content in paths.items():
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    for movie, faces in inputs.faces.items():
        if new := [face for face in faces if said.get((movie, face.sha256, *face.marks)) != face.label]:
            log.append(reviewer, movie, faces=new)
