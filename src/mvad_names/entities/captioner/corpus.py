"""What the captioner learns from and writes about: events with their segment features and concepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from mvad_names.entities.captioner.features import Features
from mvad_names.entities.events import PRETRAINING, TRAINING, Event, read_events
from mvad_names.tables.entities import CONCEPTS, DATASET


@dataclass(frozen=True)
class Corpus:
    events: Sequence[Event]
    features: Features
    concepts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By window."""

    @classmethod
    def read(cls, root: Path, features: Path) -> Self:
        concepts = {window: list(words) for window, words in CONCEPTS.read(root).itertuples(index=False)}
        return cls(read_events(DATASET, root), np.load(features), concepts)

    def seen(self, *splits: str) -> list[Event]:
        """The events of these splits that have features."""
        windows = set(self.features)
        return [event for event in self.events if event.split in splits and event.window in windows]

    def taught(self, *, pretraining: bool) -> list[Event]:
        """The events whose sentences may be learned: those for training, and perhaps the further caption sets."""
        return [event for event in self.seen(TRAINING, *[PRETRAINING] * pretraining) if event.tokens]
