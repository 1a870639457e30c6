"""Turn the project's clips into events, with features for all and frames for those that have no caption."""

from functools import partial

from mvad_names.entities.events import TRAINING, UNCAPTIONED, write_events
from mvad_names.entities.inputs.segments import computed_features, write_features
from mvad_names.entities.inputs.stills import write_stills
from mvad_names.entities.join.clips import movie_events
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import MOVIE_FEATURES, MOVIE_STILLS
from mvad_names.project.stage import Stage, run
from mvad_names.tables.captions import CLIPS, SOMEONE_CAPTIONS
from mvad_names.tables.entities import MOVIE_EVENTS
from mvad_names.tables.source import VIDEOS


def main(stage: Stage) -> None:
    most, videos = stage.params(EntitiesParams).sizes.umpm.segments, VIDEOS.read(stage.data)
    events = movie_events(CLIPS.read(stage.data), SOMEONE_CAPTIONS.read(stage.data), videos)
    uncaptioned = [event for event in events if event.split == UNCAPTIONED]
    stage.metrics(captioned=sum(event.split == TRAINING for event in events), uncaptioned=len(uncaptioned))
    if not uncaptioned:
        stage.note("Nothing is described: that takes some clips with a caption to learn from, and some without.")
        events = []
    folders = dict.fromkeys(videos["movie"], stage.source)
    write_events(MOVIE_EVENTS, stage.data, events)
    write_features(stage.data / MOVIE_FEATURES, computed_features(events, videos, folders, most, stage.map))
    write_stills(stage.data / MOVIE_STILLS, uncaptioned, videos, folders, partial(stage.map, optional=True))


if __name__ == "__main__":
    run(main)
