"""MTCNN's cascade (Zhang et al., 2016): P-Net proposes, R-Net sifts, O-Net decides."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.faces.networks import ONET, PNET, RNET, judge
from mvad_names.faces.patches import resample
from mvad_names.faces.pyramid import Pyramid
from mvad_names.video.colour import Image

SMALLEST_FACE = 20  # pixels; below this, O-Net sees too little to tell a face
PROPOSED = {24: 0.9, 48: 0.8, 96: 0.55}
"""The probability that P-Net must give, by a window's side in the pyramid. Nearly all false windows are small ones."""
SIFTED, DETECTED = 0.6, 0.8  # and those of R-Net and O-Net
HOPEFUL = 0.2  # above this, O-Net is asked again: it doubts a face that is badly framed
PROPOSALS_IOU, SIFTED_IOU = 0.6, 0.5  # of two boxes that overlap by more, only the likelier goes on
MOST = 0.6  # of a box: if so much lies in another, they show one face
TIGHT, TIGHTER = 0.92, 0.8  # O-Net's square over the face box: with less background it is surer of a narrow face
WELL_LIT, MAX_GAIN = 100, 4.0  # darker patches are brightened towards this mean
DIM = 50  # and a whole picture towards this one, since its faces are mostly brighter than the rest


class Picture(Protocol):
    """What the detector needs of a video's frame or of a photograph."""

    def rgb(self, width: int, height: int) -> Image: ...

    def crop(self, box: Boxes, size: tuple[int, int]) -> Image: ...


class Sighting(NamedTuple):
    box: Boxes
    score: float
    landmarks: NDArray[np.float64]  # (5, 2): the eyes, the nose, the corners of the mouth


@dataclass(frozen=True)
class Detector:
    """Finds faces in pictures of one size. Boxes are in stored pixels, which are `pixel_aspect` wide for 1 high."""

    width: int
    height: int
    pixel_aspect: float = 1.0

    def detect(
        self, picture: Picture, min_face: float, within: Boxes | None = None, known: Boxes | None = None
    ) -> list[Sighting]:
        """The faces of at least `min_face` pixels in height, the surest first.

        Only the box `within` is searched, and no work is spent on the `known` faces.
        """
        scale = 2 * PNET.side / max(min_face, SMALLEST_FACE)
        size = max(round(self.width * self.pixel_aspect * scale), 1), max(round(self.height * scale), 1)
        scales = np.tile(np.divide(size, (self.width, self.height)), 2)
        left, top, right, bottom = (0, 0, *size) if within is None else np.rint(within * scales).astype(int)
        if min(right - left, bottom - top) < 2 * PNET.side:
            return []
        origin = np.array([left, top, left, top])
        pyramid = Pyramid(_lit([picture.rgb(*size)[top:bottom, left:right]], DIM)[0])
        taken = np.zeros((0, 4)) if known is None else known * scales - origin
        candidates = _sift(pyramid, _propose(pyramid, taken), taken)
        faces = self.examine(picture, (candidates + origin) / scales)
        faces += self.examine(picture, np.array([face.box for face in faces if HOPEFUL < face.score < DETECTED]))
        faces = sorted((face for face in faces if face.score > DETECTED), key=lambda face: -face.score)
        return [face for rank, face in enumerate(faces) if not any(same_face(face.box, f.box) for f in faces[:rank])]

    def examine(self, picture: Picture, guesses: Boxes, framing: float = TIGHT) -> list[Sighting]:
        """O-Net's word on each of the boxes (n, 4): how likely a face is there, and where exactly."""
        if not len(guesses):
            return []
        # O-Net copes better with a squeezed face than with a black band beside it.
        squares = boxes.clip(square(guesses, self.pixel_aspect, framing), self.width, self.height)
        scores, values = judge(ONET, _lit([picture.crop(box, (ONET.side, ONET.side)) for box in squares]))
        landmarks = (
            squares[:, None, :2] + values[:, 4:].reshape(-1, 2, 5).swapaxes(1, 2) * boxes.sizes(squares)[:, None]
        )
        return list(map(Sighting, _regress(squares, values[:, :4]), scores.tolist(), landmarks, strict=True))


def square(faces: Boxes, pixel_aspect: float = 1.0, scale: float = 1.0) -> Boxes:
    """The smallest boxes around `faces` that are square on the screen, times `scale`."""
    side = (boxes.sizes(faces) * [pixel_aspect, 1]).max(axis=-1, keepdims=True)
    return boxes.around(boxes.centres(faces), scale * side.clip(min=4) / [pixel_aspect, 1])


def same_face(a: Boxes, b: Boxes) -> NDArray[np.bool_]:
    """Whether most of the smaller box lies in the larger. Broadcasts."""
    return boxes.overlap(a, b) > MOST * np.minimum(boxes.areas(a), boxes.areas(b))


def _propose(pyramid: Pyramid, taken: Boxes) -> Boxes:
    scores, offsets = (values[0] for values in judge(PNET, pyramid.mosaic()[None]))
    # MTCNN suppresses overlapping windows within a level; on a regular grid that is a local maximum.
    peaks = scores == cv2.dilate(scores, np.ones((3, 3), np.uint8))
    cells, windows = pyramid.windows(peaks & (scores > min(PROPOSED.values())))
    kept = scores[cells] > np.interp(boxes.sizes(windows)[:, 0], list(PROPOSED), list(PROPOSED.values()))
    return _select(square(_regress(windows, offsets[cells]))[kept], scores[cells][kept], PROPOSALS_IOU, taken)


def _sift(pyramid: Pyramid, proposals: Boxes, taken: Boxes) -> Boxes:
    if not len(proposals):
        return proposals
    levels = (2 * np.log2(boxes.sizes(proposals)[:, 0] / RNET.side)).clip(0, len(pyramid.images) - 1).astype(int)
    scaled = proposals * pyramid.scales[levels]
    patches = [resample(pyramid.images[level], box, RNET.side) for level, box in zip(levels, scaled, strict=True)]
    scores, offsets = judge(RNET, _lit(patches))
    kept = scores > SIFTED
    return _select(_regress(proposals[kept], offsets[kept]), scores[kept], SIFTED_IOU, taken)


def _select(candidates: Boxes, scores: NDArray[np.float32], max_iou: float, taken: Boxes) -> Boxes:
    """Non-maximum suppression, in which the faces already `taken` beat everything that lies on them."""
    free = (boxes.overlap(candidates[:, None], taken) < MOST * boxes.areas(candidates)[:, None]).all(axis=1)
    rectangles = np.hstack([candidates[free, :2], boxes.sizes(candidates[free])])
    return candidates[free][np.array(cv2.dnn.NMSBoxes(rectangles.tolist(), scores[free].tolist(), 0, max_iou), int)]


def _lit(patches: list[Image], mean: float = WELL_LIT) -> Image:
    """MTCNN learnt from photographs, and films are often far darker."""
    means = [max(sum(cv2.mean(patch)) / 3, 1) for patch in patches]
    gains = np.clip(np.divide(mean, means), 1, MAX_GAIN)
    return np.stack([cv2.convertScaleAbs(patch, alpha=gain) for patch, gain in zip(patches, gains, strict=True)])


def _regress(windows: Boxes, offsets: NDArray[np.float32]) -> Boxes:
    return windows + offsets * np.tile(boxes.sizes(windows), 2)
