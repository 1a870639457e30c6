"""Have a pretrained video and language model describe the people of each clip that has no caption."""

from functools import partial
from itertools import groupby

from mvad_names.entities.describe.generate import generate_sentences
from mvad_names.entities.describe.prompts import ClipViews
from mvad_names.entities.describe.views import faces_in, main_people
from mvad_names.entities.events import UNCAPTIONED
from mvad_names.models.pretrained import pretrained_folder
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import describer_files, describer_name, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import MOVIE_EVENTS, SENTENCES
from mvad_names.tables.faces import CLUSTERS
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES

MIN_PERSON = 0.8  # the chance that a face is one; shown a poster or a shelf, the model invents a person


def main(stage: Stage) -> None:
    params, videos, clips = stage.params(EntitiesParams).describe, VIDEOS.read(stage.data), {}
    events = read_events(MOVIE_EVENTS, stage.data, UNCAPTIONED) if params.pretrained else []
    model, stamp = describer_name(stage.project, params), describer_files(stage.project, params)
    if events:
        pretrained_folder(model)  # once, before the workers need it
    for movie, own in groupby(sorted(events, key=lambda event: event.id), lambda event: event.movie):
        clusters, boxes = CLUSTERS.read(stage.data, movie).set_index("trajectory"), BOXES.read(stage.data, movie)
        boxes = boxes[~(boxes["trajectory"].map(clusters["person"]) < MIN_PERSON)]
        sizes = {
            row["video"]: (row["width"], row["height"]) for row in videos[videos["movie"] == movie].to_dict("records")
        }
        for event, faces in faces_in(list(own), boxes):
            views = main_people(faces, clusters["cluster"], sizes[event.video], params.people, params.frames)
            clips[event] = ClipViews(model, stamp, params.frames, views)
    folders = dict.fromkeys(videos["movie"], stage.source)
    sentences = generate_sentences(clips, videos, folders, params.min_chance, partial(stage.map, gpu=True))
    SENTENCES.write(stage.data, sentences)
    stage.metrics(clips=len(events), described=sentences["event"].nunique(), sentences=len(sentences))


if __name__ == "__main__":
    run(main)
