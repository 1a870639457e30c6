"""Train the concept predictor, and give every event its top concepts."""

import numpy as np
import pandas as pd

from mvad_names.entities.captioner.concepts import predict_concepts
from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import FEATURES, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.project.trained import checkpoint_folder
from mvad_names.tables.entities import CONCEPTS, DATASET


def main(stage: Stage) -> None:
    params, features = stage.params(EntitiesParams), stage.data / FEATURES
    settings = params.sizes.concepts, params.seed
    corpus = Corpus(read_events(DATASET, stage.data), np.load(features))
    folder = checkpoint_folder(stage.project, stage.name, params)
    concepts = predict_concepts(corpus, *settings, folder / "concepts.safetensors")
    CONCEPTS.write(stage.data, pd.DataFrame(concepts.items(), columns=list(CONCEPTS.columns)))
    stage.metrics(concepts_used=len({concept for own in concepts.values() for concept in own}))


if __name__ == "__main__":
    run(main)
