"""Cut the still frames that objects are boxed on."""

from mvad_names.entities.events import HIDDEN, TESTING, TRAINING, VALIDATION
from mvad_names.entities.inputs.stills import still_members
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.archive import write_archive
from mvad_names.project.entities import STILLS, read_events, video_folders
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import DATASET, EVENT_VIDEOS


def main(stage: Stage) -> None:
    events = read_events(DATASET, stage.data, TRAINING, VALIDATION, TESTING, HIDDEN)
    folders = video_folders(stage.project, stage.params(EntitiesParams).dataset)
    stills = still_members(events, EVENT_VIDEOS.read(stage.data), folders, stage.map)
    stage.metrics(frames=write_archive(stage.data / STILLS, stills))


if __name__ == "__main__":
    run(main)
