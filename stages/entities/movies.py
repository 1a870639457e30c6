"""Turn the project's clips into events, with frames for those that have no caption, and features if UMPM needs them."""

from functools import partial

from mvad_names.entities.describe.clips import movie_events
from mvad_names.entities.events import TRAINING, UNCAPTIONED
from mvad_names.entities.inputs.segments import computed_features, feature_members
from mvad_names.entities.inputs.stills import still_members
from mvad_names.entities.sentences import wording
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.archive import write_archive
from mvad_names.project.entities import MOVIE_FEATURES, MOVIE_STILLS, write_events
from mvad_names.project.stage import Stage, run
from mvad_names.tables.captions import CLIPS, SOMEONE_CAPTIONS
from mvad_names.tables.entities import MOVIE_EVENTS
from mvad_names.tables.source import VIDEOS


def main(stage: Stage) -> None:
    params, videos = stage.params(EntitiesParams), VIDEOS.read(stage.data)
    events = movie_events(CLIPS.read(stage.data), SOMEONE_CAPTIONS.read(stage.data), videos)
    uncaptioned = [event for event in events if event.split == UNCAPTIONED]
    captioned = len(events) - len(uncaptioned)
    distinct = len({wording(event.tokens) for event in events if event.split == TRAINING})
    stage.metrics(captioned=captioned, distinct=distinct, uncaptioned=len(uncaptioned))
    if not params.describe.pretrained and distinct < params.describe.min_captions:
        stage.note(
            f"No clip will be described: the {captioned} captions with video hold {distinct} distinct ones, names "
            "aside, and from so few a captioner can only repeat them. Add movies or captions until there are "
            f"{params.describe.min_captions}, or lower `describe.min_captions` in pipelines/entities/params.yaml."
        )
        events, uncaptioned = [], []
    elif not uncaptioned:
        stage.note("No clip will be described: every video has its caption, and no film has a long gap between cues.")
        events = []
    write_events(MOVIE_EVENTS, stage.data, events)
    folders, most = dict.fromkeys(videos["movie"], stage.source), params.sizes.umpm.segments
    for_umpm = [] if params.describe.pretrained else events
    features = computed_features(for_umpm, videos, folders, most, partial(stage.map, gpu=True))
    write_archive(stage.data / MOVIE_FEATURES, feature_members(features))
    stills = still_members(uncaptioned, videos, folders, partial(stage.map, optional=True))
    write_archive(stage.data / MOVIE_STILLS, stills)


if __name__ == "__main__":
    run(main)
