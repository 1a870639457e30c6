"""From a picture's YUV values to RGB as an ordinary screen shows it."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]

# Numbers of ITU-T H.273. An untagged picture counts as BT.601, as it does in FFmpeg and OpenCV.
_RED_AND_BLUE = {1: (0.2126, 0.0722), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
_BT601 = (0.299, 0.114)
PQ, HLG = 16, 18

_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
_WHITE_NITS = 203  # where HDR puts diffuse white (ITU-R BT.2408)
_KNEE = 0.7  # of diffuse white; brighter light is compressed
_GAMMA = 2.4


@cache
def yuv_to_rgb(colourspace: int, full_range: bool) -> NDArray[np.float64]:
    """The (3, 4) affine map from 8-bit Y, U, V to 8-bit R, G, B."""
    red, blue = _RED_AND_BLUE.get(colourspace, _BT601)
    green = 1 - red - blue
    linear = np.array(
        [
            [1, 0, 2 * (1 - red)],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 2 * (1 - blue), 0],
        ]
    )
    if not full_range:
        linear *= [255 / 219, 255 / 224, 255 / 224]
    return np.column_stack([linear, -linear @ [0 if full_range else 16, 128, 128]])


def tone_map(rgb: Image, transfer: int) -> Image:
    """HDR colours (BT.2020, with the `PQ` or `HLG` curve) as standard ones. Left alone they look grey and flat."""
    light = cv2.transform(cv2.LUT(rgb, _light(transfer)), _BT2020_TO_BT709)
    return np.asarray(cv2.convertScaleAbs(cv2.pow(light.clip(0, 1), 1 / _GAMMA), alpha=255), np.uint8)


@cache
def luma_tone_map(transfer: int) -> Image:
    """A look-up table that does to limited-range luma what `tone_map` does to greys."""
    signal = ((np.arange(256) - 16) * 255 / 219).round().clip(0, 255).astype(int)
    return (16 + 219 * _light(transfer)[signal] ** (1 / _GAMMA)).round().astype(np.uint8)


@cache
def _light(transfer: int) -> NDArray[np.float32]:
    """The light of each 8-bit signal, from 0 to 1, by the curves of ITU-R BT.2100."""
    signal = np.linspace(0, 1, 256)
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    light = nits / _WHITE_NITS
    compressed = _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE))
    return np.where(light < _KNEE, light, compressed).astype(np.float32)
