"""Write a caption for each held-out event, and score the language on the validation set."""

import numpy as np
import pandas as pd

from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.train import write_captions
from mvad_names.entities.captioner.umpm import UMPM
from mvad_names.entities.evaluation.language import language_scores
from mvad_names.entities.events import HIDDEN, TESTING, VALIDATION
from mvad_names.project.entities import CAPTIONER, FEATURES, read_concepts, read_events
from mvad_names.project.stage import Stage, run
from mvad_names.tables.entities import DATASET, GENERATED


def main(stage: Stage) -> None:
    corpus = Corpus(read_events(DATASET, stage.data), np.load(stage.data / FEATURES), read_concepts(stage.data))
    captions = {}
    if (stage.data / CAPTIONER).exists():
        held_out = corpus.with_features(VALIDATION, TESTING, HIDDEN)
        captions = write_captions(UMPM.load(stage.data / CAPTIONER), corpus, held_out)
        stage.metrics(**language_scores([event for event in corpus.events if event.split == VALIDATION], captions))
    GENERATED.write(stage.data, pd.DataFrame(captions.items(), columns=list(GENERATED.columns)))
    stage.metrics(captions=len(captions))


if __name__ == "__main__":
    run(main)
