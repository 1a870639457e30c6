"""Pre-train UMPM by masked language modelling on every caption set."""

import numpy as np

from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.train import pretrain
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import FEATURES, PRETRAINED, read_concepts, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.project.trained import checkpoint_folder
from mvad_names.tables.entities import DATASET


def main(stage: Stage) -> None:
    params = stage.params(EntitiesParams)
    corpus = Corpus(read_events(DATASET, stage.data), np.load(stage.data / FEATURES), read_concepts(stage.data))
    stage.metrics(sentences=len(corpus.training_events(pretraining=True)))
    if not corpus.events:
        return  # ingest has said that there is no dataset
    if not corpus.training_events(pretraining=False):
        stage.note("The dataset gets no captioner: it has no training event with both a sentence and features.")
        return
    settings = params.sizes.umpm, params.sizes.pretrain, params.seed
    folder = checkpoint_folder(stage.project, stage.name, params)
    pretrain(corpus, *settings, folder / "pretrain.safetensors").save(stage.data / PRETRAINED)


if __name__ == "__main__":
    run(main)
