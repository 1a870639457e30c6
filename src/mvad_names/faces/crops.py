"""Pictures of a face and of its person, for the models and for people to look at."""

from bisect import bisect, insort
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.errors import UnusableFile
from mvad_names.faces.detect import Detector, Picture, Sighting, square
from mvad_names.video.colour import Image
from mvad_names.video.frame import cut, resize
from mvad_names.video.jpeg import encode

CROP_SIZE = 160
MARGIN = 1.15  # a crop's side over the face's longer one
PERSON_SIZE = 224, 224  # width and height; the person's box is stretched to it
PERSON_BOX = np.array([-1.35, -0.4, 1.35, 3.8])  # in face heights, from the middle of the face's top edge
BACKDROP_SIZE = 32, 18
JPEG_QUALITY = 85
CROPS_APART = 72  # frames, about one caption: in a long take, a picture from further away shows another action
LARGE_FACE = 100  # pixels; FaceNet gains little from more
EYES_APART = 0.4  # face widths, seen from the front
SHARP = 8.0  # grey levels: the spread of the Laplacian that counts as half sharp
PORTRAIT_SIDE = 1024  # pixels; a photograph is scaled down to this first
PORTRAIT_MIN_FACE = 0.05  # of its shorter side
AS_SURE = 0.05  # a portrait's largest face is taken from those whose probability is this near the best


class Crop(NamedTuple):
    frame: int
    quality: float
    jpeg: bytes
    landmarks: list[float]  # x and y of the five points in turn, in the pixels of `jpeg`
    person_jpeg: bytes
    person_face: list[float]  # the face's box, in shares of the sides of `person_jpeg`
    backdrop: bytes


def rate_view(face: Sighting) -> float:
    """How good a crop the face should give, from 0 to 1, before any pixel is cut: sure, large and frontal."""
    left_eye, right_eye, nose, left_lip, right_lip = face.landmarks[:, 0].tolist()
    width, height = boxes.sizes(face.box).tolist()
    turn = abs(nose - (left_eye + right_eye + left_lip + right_lip) / 4) / max(width, 1)
    both_eyes = min(max(right_eye - left_eye, 0) / max(EYES_APART * width, 1), 1)
    return face.score**4 * min(max(height, 0) / LARGE_FACE, 1) ** 0.5 * max(1 - 2 * turn, 0.1) * (0.5 + both_eyes / 2)


def best_and_spread(frames: Iterable[int], count: int) -> list[int]:
    """Of crops at `frames`, the best first: the places of the first `count`, and of each far from all those taken."""
    places: list[int] = []
    taken: list[int] = []
    for place, frame in enumerate(frames):
        if place < count or bisect(taken, frame - CROPS_APART) == bisect(taken, frame + CROPS_APART - 1):
            places.append(place)
            insort(taken, frame)
    return places


def cut_crop(picture: Picture, frame: int, face: Sighting, detector: Detector) -> Crop:
    box = square(face.box, detector.pixel_aspect, MARGIN)
    rgb = picture.crop(box, (CROP_SIZE, CROP_SIZE))
    landmarks = (face.landmarks - box[:2]) * CROP_SIZE / boxes.sizes(box)
    middle = rgb[CROP_SIZE // 4 : -CROP_SIZE // 4 : 2, CROP_SIZE // 4 : -CROP_SIZE // 4 : 2, 1]
    detail = float(cv2.Laplacian(middle, cv2.CV_32F).std())
    quality = rate_view(face) * detail / (detail + SHARP)
    person = _person_box(face.box, detector)
    return Crop(
        frame,
        quality,
        encode(rgb, JPEG_QUALITY),
        landmarks.ravel().tolist(),
        encode(picture.crop(person, PERSON_SIZE), JPEG_QUALITY),
        ((face.box - np.tile(person[:2], 2)) / np.tile(boxes.sizes(person), 2)).tolist(),
        picture.rgb(*BACKDROP_SIZE).tobytes(),
    )


def _person_box(face: Boxes, detector: Detector) -> Boxes:
    """From the hair to the hips, as far as the frame goes. A supplied box may be empty, or lie outside the frame."""
    height = max(boxes.sizes(face)[1], 1) / np.tile([detector.pixel_aspect, 1], 2)
    whole = np.tile([boxes.centres(face)[0], face[1]], 2) + PERSON_BOX * height
    shown = boxes.clip(whole, detector.width, detector.height)
    return shown if boxes.areas(shown) else whole


def portrait_crop(path: Path) -> Crop:
    """The largest face of a photograph, cut like those of a video. Raises `UnusableFile`."""
    photo = Photo.open(path)
    height, width = photo.pixels.shape[:2]
    detector = Detector(width, height)
    faces = detector.detect(photo, PORTRAIT_MIN_FACE * min(width, height))
    if not faces:
        raise UnusableFile("no face was found in the portrait")
    sure = [face for face in faces if face.score > faces[0].score - AS_SURE]
    return cut_crop(photo, 0, max(sure, key=lambda face: float(boxes.areas(face.box))), detector)


class Photo(NamedTuple):
    """RGB pixels, as a `Picture`."""

    pixels: Image

    @classmethod
    def open(cls, path: Path) -> Photo:
        try:
            with Pillow.open(path) as image:
                image.thumbnail((PORTRAIT_SIDE, PORTRAIT_SIDE))
                return cls(np.asarray(ImageOps.exif_transpose(image).convert("RGB")))
        except Pillow.DecompressionBombError:
            raise UnusableFile("the picture has too many pixels") from None
        except OSError, ValueError, SyntaxError:
            raise UnusableFile("not a readable picture") from None

    def rgb(self, width: int, height: int) -> Image:
        return resize(self.pixels, (width, height))

    def crop(self, box: Boxes, size: tuple[int, int]) -> Image:
        return np.dstack([cut(self.pixels[..., channel], box, size, 0) for channel in range(3)])
