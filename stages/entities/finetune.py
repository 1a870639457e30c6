"""Fine-tune UMPM under the causal mask on the training sentences."""

from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.teach import finetune
from mvad_names.entities.captioner.umpm import UMPM
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import CAPTIONER, FEATURES, PRETRAINED, checkpoint_folder
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import CONCEPTS, DATASET


def main(stage: Stage) -> None:
    params, corpus = stage.params(EntitiesParams), Corpus.read(stage.data, stage.data / FEATURES)
    stage.metrics(sentences=len(corpus.taught(pretraining=False)))
    if not (stage.data / PRETRAINED).exists():
        return  # an earlier stage has said why
    model, settings = UMPM.load(stage.data / PRETRAINED), (params.sizes.finetune, params.seed)
    inputs = stage.data / PRETRAINED, stage.data / FEATURES, DATASET.events.path(stage.data), CONCEPTS.path(stage.data)
    folder = checkpoint_folder(stage, settings, *inputs)
    finetune(model, corpus, *settings, folder / "finetune.safetensors")
    model.save(stage.data / CAPTIONER)


if __name__ == "__main__":
    run(main)
