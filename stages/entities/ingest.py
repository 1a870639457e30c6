"""Read the annotations and caption sets, and watch what DVC cannot: the videos, the features, the code, the weights."""

from importlib.util import find_spec

import pandas as pd

from mvad_names.cache import Cache
from mvad_names.entities.inputs.dataset import locate_features, locate_videos, read_dataset
from mvad_names.errors import UserError
from mvad_names.files import write_json
from mvad_names.parallel import ParallelMap
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.demo import ensure_demo
from mvad_names.project.entities import caption_files, demo_captions, describer_files, video_folders, write_events
from mvad_names.project.fingerprints import weights_hash, write_fingerprints
from mvad_names.project.stage import Stage, refuse_if_mostly_unusable, run
from mvad_names.project.template import check_pin
from mvad_names.project.trained import CHECKPOINT_HASH
from mvad_names.source.scan import Skip
from mvad_names.tables.entities import CLASSES, DATASET, EVENT_VIDEOS, FEATURE_FILES
lazy from mvad_names.demo.entities import ANNOTATIONS_FILE, SPLITS_FILE
lazy from mvad_names.project.demo_captions import draw_caption_set


def main(stage: Stage) -> None:
    project, params = stage.project, stage.params(EntitiesParams)
    check_pin(project)
    if absent := [name for name in ("num2words", "pycocoevalcap", "timm") if not find_spec(name)]:
        raise UserError(f"This pipeline needs {absent[0]}: install mvad-names with its `entities` extra.")
    if (checkpoint := stage.weights(params.sizes.grounder)) and not checkpoint.is_file():
        raise UserError(f"{checkpoint} is missing. Get it from https://github.com/ashkamath/mdetr, or set it to null.")
    if project.on_demo:
        ensure_demo(project)

    annotations, splits = [], None
    if params.dataset.annotations != "auto":
        annotations = list(map(project.resolve, params.dataset.annotations))
        splits = project.resolve(params.dataset.splits) if params.dataset.splits else None
    elif project.on_demo:
        if not demo_captions(project).exists():
            print("Drawing further clips to pre-train on.")
            draw_caption_set(demo_captions(project))
        annotations, splits = [project.demo / "entities" / ANNOTATIONS_FILE], project.demo / "entities" / SPLITS_FILE
    dataset = read_dataset(annotations, splits, caption_files(project, params.dataset))

    finder = ParallelMap(Cache(project.cache / "jobs" / stage.name), "Reading new videos")
    videos, skipped = locate_videos(dataset, video_folders(project, params.dataset), project.cache / "entities", finder)
    listed = locate_features(dataset, list(map(project.resolve, params.dataset.features)), videos)
    missing = dataset.lacking(listed, "has no features") if params.dataset.features else []
    missing += dataset.lacking(videos, "has no usable video", only_main=bool(params.dataset.features))
    for name in dataset.sets:
        causes = {skip.file: skip.cause for skip in missing if skip.movie == name}
        refuse_if_mostly_unusable(list(causes.items()), len(dataset.videos_of(name)))

    write_events(DATASET, stage.data, dataset.events)
    CLASSES.write(stage.data, pd.DataFrame({"name": dataset.classes}))
    EVENT_VIDEOS.write(stage.data, videos)
    FEATURE_FILES.write(stage.data, listed)
    scripts = [script for script in (project.root / "stages" / "entities").glob("*.py") if script.stem != "ingest"]
    write_fingerprints(project, scripts, stage.out / "code")
    write_json(stage.data / CHECKPOINT_HASH, {"sha256": weights_hash(project, params.sizes.grounder)})
    write_json(stage.out / "describer.json", [params.describe.model, describer_files(project, params.describe)])

    for note in dataset.notes:
        stage.note(note)
    stage.skip(pd.DataFrame([*skipped, *missing], columns=list(Skip._fields)))
    splits_of_events = pd.Series([event.split for event in dataset.events], dtype=str)
    stage.metrics(videos=len(videos), events=splits_of_events.value_counts().sort_index().to_dict())


if __name__ == "__main__":
    run(main)
