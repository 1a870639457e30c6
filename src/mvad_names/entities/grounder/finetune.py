"""Fine-tuning MDETR on annotated frames. Unlike its authors, we augment by scale alone and keep no moving average."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mvad_names import boxes
from mvad_names.entities.events import Event
from mvad_names.entities.grounder.losses import Target, detection_loss
from mvad_names.entities.grounder.mdetr import MDETR
from mvad_names.entities.training import fit
from mvad_names.models.device import device
from mvad_names.params.entities import GrounderSizes, Schedule

MAX_NORM = 0.1  # of the gradient, as in MDETR
RATE_FACTORS = {"encoders.image": 0.1, "encoders.text": 0.5}  # of the learning rate


class Example(NamedTuple):
    """One frame with its event's sentence (section 3.2.1)."""

    event: Event
    frame: int
    boxes: boxes.Boxes  # (boxes, 4): centre and size, as shares of the frame
    places: list[list[int]]  # for each box, the words that name it


def examples_of(event: Event, size: tuple[float, float]) -> list[Example]:
    """`size` is the width and height of the frame that the annotations are in. Empty boxes are left out."""
    found = []
    for frame in event.frames:
        annotations = [annotation for annotation in event.annotations if annotation.frame == frame]
        corners = boxes.clip(np.array([annotation.box for annotation in annotations]), *size) / np.tile(size, 2)
        usable = np.flatnonzero(boxes.areas(corners) > 0)
        places = [[word.place for word in annotations[number].words] for number in usable]
        if places:
            found.append(
                Example(event, frame, np.hstack([boxes.centres(corners), boxes.sizes(corners)])[usable], places)
            )
    return found


def finetune(
    model: MDETR,
    examples: Sequence[Example],
    still: Callable[[Event, int], bytes],
    sizes: GrounderSizes,
    seed: int,
    checkpoint: Path,
) -> None:
    def target(example: Example) -> Target:
        spans = model.encoders.spans(example.event.tokens)
        named = torch.stack([spans[places].any(0) for places in example.places])
        return Target(torch.from_numpy(example.boxes).float().to(device()), named.to(device()))

    def loss(numbers: list[int]) -> Tensor:
        batch = [examples[number] for number in numbers]
        images = model.encoders.images([still(example.event, example.frame) for example in batch])
        texts = model.encoders.texts([example.event.tokens for example in batch])
        return detection_loss(model(images, texts), list(map(target, batch)))

    steps = math.ceil(sizes.epochs * len(examples) / sizes.batch_size)
    schedule = Schedule(steps=steps, batch_size=sizes.batch_size, learning_rate=sizes.learning_rate)
    fit(model, loss, len(examples), schedule, seed, checkpoint, max_norm=MAX_NORM, rate_factors=RATE_FACTORS)
