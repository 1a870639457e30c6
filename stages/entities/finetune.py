"""Fine-tune UMPM under the causal mask on the training sentences."""

import numpy as np

from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.train import finetune
from mvad_names.entities.captioner.umpm import UMPM
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import CAPTIONER, FEATURES, PRETRAINED, read_concepts, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.project.trained import checkpoint_folder
from mvad_names.tables.entities import DATASET


def main(stage: Stage) -> None:
    params = stage.params(EntitiesParams)
    corpus = Corpus(read_events(DATASET, stage.data), np.load(stage.data / FEATURES), read_concepts(stage.data))
    stage.metrics(sentences=len(corpus.training_events(pretraining=False)))
    if not (stage.data / PRETRAINED).exists():
        return  # an earlier stage has said why
    model, settings = UMPM.load(stage.data / PRETRAINED), (params.sizes.finetune, params.seed)
    folder = checkpoint_folder(stage.project, stage.name, params)
    finetune(model, corpus, *settings, folder / "finetune.safetensors")
    model.save(stage.data / CAPTIONER)


if __name__ == "__main__":
    run(main)
