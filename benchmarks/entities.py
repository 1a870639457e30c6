"""The figures of the entities pipeline.

python benchmarks/entities.py                      query extraction and the training-free grounder, on real data
python benchmarks/entities.py PROJECT              also run the pipeline in a demo project and read its results
python benchmarks/entities.py PROJECT --ablations  also train the captioner without pre-training, and without concepts
"""

import argparse
import json
import resource
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from mvad_names import boxes
from mvad_names.demo.truth import TRUE_PROPS, true_people
from mvad_names.entities.events import Word
from mvad_names.entities.grounder.detr import DetrGrounder
from mvad_names.entities.inputs.activitynet import read_entities
from mvad_names.entities.sentences import tokenize
from mvad_names.entities.words import object_queries, parse
from mvad_names.params.edit import set_param
from mvad_names.tables.entities import DESCRIPTIONS, OBJECTS, PEOPLE
from mvad_names.tables.tracks import BOXES

DATA = Path(__file__).parents[2] / "shared/data/entities"
PIPELINE = "pipelines/entities/dvc.yaml"
# Words of these photos' captions that name a class by another name, model-labelled.
SYNONYMS = {"man": "person", "woman": "person", "people": "person", "baker": "person", "dweller": "person"}
SYNONYMS |= {"crowd": "person", "table": "dining table", "stove": "oven", "pigeon": "bird", "peacock": "bird"}
SYNONYMS |= {"turkey": "bird", "cattle": "cow", "ferry": "boat", "sign": "stop sign"}


def queries() -> dict[str, float]:
    skeleton = read_entities([DATA / "anet_entities_cleaned_class_thresh50_test_skeleton.json"], {})
    documents = parse(event.tokens for event in skeleton.events)
    found = [set(object_queries(document, skeleton.classes, ["camera"])) for document in documents]
    right = sum(len(own & set(event.words)) for event, own in zip(skeleton.events, found, strict=True))
    annotated = sum(len(event.words) for event in skeleton.events)
    return {"sentences": len(found), "recall": right / annotated, "precision": right / sum(map(len, found))}


def photos() -> dict[str, dict[str, int]]:
    """Each word that names an annotated class counts once a photo, in the first caption that has it."""
    grounder, hits = DetrGrounder(), {"by_name": [], "by_synonym": []}
    for photo in json.loads((DATA / "coco/annotations.json").read_text()):
        path, sentences, seen = DATA / "coco" / photo["file"], list(map(tokenize, photo["captions"])), set()
        for tokens, document in zip(sentences, parse(sentences), strict=True):
            for place, word in object_queries(document, None, []):
                pair = f"{tokens[place - 1].lower()} {word}"
                kind = "by_name" if word not in SYNONYMS or pair == SYNONYMS[word] else "by_synonym"
                true = [own["box"] for own in photo["objects"] if own["name"] == SYNONYMS.get(word, word)]
                if true and word not in seen:
                    seen.add(word)
                    found = grounder.ground([path.read_bytes()], tokens, [Word(place, word)])[0, 0]
                    box = boxes.around(found[1:3], found[3:]) * np.tile(Image.open(path).size, 2)
                    hits[kind].append(bool(boxes.iou(box, true).max() > 0.5))
    return {kind: {"boxed": sum(own), "of": len(own)} for kind, own in hits.items()}


def repro(project: Path, target: str) -> dict[str, float]:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, spent = time.monotonic(), cpu()
    subprocess.run(["dvc", "repro", target], cwd=project, check=True)
    return {"seconds": time.monotonic() - began, "cpu_seconds": cpu() - spent}


def results(project: Path) -> dict[str, object]:
    metrics = [json.loads((project / f"metrics/entities/{name}.json").read_text()) for name in ("evaluate", "caption")]
    return metrics[0] | metrics[1]


def descriptions(project: Path) -> dict[str, int]:
    """The described clips against the demo's ground truth."""
    data, demo = project / "data", project / "data/demo"
    people = PEOPLE.read(data).merge(
        true_people(demo, BOXES.read(data)), on="trajectory", how="left", validate="many_to_one"
    )
    objects = OBJECTS.read(data).reset_index()
    true = TRUE_PROPS.read(demo).rename(columns={"prop": "word"})
    pairs = objects.merge(true, on=["movie", "video", "frame", "word"], suffixes=("", "_true"), validate="one_to_many")
    overlaps = boxes.iou(pairs[boxes.FACE], pairs[[f"{side}_true" for side in boxes.FACE]])
    right = pd.Series(objects["index"].isin(pairs["index"][overlaps > 0.5]))
    shares = right.groupby([objects["movie"], objects["clip"], objects["word"]]).mean()
    return {
        "clips": len(DESCRIPTIONS.read(data)),
        "people": len(people),
        "people_named_as_their_face": int((people["character"] == people["label"]).sum()),
        "objects": len(shares),
        "objects_right_on_most_frames": int((shares > 0.5).sum()),
    }


def ablation(project: Path, key: str) -> dict[str, object]:
    params = project / "pipelines/entities/params.yaml"
    before = params.read_bytes()
    try:
        set_param(params, key, 0)
        repro(project, f"{PIPELINE}:evaluate")
        return results(project)
    finally:
        params.write_bytes(before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", nargs="?", type=Path)
    parser.add_argument("--ablations", action="store_true")
    arguments, figures = parser.parse_args(), {}
    if project := arguments.project:
        figures["main_pipeline"] = repro(project, "train")
        figures["demo"] = repro(project, PIPELINE) | results(project)
        figures["join"] = descriptions(project)
        if arguments.ablations:
            figures["no_pretraining"] = ablation(project, "demo.pretrain.steps")
            figures["no_concepts"] = ablation(project, "demo.concepts.top")
    if DATA.is_dir():
        figures |= {"queries": queries(), "photos": photos()}
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
