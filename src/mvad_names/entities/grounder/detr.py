"""The grounder that needs no training: DETR's detections, matched to words by their names.

A word gets the surest box of its class, so two people cannot be told apart.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
lazy from transformers import DetrForObjectDetection

from mvad_names.entities.events import Word
from mvad_names.entities.grounder.hub import DETR, model_folder
from mvad_names.entities.grounder.pixels import pixels
from mvad_names.models.device import device, in_batches

SHORT_SIDE = 400  # pixels: about what a still of width 720 has
WHOLE_FRAME = (0.5, 0.5, 1, 1)
# DETR's configuration lists these, but COCO has no boxes of them.
NEVER_LEARNED = {
    "N/A",
    "street sign",
    "hat",
    "shoe",
    "eye glasses",
    "plate",
    "mirror",
    "window",
    "desk",
    "door",
    "blender",
}
# Further names and kinds of a class. Word vectors cannot stand in: spaCy's give "hand" the very vector of "fork".
OTHER_NAMES = {
    "person": "man woman boy girl child kid baby toddler teen teenager adult lady gentleman guy male female people "
    "couple crowd group audience team mother father son daughter wife husband friend student teacher doctor nurse "
    "officer policeman guard soldier driver passenger waiter waitress chef baker worker singer musician dancer "
    "player teammate athlete coach trainer instructor referee rider biker cyclist runner swimmer diver skier surfer "
    "skateboarder gymnast wrestler cheerleader he she they himself herself themselves someone everyone",
    "airplane": "plane aeroplane aircraft jet",
    "backpack": "rucksack",
    "bicycle": "bike bmx",
    "bird": "chicken hen duck goose swan turkey pigeon dove crow gull seagull parrot owl eagle",
    "boat": "ship ferry yacht sailboat canoe kayak raft",
    "car": "taxi cab sedan limousine jeep vehicle",
    "cat": "kitten",
    "cell phone": "cellphone smartphone telephone",
    "chair": "armchair stool",
    "couch": "sofa",
    "cow": "cattle bull calf",
    "dog": "puppy",
    "donut": "doughnut",
    "cup": "mug teacup",
    "handbag": "bag purse",
    "hair drier": "dryer hairdryer",
    "horse": "pony",
    "laptop": "computer",
    "motorcycle": "motorbike scooter",
    "oven": "stove",
    "refrigerator": "fridge",
    "sandwich": "burger hamburger",
    "sheep": "lamb",
    "skis": "ski",
    "scissors": "scissor",
    "sports ball": "football basketball volleyball baseball",
    "suitcase": "luggage briefcase",
    "tennis racket": "racquet",
    "tie": "necktie",
    "train": "tram locomotive",
    "truck": "lorry van pickup",
    "tv": "television screen monitor",
    "umbrella": "parasol",
}
PRONOUNS_OF_THINGS = ("it", "its")


class DetrGrounder:
    def __init__(self) -> None:
        self._network = DetrForObjectDetection.from_pretrained(model_folder(DETR)).to(device()).eval()
        labels = {number: name for number, name in self._network.config.id2label.items() if name not in NEVER_LEARNED}
        self._names: dict[str, list[int]] = {}
        for number, name in labels.items():
            for other in [name, *OTHER_NAMES.get(name, "").split()]:
                self._names[other] = [number]
        heads = {name.split()[-1] for name in labels.values()} - self._names.keys()
        for head in sorted(heads):  # "ball" for "sports ball"
            self._names[head] = [number for number, name in labels.items() if name.endswith(f" {head}")]
        self._things = [number for number, name in labels.items() if name != "person"]
        self._detections: dict[bytes, NDArray[np.float32]] = {}

    def ground(self, jpegs: Sequence[bytes], tokens: Sequence[str], words: Sequence[Word]) -> NDArray[np.float32]:
        """(frames, words, 5): a score, then centre and size as shares of the frame.

        A word that names no class of COCO is mostly a place or a stuff, so it gets the whole frame, with score 0.
        """
        found = np.tile(np.array([0, *WHOLE_FRAME], np.float32), (len(jpegs), len(words), 1))
        for column, word in enumerate(words):
            if classes := self.classes(word.name, tokens[word.place - 1].lower() if word.place else ""):
                for row, detections in enumerate(self._detect(jpegs)):
                    scores = detections[:, 4:][:, classes].sum(axis=1)
                    found[row, column] = [scores.max(), *detections[scores.argmax(), :4]]
        return found

    def classes(self, name: str, before: str = "") -> list[int]:
        """The numbers of the classes that a word may mean. `before` tells a hot dog from a dog."""
        if name in PRONOUNS_OF_THINGS:
            return self._things
        return self._names.get(f"{before} {name}") or self._names.get(name, [])

    def _detect(self, jpegs: Sequence[bytes]) -> list[NDArray[np.float32]]:
        """For each frame, (detections, 4 + classes). The last frames are remembered, for the event's next sentence."""
        known = self._detections
        if new := [jpeg for jpeg in jpegs if jpeg not in known]:
            images = torch.stack([pixels(jpeg, SHORT_SIDE) for jpeg in new]).numpy()
            known |= zip(new, in_batches(self._run, images, size=1), strict=True)
        self._detections = {jpeg: known[jpeg] for jpeg in jpegs}
        return [known[jpeg] for jpeg in jpegs]

    def _run(self, images: torch.Tensor) -> torch.Tensor:
        output = self._network(pixel_values=images.contiguous(memory_format=torch.channels_last))
        return torch.cat([output.pred_boxes, output.logits.softmax(-1)], dim=-1)
