"""The grounder that needs no training: DETR's detections, matched to words by meaning."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray

from mvad_names.entities.events import Word
from mvad_names.entities.grounder.hub import DETR, repository
from mvad_names.entities.grounder.pixels import pixels
from mvad_names.models.device import device, in_batches
from mvad_names.models.parser import load_parser

MIN_SIMILARITY = 0.6  # the cosine between a word's vector and that of a class's name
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
# Further names of a class. Word vectors put "man" and "bike" too far from "person" and "bicycle" to do without.
OTHER_NAMES = {
    "person": "man woman boy girl child baby teen adult lady guy people crowd group team player athlete worker chef "
    "dancer rider instructor student friend male female he she they himself herself themselves someone everyone",
    "bicycle": "bike bmx",
    "couch": "sofa",
    "cow": "cattle bull calf",
    "boat": "ship canoe kayak raft",
    "cup": "mug",
    "oven": "stove",
    "tv": "television screen",
}
PRONOUNS_OF_THINGS = ("it", "its")


class DetrGrounder:
    def __init__(self) -> None:
        from transformers import DetrForObjectDetection

        self._network = DetrForObjectDetection.from_pretrained(repository(DETR)).to(device()).eval()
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

        A word that is like no class of COCO is mostly a place or a stuff, so it gets the whole frame, with score 0.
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
        if known := self._names.get(f"{before} {name}") or self._names.get(name):
            return known
        nearest = max(self._names, key=lambda other: float(_vector(name) @ _vector(other)))
        return self._names[nearest] if _vector(name) @ _vector(nearest) >= MIN_SIMILARITY else []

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


@cache
def _vector(name: str) -> NDArray[np.float32]:
    """Of unit length; zero for an unknown word, and for a name of two words, which only matches whole."""
    vector = load_parser(("ner",)).vocab.get_vector(name)
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9), np.float32)
