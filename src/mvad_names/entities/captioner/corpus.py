"""What the captioner learns from and writes about: events with their segment features and concepts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mvad_names.entities.captioner.features import Features
from mvad_names.entities.events import PRETRAINING, TRAINING, Event


@dataclass(frozen=True)
class Corpus:
    events: Sequence[Event]
    features: Features
    concepts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By window."""

    def with_features(self, *splits: str) -> list[Event]:
        """The events of these splits that have features."""
        windows = set(self.features)
        return [event for event in self.events if event.split in splits and event.window in windows]

    def training_events(self, *, pretraining: bool) -> list[Event]:
        """The events whose sentences may be learned: those for training, and perhaps the further caption sets."""
        splits = [TRAINING, PRETRAINING] if pretraining else [TRAINING]
        return [event for event in self.with_features(*splits) if event.tokens]
