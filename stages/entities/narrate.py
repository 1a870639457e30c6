"""If `describe.model` is umpm, train it on the project's own SOMEONE captions, and describe the clips with none."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mvad_names.entities.captioner.concepts import predict_concepts
from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.train import finetune, pretrain, write_captions
from mvad_names.entities.events import UNCAPTIONED
from mvad_names.entities.sentences import whole_sentences
from mvad_names.params.entities import EntitiesParams
from mvad_names.project.entities import MOVIE_FEATURES, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.project.trained import checkpoint_folder
from mvad_names.tables.entities import MOVIE_EVENTS, NARRATED


def main(stage: Stage) -> None:
    params, features = stage.params(EntitiesParams), stage.data / MOVIE_FEATURES
    sizes, seed = params.sizes, params.seed
    corpus, captions = Corpus(read_events(MOVIE_EVENTS, stage.data), np.load(features)), {}
    if corpus.training_events(pretraining=False):
        folder = checkpoint_folder(stage.project, stage.name, params)
        concepts = predict_concepts(corpus, sizes.concepts, seed, folder / "concepts.safetensors")
        corpus = replace(corpus, concepts=concepts)
        model = pretrain(corpus, sizes.umpm, sizes.pretrain, seed, folder / "pretrain.safetensors")
        finetune(model, corpus, sizes.finetune, seed, folder / "finetune.safetensors")
        written = write_captions(model, corpus, corpus.with_features(UNCAPTIONED), known_phrases=True)
        captions = {event: whole_sentences(tokens) for event, tokens in written.items()}
    NARRATED.write(stage.data, pd.DataFrame(captions.items(), columns=list(NARRATED.columns)))
    stage.metrics(captions=len(captions))


if __name__ == "__main__":
    run(main)
