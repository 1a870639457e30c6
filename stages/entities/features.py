"""Describe each event's segments of 64 frames."""

from mvad_names.entities.events import read_events
from mvad_names.entities.inputs.segments import computed_features, given_features, write_features
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import FEATURES, video_folders
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import DATASET, EVENT_VIDEOS, GIVEN_FEATURES


def main(stage: Stage) -> None:
    params, events = stage.params(EntitiesParams), read_events(DATASET, stage.data)
    most = params.sizes.umpm.segments
    if folders := list(map(stage.project.resolve, params.dataset.features)):
        windows = given_features(events, GIVEN_FEATURES.read(stage.data), folders, most)
    else:
        homes = video_folders(stage.project, params.dataset)
        windows = computed_features(events, EVENT_VIDEOS.read(stage.data), homes, most, stage.map)
    stage.metrics(windows=write_features(stage.data / FEATURES, windows))


if __name__ == "__main__":
    run(main)
