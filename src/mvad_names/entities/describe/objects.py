"""The boxes of the objects that generated sentences name."""

from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.entities.events import FRAMES, Event
from mvad_names.entities.grounder.predict import Grounders, predict_boxes
from mvad_names.entities.grounder.requests import Request, Sentence
from mvad_names.entities.grounder.voting import fuse_models
from mvad_names.entities.inputs.stills import Stills
from mvad_names.entities.inputs.windows import Map
from mvad_names.entities.words import object_queries, parse
from mvad_names.tables.entities import OBJECTS

NO_OBJECTS = ("someone", "front")  # nouns to the parser, as in "SOMEONE sits in front of a window"


def object_requests(
    events: Sequence[Event],
    generated: Mapping[str, Sequence[str]],
    classes: Collection[str] | None,
    abstract: Collection[str],
) -> list[Request]:
    """Pronouns are left out: the people they stand for have tracks."""
    requests = []
    for event, document in zip(events, parse(generated[event.id] for event in events), strict=True):
        queries = object_queries(document, classes, [*abstract, *NO_OBJECTS])
        if words := tuple(word for word in queries if document[word.place].pos_ != "PRON"):
            tokens = tuple(generated[event.id])
            requests.append(Request(Sentence.GENERATED, event, event, tokens, words, words, tuple(range(FRAMES))))
    return requests


def box_objects(
    requests: Sequence[Request], grounders: Grounders, stills: Stills, videos: pd.DataFrame, parallel_map: Map
) -> pd.DataFrame:
    """Rows of `OBJECTS`, by the vote of the best grounders."""
    fused = fuse_models(predict_boxes(grounders, grounders.best, requests, stills, parallel_map), grounders.best)
    events = {request.event.id: request.event for request in requests}
    rows = [
        (event.movie, event.segment, event.video, stills.frame(event, still), *found)
        for key, still, *found in fused[["event", "frame", "name", "score", *FACE]].itertuples(index=False)
        for event in [events[key]]
    ]
    if not rows:
        return OBJECTS.empty()
    objects = pd.DataFrame(rows, columns=list(OBJECTS.columns))
    objects = objects.merge(
        videos[["movie", "video", "width", "height"]], on=["movie", "video"], validate="many_to_one"
    )
    objects[FACE] *= objects[["width", "height"] * 2].to_numpy()
    # A short clip shows one frame twice, and a sentence may name one thing twice.
    return objects.drop_duplicates(["movie", "clip", "frame", "word"])
