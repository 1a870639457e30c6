"""Describe each event's segments of 64 frames."""

from functools import partial

from mvad_names.entities.inputs.segments import computed_features, feature_members, precomputed_features
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.archive import write_archive
from mvad_names.project.entities import FEATURES, read_events, video_folders
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import DATASET, EVENT_VIDEOS, FEATURE_FILES


def main(stage: Stage) -> None:
    params, events = stage.params(EntitiesParams), read_events(DATASET, stage.data)
    most = params.sizes.umpm.segments
    if folders := list(map(stage.project.resolve, params.dataset.features)):
        windows = precomputed_features(events, FEATURE_FILES.read(stage.data), folders, most)
    else:
        by_set = video_folders(stage.project, params.dataset)
        windows = computed_features(events, EVENT_VIDEOS.read(stage.data), by_set, most, partial(stage.map, gpu=True))
    stage.metrics(windows=write_archive(stage.data / FEATURES, feature_members(windows)))


if __name__ == "__main__":
    run(main)
