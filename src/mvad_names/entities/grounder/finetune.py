"""Fine-tuning MDETR on annotated frames, and asking it for a word's box."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mvad_names import boxes
from mvad_names.entities.events import Event, Word
from mvad_names.entities.grounder.encoders import Encoded
from mvad_names.entities.grounder.losses import Target, detection_loss
from mvad_names.entities.grounder.mdetr import MDETR
from mvad_names.entities.training import fit
from mvad_names.models.device import device, in_batches
from mvad_names.params.entities import GrounderSizes, Schedule

MAX_NORM = 0.1
PACES = {"encoders.image": 0.1, "encoders.text": 0.5}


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
    fit(model, loss, len(examples), schedule, seed, checkpoint, max_norm=MAX_NORM, paces=PACES)


class MdetrGrounder:
    def __init__(self, model: MDETR) -> None:
        self._model = model.to(device()).eval()

    def ground(self, jpegs: Sequence[bytes], tokens: Sequence[str], words: Sequence[Word]) -> NDArray[np.float32]:
        """(frames, words, 5): a score, then centre and size as shares of the frame.

        A word gets the box of the query whose soft token prediction puts most weight on it.
        """
        encoders = self._model.encoders
        spans = encoders.spans(tokens)[[word.place for word in words]].float().to(device())
        with torch.inference_mode():
            text = encoders.texts([tokens])

        def best(numbers: Tensor) -> Tensor:
            texts = Encoded(text.values.expand(len(numbers), -1, -1), text.padding.expand(len(numbers), -1))
            prediction = self._model(encoders.images([jpegs[number] for number in numbers.tolist()]), texts)[-1]
            scores, queries = (prediction.logits.softmax(-1) @ spans.T).max(dim=1)
            return torch.cat([scores[..., None], prediction.boxes.take_along_dim(queries[..., None], dim=1)], dim=-1)

        return in_batches(best, np.arange(len(jpegs)), size=1)
