"""One decoded frame. It stays in YUV, and only what is asked for is converted."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import ArrayLike, NDArray

from mvad_names.video import colour
from mvad_names.video.colour import Image

# The formats that are read as they are, with their bits a sample. FFmpeg converts the others, which is slower.
_PLANAR = {
    name.format(sampling): bits
    for name, bits in (("yuv{}p", 8), ("yuvj{}p", 8), ("yuv{}p10le", 10), ("yuv{}p12le", 12))
    for sampling in (420, 422, 444)
}
_EYES = {1: (2, 1), 2: (1, 2)}  # pictures across and down, for FFmpeg's side-by-side and top-and-bottom 3D
NARROWEST_FILM, WIDEST_FILM = 1.3, 2.6  # width over height; films lie from 4:3 to 2.4:1


class Geometry:
    """How a video's pictures become upright frames, all of the first one's size."""

    def __init__(self, first: av.VideoFrame) -> None:
        self.decoded = first.width, first.height
        stereo = first.side_data.get("STEREO3D")
        self._eyes = _EYES.get(int(np.frombuffer(bytes(stereo), np.int32)[0]) if stereo else 0, (1, 1))
        self.stored = first.width // self._eyes[0], first.height // self._eyes[1]
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        # The matrix shows the stored pixel (x, y) at (ax + cy, bx + dy).
        self.transposed = abs(b) > abs(a)
        self._flip_x, self._flip_y = (c < 0, b < 0) if self.transposed else (a < 0, d < 0)
        self.size = self.stored[::-1] if self.transposed else self.stored
        self.reformatter = VideoReformatter()  # costly to set up, so a video's frames share one

    def one_eye(self, plane: NDArray[Any]) -> NDArray[Any]:
        """The left or top picture of a 3D frame, so that nobody is seen twice."""
        return plane[: len(plane) // self._eyes[1], : plane.shape[1] // self._eyes[0]]

    def pixel_aspect(self, stated: float) -> float:
        """An upright pixel's width over its height. 3D files often squeeze each eye to half, and do not say so."""
        shape, (across, down) = stated * self.stored[0] / self.stored[1], self._eyes
        aspect = stated * across if shape < NARROWEST_FILM else stated / down if shape > WIDEST_FILM else stated
        return 1 / aspect if self.transposed else aspect

    def upright(self, plane: Image) -> Image:
        if self.transposed:
            plane = _image(cv2.transpose(plane))
        if self._flip_x or self._flip_y:
            plane = _image(cv2.flip(plane, -1 if self._flip_x and self._flip_y else int(self._flip_x)))
        return plane


