"""The rows of the paper's Tables 1 and 2, with the baselines and controls that put them in scale.

MDETR is the model before fine-tuning, FMDETR its first fine-tuned seed, and Multi-FMDETR the vote of all seeds. With
-unify, words that refer to one thing vote again. With +Spacy, only nouns and pronouns are boxed. The paper's baseline,
GVD, is other authors' model and is not run. Ours are DETR with no training, a box in the centre, the commonest training
sentence, and the whole system shown another video, where it should collapse.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.entities.evaluation.scoring import (
    Grounded,
    Predictions,
    accuracy_by_class,
    generation_scores,
    localization_accuracy,
)
from mvad_names.entities.events import FRAMES, VALIDATION, Event, Word
from mvad_names.entities.grounder.predict import DETR, START
from mvad_names.entities.grounder.requests import Sentence
from mvad_names.entities.grounder.voting import fuse_models, unify
from mvad_names.entities.words import lemmas

CENTRE = dict(zip(FACE, (0.25, 0.25, 0.75, 0.75), strict=True))
CENTRE_BOX, SHUFFLED, FREQUENT = "Centre box", "Shuffled video", "Most frequent caption"
SCORES = ("P_{}", "R_{}", "F1_{}", "P_{}_per_sent", "R_{}_per_sent", "F1_{}_per_sent")


class Method(NamedTuple):
    """`models` vote. `queries_only` is the paper's +Spacy; without it, every word that spells a class is boxed."""

    sentence: Sentence
    models: Collection[str]
    queries_only: bool = True
    unified: bool = False
    centred: bool = False


@dataclass(frozen=True)
class Results:
    """`sizes` are the annotated frames' by video. `seeds` are the fine-tuned models, and `best` those that answer."""

    events: Sequence[Event]
    candidates: pd.DataFrame
    sizes: Mapping[str, tuple[float, float]]
    seeds: Sequence[str]
    best: Sequence[str]

    def system(self, sentence: Sentence) -> Method:
        """The whole system."""
        return Method(sentence, self.best, unified=sentence in (Sentence.TRUE, Sentence.TRUE_SHUFFLED))

    def predictions(self, method: Method, split: str) -> Predictions:
        """A prediction, perhaps of no word, for every event of the split. Frames not asked for hold an empty box."""
        events = {event.id: event for event in self.events if event.split == split}
        rows = self.candidates[(self.candidates["sentence"] == method.sentence) & self.candidates["event"].isin(events)]
        rows = fuse_models(rows[rows["query"]] if method.queries_only else rows, method.models)
        rows = unify(rows, events.values()) if method.unified else rows
        rows = rows.assign(**CENTRE) if method.centred else rows
        found: dict[str, dict[Word, np.ndarray]] = {event: {} for event in events}
        for event, place, name, frame, *box in rows[["event", "place", "name", "frame", *FACE]].itertuples(index=False):
            boxes = found[event].setdefault(Word(place, name), np.zeros((FRAMES, len(FACE))))
            boxes[frame] = np.round(np.multiply(box, self.sizes[events[event].video] * 2), 1)
        return {event: [Grounded(word, words[word]) for word in sorted(words)] for event, words in found.items()}

    def table_1(self) -> pd.DataFrame:
        """Sub-task I on the validation set."""
        true = Sentence.TRUE
        methods = {CENTRE_BOX: Method(true, [DETR], centred=True), "DETR": Method(true, [DETR])}
        methods["MDETR"] = Method(true, [START])
        if self.seeds:
            methods["FMDETR"], methods["Multi-FMDETR"] = Method(true, self.seeds[:1]), Method(true, self.seeds)
            methods["Multi-FMDETR-unify"] = self.system(true)
        methods[SHUFFLED] = self.system(Sentence.TRUE_SHUFFLED)
        rows = [
            (name, localization_accuracy(self.scored, self.predictions(method, VALIDATION)))
            for name, method in methods.items()
        ]
        return pd.DataFrame(rows, columns=["method", "localization_accuracy"])

    def table_2(self) -> pd.DataFrame:
        """Sub-task II on the validation set."""
        generated = Sentence.GENERATED
        methods = {FREQUENT: self.system(Sentence.FREQUENT), "DETR+Spacy": Method(generated, [DETR])}
        methods["MDETR"] = Method(generated, [START], queries_only=False)
        if self.seeds:
            methods["FMDETR"] = Method(generated, self.seeds[:1], queries_only=False)
            methods["FMDETR+Spacy"] = Method(generated, self.seeds[:1])
            methods["Multi-FMDETR+Spacy"] = self.system(generated)
        elif START in self.best:
            methods["MDETR+Spacy"] = self.system(generated)
        methods[SHUFFLED] = self.system(Sentence.GENERATED_SHUFFLED)
        lemma = lemmas([*self.candidates["name"].unique(), *(word for event in self.scored for word in event.tokens)])
        rows = []
        for name, method in methods.items():
            predictions = self.predictions(method, VALIDATION)
            row: dict[str, float] = {}
            for mode in ("all", "loc"):
                scores = generation_scores(self.scored, predictions, lemma.__getitem__, all_words=mode == "all")
                row |= {score.format(mode): value for score, value in zip(SCORES, scores, strict=True)}
            rows.append({"method": name, **row})
        return pd.DataFrame(rows)

    def by_class(self) -> pd.DataFrame:
        """The whole system's localization accuracy for each class, the commonest first."""
        hits = accuracy_by_class(self.scored, self.predictions(self.system(Sentence.TRUE), VALIDATION))
        rows = sorted(((name, len(own), np.mean(own)) for name, own in hits.items()), key=lambda row: (-row[1], row[0]))
        return pd.DataFrame(rows, columns=["class", "words", "localization_accuracy"])

    @property
    def scored(self) -> list[Event]:
        return [event for event in self.events if event.split == VALIDATION and event.frames]
