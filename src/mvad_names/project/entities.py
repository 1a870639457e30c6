"""Where the entities pipeline finds its inputs and keeps its work in a project."""

from pathlib import Path

from mvad_names.code import fingerprint
from mvad_names.entities.events import ENTITIES
from mvad_names.files import digest, sha256
from mvad_names.params.entities import DatasetParams, PretrainingSet
from mvad_names.project.layout import Project
from mvad_names.project.stage import Stage

FEATURES = "entities/features/features.npz"
STILLS = "entities/frames/frames.zip"
PRETRAINED = "entities/pretrain/umpm.safetensors"
CAPTIONER = "entities/finetune/umpm.safetensors"
GROUNDERS = "entities/mdetr"
MOVIE_FEATURES = "entities/movies/features.npz"
MOVIE_STILLS = "entities/movies/frames.zip"


def demo_captions(project: Project) -> Path:
    """The demo's own pre-training set, beside its videos."""
    return project.demo / "pretraining" / "captions.csv"


def caption_files(project: Project, params: DatasetParams) -> dict[str, Path]:
    """The pre-training sets, by the name that their events carry as `movie`."""
    return {_set_name(number): project.resolve(entry.captions) for number, entry in enumerate(_sets(project, params))}


def video_folders(project: Project, params: DatasetParams) -> dict[str, Path]:
    """By caption set. A pre-training set with no folder of its own has the dataset's."""
    main = project.resolve(params.videos) if params.videos else project.source
    own = (project.resolve(entry.videos) if entry.videos else main for entry in _sets(project, params))
    return {ENTITIES: main, **{_set_name(number): folder for number, folder in enumerate(own)}}


def checkpoint_folder(stage: Stage, settings: object, *inputs: Path) -> Path:
    """Named after all that a stage's training depends on: its code, settings and input files.

    DVC holds no copy of this pipeline's outputs, so this is what brings a model back. Hence it is kept after the run,
    and lies outside `.cache/`, which may be deleted at any time.
    """
    code = fingerprint(stage.project.root / "stages" / f"{stage.name}.py")
    return stage.project.home / "data/trained" / stage.name / digest([code, repr(settings), list(map(sha256, inputs))])


def _sets(project: Project, params: DatasetParams) -> list[PretrainingSet]:
    if params.annotations != "auto" or not project.on_demo:
        return params.pretraining
    drawn = demo_captions(project)
    return [PretrainingSet(captions=str(drawn), videos=str(drawn.parent)), *params.pretraining]


def _set_name(number: int) -> str:
    return f"pretraining-{number + 1}"
