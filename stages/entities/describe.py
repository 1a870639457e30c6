"""Name the people and box the objects of each generated caption."""

from functools import partial

from mvad_names.entities.events import TRAINING, UNCAPTIONED
from mvad_names.entities.grounder.predict import Grounders
from mvad_names.entities.inputs.stills import Stills
from mvad_names.entities.join.descriptions import as_subtitles, name_people
from mvad_names.entities.join.objects import box_objects, object_requests
from mvad_names.entities.sentences import as_caption, spellings, wording
from mvad_names.params.entities import EntitiesParams
from mvad_names.params.naming import NameParams, TrainParams
from mvad_names.project.entities import GROUNDERS, MOVIE_STILLS, read_events, write_subtitles
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import CLASSES, DESCRIPTIONS, MOVIE_EVENTS, NARRATED, OBJECTS, PEOPLE
from mvad_names.tables.source import VIDEOS

SHOWN = 6  # descriptions on the console


def main(stage: Stage) -> None:
    params, project, videos = stage.params(EntitiesParams), stage.project, VIDEOS.read(stage.data)
    generated = {event: list(tokens) for event, tokens in NARRATED.read(stage.data).itertuples(index=False)}
    events = [event for event in read_events(MOVIE_EVENTS, stage.data, UNCAPTIONED) if event.id in generated]

    training = [event.tokens for event in read_events(MOVIE_EVENTS, stage.data, TRAINING)]
    spelt = spellings(training)
    captions = {event: as_caption(tokens, spelt) for event, tokens in generated.items()}
    confidence, glove = project.params(NameParams).confidence, stage.weights(project.params(TrainParams))
    descriptions, people = name_people(stage.data, events, captions, confidence, glove)
    DESCRIPTIONS.write(stage.data, descriptions)
    PEOPLE.write(stage.data, people)
    write_subtitles(stage.out / "srt", as_subtitles(descriptions, videos))

    sizes, stills = params.sizes.grounder, Stills(stage.data / MOVIE_STILLS)
    grounders = Grounders(sizes, stage.weights(sizes), stage.data / GROUNDERS)
    # Without a checkpoint, a fine-tuned grounder knows its dataset's classes and no other word.
    classes = set(CLASSES.read(stage.data)["name"]) if grounders.seeds and not sizes.checkpoint else None
    visible = [event for event in events if event in stills]
    requests = object_requests(visible, generated, classes, params.queries.abstract)
    objects = box_objects(requests, grounders, stills, videos, partial(stage.map, gpu=True))
    objects = objects[objects["score"] >= params.describe.min_score]
    OBJECTS.write(stage.data, objects)

    named, boxed = people["written"].sum(), len(objects.drop_duplicates(["movie", "clip", "word"]))
    known, said = set(map(wording, training)), [wording(generated[event.id]) for event in events]
    distinct, repeats = len(set(said)), sum(sentence in known for sentence in said)
    stage.metrics(clips=len(descriptions), people=len(people), named=named, objects=boxed)
    stage.metrics(distinct=distinct, repeats=repeats)
    if descriptions.empty:
        print("No clip is described: that takes `describe.min_captions` distinct captions, and clips with none.")
        return
    for clip, text in descriptions[["clip", "text"]].head(SHOWN).itertuples(index=False):
        print(f"{clip}: {text}")
    print(f"Described {len(said)} clips in {distinct} distinct ways; {repeats} descriptions only repeat a caption.")
    print(f"Named {named} of {len(people)} people, and boxed {boxed} objects.")
    print("See data/entities/describe/srt, or `mvad-names preview CLIP`.")


if __name__ == "__main__":
    run(main)