class Frame:
    """`index` counts from 0 in presentation order, and `time` is in seconds from the first frame.

    All pictures are upright and in stored pixels, which are not square in anamorphic video.
    A frame stays valid after its video has moved on or been closed.
    """

    def __init__(self, index: int, time: float, picture: av.VideoFrame, geometry: Geometry) -> None:
        self.index, self.time = index, time
        self._decoded, self._geometry = picture, geometry
        self._hdr = picture.color_trc if picture.color_trc in (colour.PQ, colour.HLG) else None

    @cached_property
    def grey(self) -> Image:
        """Luma as stored, (height, width): black is 16 in most video. Read-only, as it may be the decoder's own."""
        return self._toned(self._luma)

    @property
    def size(self) -> tuple[int, int]:
        return self._geometry.size

    def glimpse(self, size: tuple[int, int]) -> Image:
        """`grey`, sampled at `size` (width, height). It aliases, but costs the same at any resolution."""
        stored = self._stored(0)[:: 2 if self._decoded.interlaced_frame else 1]
        small = cv2.resize(stored, size[::-1] if self._geometry.transposed else size)
        return self._toned(self._geometry.upright(self._in_8_bits(small)))

    def rgb(self, width: int | None = None, height: int | None = None) -> Image:
        """The whole frame, (height, width, 3). Given one side alone, the other keeps the proportion."""
        full_width, full_height = self._geometry.size
        scale = width / full_width if width else height / full_height if height else 1
        size = width or max(round(full_width * scale), 1), height or max(round(full_height * scale), 1)
        return self._to_rgb([resize(plane, size) for plane in (self._luma, *self._chroma)])

    def crop(self, box: ArrayLike, size: tuple[int, int]) -> Image:
        """The RGB picture in `box`, scaled to `size` (width, height). It is black past the frame's edge."""
        corners = np.asarray(box, dtype=float)
        halved = corners * np.tile(np.divide(self._chroma[0].shape, self._luma.shape)[::-1], 2)
        luma = cut(self._luma, corners, size, self._black)
        return self._to_rgb([luma, *(cut(plane, halved, size, 128) for plane in self._chroma)])

    def grey_crop(self, box: ArrayLike, size: tuple[int, int]) -> Image:
        """As `crop`, of `grey`."""
        return cut(self.grey, np.asarray(box, dtype=float), size, self._black)

    @cached_property
    def _picture(self) -> av.VideoFrame:
        """The picture in planar YUV."""
        picture, (width, height) = self._decoded, self._geometry.decoded
        if picture.format.name in _PLANAR and (picture.width, picture.height) == (width, height):
            return picture
        from_rgb = picture.format.is_rgb or picture.format.has_palette
        return self._geometry.reformatter.reformat(
            picture,
            width,
            height,
            "yuv444p" if from_rgb else "yuv420p",
            dst_colorspace=Colorspace.ITU601 if from_rgb else None,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )

    @cached_property
    def _luma(self) -> Image:
        return self._plane(0)

    @cached_property
    def _chroma(self) -> tuple[Image, Image]:
        return self._plane(1), self._plane(2)

    @property
    def _black(self) -> int:
        full_range = self._picture.color_range == ColorRange.JPEG or self._picture.format.name.startswith("yuvj")
        return 0 if full_range else 16

    def _stored(self, number: int) -> NDArray[Any]:
        """A view of one of the picture's planes."""
        plane = self._picture.planes[number]
        rows = np.frombuffer(memoryview(plane), np.uint8, plane.height * plane.line_size).reshape(plane.height, -1)
        samples = rows.view(np.uint8 if _PLANAR[self._picture.format.name] == 8 else "<u2")
        return self._geometry.one_eye(samples[:, : plane.width])

    def _plane(self, number: int) -> Image:
        pixels = self._in_8_bits(self._stored(number))
        pixels = self._geometry.upright(_top_field(pixels) if self._decoded.interlaced_frame else pixels)
        pixels.flags.writeable = False
        return pixels

    def _in_8_bits(self, pixels: NDArray[Any]) -> Image:
        extra = _PLANAR[self._picture.format.name] - 8
        return _image(cv2.convertScaleAbs(pixels, alpha=0.5**extra)) if extra else pixels

    def _toned(self, luma: Image) -> Image:
        return _image(cv2.LUT(luma, colour.luma_tone_map(self._hdr))) if self._hdr else luma

    def _to_rgb(self, planes: Sequence[Image]) -> Image:
        matrix = colour.yuv_to_rgb(self._picture.colorspace, full_range=not self._black)
        rgb = _image(cv2.transform(cv2.merge(planes), matrix))
        return colour.tone_map(rgb, self._hdr) if self._hdr else rgb


def resize(image: Image, size: tuple[int, int]) -> Image:
    """Scale to (width, height) without aliasing. Halving is several times faster than OpenCV's general area filter."""
    while (shape := image.shape[1::-1]) != size:
        width, height = (now // 2 if now > 2 * wanted else wanted for now, wanted in zip(shape, size, strict=True))
        image = _image(cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR))
    return image


def cut(plane: Image, box: NDArray[np.float64], size: tuple[int, int], outside: int) -> Image:
    """The part of one plane in `box`, to a fraction of a pixel, scaled to `size`."""
    x_min, y_min, x_max, y_max = box.tolist()
    step_x, step_y = (x_max - x_min) / size[0], (y_max - y_min) / size[1]
    margin = math.ceil(max(step_x, step_y, 1))
    left, top = max(math.floor(x_min) - margin, 0), max(math.floor(y_min) - margin, 0)
    region = plane[top : max(math.ceil(y_max) + margin, 0), left : max(math.ceil(x_max) + margin, 0)]
    if not region.size:
        return np.full(size[::-1], outside, np.uint8)
    height, width = region.shape
    shrunk = resize(region, (_halved(width, step_x), _halved(height, step_y)))
    scale_x, scale_y = shrunk.shape[1] / width, shrunk.shape[0] / height
    # Boxes run along the edges of pixels, and OpenCV's coordinates through their centres.
    to_source = np.array(
        [
            [step_x * scale_x, 0, (x_min - left + step_x / 2) * scale_x - 0.5],
            [0, step_y * scale_y, (y_min - top + step_y / 2) * scale_y - 0.5],
        ]
    )
    return _image(
        cv2.warpAffine(shrunk, to_source, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=outside)
    )


def _halved(length: int, step: float) -> int:
    """`length`, halved until bilinear samples `step` pixels apart would miss little of it."""
    return max(length >> max(math.ceil(math.log2(max(step, 1) / 1.5)), 0), 1)


def _top_field(pixels: Image) -> Image:
    """Deinterlace from one frame alone, so that the result is the same after a seek."""
    whole = np.repeat(pixels[::2], 2, axis=0)[: len(pixels)]
    if len(pixels) > 2:
        whole[1:-1:2] = cv2.addWeighted(pixels[:-2:2], 0.5, pixels[2::2], 0.5, 0)
    return whole


def _image(array: Any) -> Image:
    """OpenCV's stubs do not know that 8 bits in give 8 bits out."""
    return np.asarray(array, np.uint8)
