"""`data/trained/`, which keeps every model that the entities pipeline has trained.

DVC holds no copy of that pipeline's outputs, so this is what brings a model back. Hence it lies outside `.cache/`,
which may be deleted at any time.
"""

from pathlib import Path

from mvad_names.code import fingerprint
from mvad_names.files import digest, read_memo, sha256
from mvad_names.params.entities import EntitiesParams
from mvad_names.params.section import read_document
from mvad_names.project.entities import FEATURES, MOVIE_FEATURES, PRETRAINED, STILLS
from mvad_names.project.layout import Project
from mvad_names.tables.entities import CONCEPTS, DATASET, EVENT_VIDEOS, FEATURE_FILES, MOVIE_EVENTS
from mvad_names.tables.source import VIDEOS

CHECKPOINT_HASH = "entities/ingest/checkpoint.json"


def checkpoint_folder(project: Project, stage: str, params: EntitiesParams) -> Path:
    """Named after all that the training of `stage` depends on: its code, settings and input files."""
    folder = _folder(project, stage, params, fingerprint(project.root / "stages" / f"{stage}.py"))
    if not folder.exists() and (carried := _carried(project, stage, params)).exists():
        carried.rename(folder)
    return folder


def carry_over(project: Project) -> list[str]:
    """Set the models of 0.2.0's last run aside for the next run, and return their stages.

    They are trained as this version's are, but other code and libraries would give their folders other names.
    """
    if not (project.data / "trained").is_dir():
        return []
    params, stages = EntitiesParams.of(read_document(project.root / "pipelines/entities/params.yaml")), []
    for stage, (_, inputs) in _trainings(project.data, params).items():
        code = read_memo(project.data / "entities/ingest/code" / f"{stage}.json").get("code")
        if code and all(map(Path.exists, inputs)) and (folder := _folder(project, stage, params, code)).exists():
            folder.rename(_carried(project, stage, params))
            stages.append(stage)
    return stages


def _trainings(data: Path, params: EntitiesParams) -> dict[str, tuple[object, list[Path]]]:
    """By stage, its settings and its input files."""
    sizes, seed = params.sizes, params.seed
    sentences = [data / FEATURES, DATASET.events.path(data)]
    return {
        "entities/concepts": ((sizes.concepts, seed), sentences),
        "entities/pretrain": ((sizes.umpm, sizes.pretrain, seed), [*sentences, CONCEPTS.path(data)]),
        "entities/finetune": ((sizes.finetune, seed), [data / PRETRAINED, *sentences, CONCEPTS.path(data)]),
        "entities/mdetr": (
            sizes.grounder.model_dump(exclude={"seeds", "checkpoint"}),  # further seeds or a moved file retrain none
            [data / STILLS, data / CHECKPOINT_HASH, *(table.path(data) for table in DATASET)],
        ),
        "entities/narrate": (
            (sizes.concepts, sizes.umpm, sizes.pretrain, sizes.finetune, seed),
            [data / MOVIE_FEATURES, MOVIE_EVENTS.events.path(data)],
        ),
    }


def _folder(project: Project, stage: str, params: EntitiesParams, code: str) -> Path:
    settings, inputs = _trainings(project.data, params)[stage]
    return project.home / "data/trained" / stage / digest([code, repr(settings), list(map(sha256, inputs))])


def _carried(project: Project, stage: str, params: EntitiesParams) -> Path:
    """Named after the settings, sentences, boxes and videos, in terms that no version of a library changes."""
    *tables, videos = (
        (*MOVIE_EVENTS, VIDEOS) if stage == "entities/narrate" else (*DATASET, FEATURE_FILES, EVENT_VIDEOS)
    )
    rows = [table.read(project.data) for table in tables] + [videos.read(project.data, columns=["video", "sha256"])]
    content = [part.to_json(orient="values") for part in rows], read_memo(project.data / CHECKPOINT_HASH)
    return project.home / "data/trained" / stage / f"0.2.0-{digest([repr(params.sizes), params.seed, content])}"
