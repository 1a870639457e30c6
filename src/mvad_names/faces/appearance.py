"""What a trajectory's crops show without a network: the costume, the set, the pose, and whether the face moves."""

from typing import Any

import cv2
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.faces.crops import BACKDROP_SIZE, CROP_SIZE
from mvad_names.video.colour import Image
from mvad_names.video.frame import resize
from mvad_names.video.jpeg import decode

Floats = NDArray[np.float32]

SAMPLED = 40  # pixels on a side of the picture from which a costume's colours are counted
CHIN = 1.1  # face heights below the face's top, where the costume starts
CHEST, CHEST_SPREAD = np.array([0, 1.9]), np.array([0.6, 0.5])  # in face widths and heights, from that top's middle
LIGHTNESS_BINS, CHROMA_BINS = 6, 9
CHROMA_STEP = 9.0  # of OpenCV's 8-bit a and b between two bins near grey; further out the bins widen
SHADOW, LIT = 40, 140  # chroma is scaled by LIT / (lightness + SHADOW), so that cloth keeps its colour in the shade
FRONTAL_EYES, PROFILE_EYES = 0.27, 0.1  # the distance between the eyes, in crop widths
GOOD_QUALITY = 0.5  # from here up, a better crop tells a face model no more
COMPARED, RIM = 48, 8  # pixels: the side at which two crops of a face are compared, and how far one may shift
ALIGNMENT_ENDS = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3  # steps, or gain in correlation


def describe_appearance(crops: pd.DataFrame) -> pd.DataFrame:
    """From rows of `CROPS`, a row of `APPEARANCE` for each trajectory."""
    return pd.DataFrame([{"trajectory": name, **_describe(own)} for name, own in crops.groupby("trajectory")])


def _describe(crops: pd.DataFrame) -> dict[str, Any]:
    costume = np.mean(list(map(_costume, crops["person_jpeg"], crops["person_face"], strict=True)), axis=0)
    backdrops = np.frombuffer(b"".join(crops["backdrop"]), np.uint8).reshape(-1, BACKDROP_SIZE[0], 3)
    best, *others = (_grey(jpeg) for jpeg in crops["jpeg"])
    return {
        "costume": np.sqrt(costume),
        "backdrop": np.sqrt(_colours(backdrops, np.full(backdrops.shape[:2], 3 / backdrops.size))),
        "flaws": _flaws(np.stack(crops["landmarks"].tolist()), crops["quality"].to_numpy()).mean(axis=1),
        "quality": crops["quality"].mean(),
        "change": max((_change(best, other) for other in others), default=np.nan),
    }


def _flaws(landmarks: Floats, quality: Floats) -> Floats:
    """(3, crops), from 0 to 1: how far the head is turned to the left, and to the right, and how poor the crop is."""
    left_eye, right_eye, nose, left_lip, right_lip = landmarks[:, ::2].T / CROP_SIZE
    turned = (FRONTAL_EYES - (right_eye - left_eye)) / (FRONTAL_EYES - PROFILE_EYES)
    leftward = nose < (left_eye + right_eye + left_lip + right_lip) / 4
    return np.array([turned * leftward, turned * ~leftward, 1 - quality / GOOD_QUALITY], np.float32).clip(0, 1)


def _costume(jpeg: bytes, face: Floats) -> Floats:
    """The colours around the chest. They add up to the share of it that is in the picture."""
    left, top, right, bottom = face.tolist()
    size = np.maximum([right - left, bottom - top], 1 / SAMPLED)
    x, y = ((np.arange(SAMPLED)[:, None] + 0.5) / SAMPLED - [(left + right) / 2, top]).T / size[:, None]
    across, down = np.exp(-0.5 * ((np.array([x, y]).T - CHEST) / CHEST_SPREAD) ** 2).T
    whole = 2 * np.pi * np.prod(CHEST_SPREAD * size * SAMPLED)
    return _colours(resize(decode(jpeg), (SAMPLED, SAMPLED)), np.outer(down * (y > CHIN), across) / whole)


def _colours(rgb: Image, shares: NDArray[np.float64]) -> Floats:
    """A histogram in Lab, in which each pixel's share is spread over the nearest bins."""
    lightness, *chroma = cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).reshape(-1, 3).T.astype(np.float32)
    steps = (np.array(chroma) - 128) * LIT / (lightness + SHADOW) / CHROMA_STEP
    a, b = (_nearest_bins(2 * np.arcsinh(axis / 2) + CHROMA_BINS // 2 - 1, CHROMA_BINS) for axis in steps)
    light = _nearest_bins(lightness / 255 * (LIGHTNESS_BINS - 1), LIGHTNESS_BINS) * shares.reshape(-1, 1)
    return (light.T @ (a[:, :, None] * b[:, None]).reshape(len(a), -1)).ravel().astype(np.float32)


def _nearest_bins(places: Floats, bins: int) -> Floats:
    return (1 - np.abs(places.clip(0, bins - 1)[:, None] - np.arange(bins, dtype=np.float32))).clip(min=0)


def _grey(jpeg: bytes) -> Floats:
    small = resize(np.ascontiguousarray(decode(jpeg)[..., 1]), (COMPARED, COMPARED))
    return cv2.GaussianBlur(small, (3, 3), 0).astype(np.float32)


def _change(first: Floats, second: Floats) -> float:
    """1 less their correlation after the best affine map, which undoes all that a camera can do to a flat picture."""
    shift = np.array([[1, 0, RIM], [0, 1, RIM]], np.float32)
    try:
        alike, _ = cv2.findTransformECC(  # type: ignore[call-overload]
            first[RIM:-RIM, RIM:-RIM], second, shift, cv2.MOTION_AFFINE, ALIGNMENT_ENDS, None, 1
        )
    except cv2.error as error:
        if error.code != cv2.Error.StsNoConv:
            raise
        return 1.0
    return 1 - alike
