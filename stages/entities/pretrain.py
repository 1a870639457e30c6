"""Pre-train UMPM by masked language modelling on every caption set."""

from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.teach import pretrain
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import FEATURES, PRETRAINED, checkpoint_folder
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import CONCEPTS, DATASET


def main(stage: Stage) -> None:
    params, corpus = stage.params(EntitiesParams), Corpus.read(stage.data, stage.data / FEATURES)
    stage.metrics(sentences=len(corpus.taught(pretraining=True)))
    if not corpus.events:
        return  # ingest has said that there is no dataset
    if not corpus.taught(pretraining=False):
        stage.note("The dataset gets no captioner: it has no training event with both a sentence and features.")
        return
    settings = params.sizes.umpm, params.sizes.pretrain, params.seed
    inputs = stage.data / FEATURES, DATASET.events.path(stage.data), CONCEPTS.path(stage.data)
    folder = checkpoint_folder(stage, settings, *inputs)
    pretrain(corpus, *settings, folder / "pretrain.safetensors").save(stage.data / PRETRAINED)


if __name__ == "__main__":
    run(main)
