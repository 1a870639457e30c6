"""Box the object words of the true and the generated sentences, with every grounder."""

from functools import partial

from mvad_names.entities.grounder.predict import DETR, START, Grounders, predict_boxes
from mvad_names.entities.grounder.requests import evaluation_requests
from mvad_names.entities.inputs.stills import Stills
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import GROUNDERS, STILLS, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import CANDIDATES, CLASSES, DATASET, GENERATED


def main(stage: Stage) -> None:
    params, events = stage.params(EntitiesParams), read_events(DATASET, stage.data)
    stills, sizes = Stills(stage.data / STILLS), params.sizes.grounder
    generated = {event: list(tokens) for event, tokens in GENERATED.read(stage.data).itertuples(index=False)}
    classes, visible = set(CLASSES.read(stage.data)["name"]), [event for event in events if event in stills]
    requests = evaluation_requests(events, visible, generated, classes, params.queries.abstract, params.seed)
    grounders = Grounders(sizes, stage.weights(sizes), stage.data / GROUNDERS)
    names = [DETR, START, *grounders.seeds]
    CANDIDATES.write(stage.data, predict_boxes(grounders, names, requests, stills, partial(stage.map, gpu=True)))
    stage.metrics(sentences=len(requests))


if __name__ == "__main__":
    run(main)
