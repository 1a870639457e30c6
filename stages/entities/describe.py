"""Name the people and box the objects of each generated caption."""

from functools import partial

import pandas as pd

from mvad_names.entities.describe.objects import box_objects, object_requests
from mvad_names.entities.describe.people import name_by_faces, name_by_matcher
from mvad_names.entities.describe.pronouns import pronouns_of
from mvad_names.entities.describe.subtitles import marked_cues
from mvad_names.entities.events import TRAINING, UNCAPTIONED, Event
from mvad_names.entities.grounder.predict import Grounders
from mvad_names.entities.inputs.stills import Stills
from mvad_names.entities.sentences import as_caption, spellings, tokenize, wording
from mvad_names.params.entities import EntitiesParams
from mvad_names.params.naming import NameParams, TrainParams
from mvad_names.project.entities import GROUNDERS, MOVIE_STILLS, read_events
from mvad_names.project.new_mentions import name_new_mentions
from mvad_names.project.stage import Stage, run
from mvad_names.project.subtitles import write_srt
from mvad_names.tables.captions import MENTIONS
from mvad_names.tables.entities import CLASSES, DESCRIPTIONS, MOVIE_EVENTS, NARRATED, OBJECTS, PEOPLE, SENTENCES
from mvad_names.tables.naming import LABELS, PARTS
from mvad_names.tables.source import VIDEOS

SHOWN = 6  # descriptions on the console


def main(stage: Stage) -> None:
    params, videos = stage.params(EntitiesParams), VIDEOS.read(stage.data)
    events = read_events(MOVIE_EVENTS, stage.data, UNCAPTIONED)
    captions = [event.tokens for event in read_events(MOVIE_EVENTS, stage.data, TRAINING)]
    confidence = stage.project.params(NameParams).confidence
    if params.describe.pretrained:
        sentences, labels, parts = (table.read(stage.data) for table in (SENTENCES, LABELS, PARTS))
        descriptions, people = name_by_faces(events, sentences, labels, parts, confidence)
    else:
        descriptions, people = narrated(stage, events, spellings(captions), confidence)
    DESCRIPTIONS.write(stage.data, descriptions.assign(model=params.describe.model))
    PEOPLE.write(stage.data, people)
    for (movie, video), cues in marked_cues(descriptions, videos).items():
        write_srt(stage.out / "srt" / movie / f"{video}.srt", cues)

    sizes, stills = params.sizes.grounder, Stills(stage.data / MOVIE_STILLS)
    grounders = Grounders(sizes, stage.weights(sizes), stage.data / GROUNDERS)
    # Without a checkpoint, a fine-tuned grounder knows its dataset's classes and no other word.
    classes = set(CLASSES.read(stage.data)["name"]) if grounders.seeds and not sizes.checkpoint else None
    generated = dict(zip(descriptions["event"], map(tokenize, descriptions["someone"].str.lower()), strict=True))
    visible = [event for event in events if event.id in generated and event in stills]
    requests = object_requests(visible, generated, classes, params.queries.abstract)
    objects = box_objects(requests, grounders, stills, videos, partial(stage.map, gpu=True))
    objects = objects[objects["score"] >= params.describe.min_score]
    OBJECTS.write(stage.data, objects)

    named, boxed = people["written"].sum(), len(objects.drop_duplicates(["movie", "clip", "word"]))
    known, said = set(map(wording, captions)), list(map(wording, generated.values()))
    distinct, repeats = len(set(said)), sum(sentence in known for sentence in said)
    stage.metrics(clips=len(descriptions), people=len(people), named=named, objects=boxed)
    stage.metrics(distinct=distinct, repeats=repeats)
    if descriptions.empty:
        print("No clip is described.")
        return
    for clip, text in descriptions[["clip", "text"]].head(SHOWN).itertuples(index=False):
        print(f"{clip}: {text}")
    print(f"Described {len(said)} clips in {distinct} distinct ways; {repeats} descriptions only repeat a caption.")
    print(f"Named {named} of {len(people)} people, and boxed {boxed} objects.")
    print("See data/entities/describe/srt, or `mvad-names preview CLIP`.")


def narrated(
    stage: Stage, events: list[Event], spelt: dict[str, str], confidence: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The descriptions and people of UMPM's sentences."""
    captions = {event: as_caption(tokens, spelt) for event, tokens in NARRATED.read(stage.data).itertuples(index=False)}
    glove = stage.weights(stage.project.params(TrainParams))
    name = partial(name_new_mentions, stage.data, confidence=confidence, glove=glove)
    return name_by_matcher(events, captions, name, pronouns_of(MENTIONS.read(stage.data)))


if __name__ == "__main__":
    run(main)
