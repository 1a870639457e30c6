"""Drawing in units of one's own choice, on pictures with premultiplied alpha."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Picture = NDArray[np.uint8]
Colour = tuple[int, int, int]
Point = tuple[float, float]

WHITE: Colour = (255, 255, 255)
INK: Colour = (38, 28, 34)
SUBPIXEL_BITS = 4
_CIRCLE = np.exp(2j * np.pi * np.arange(36) / 36)


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue


def palette(codes: str) -> list[Colour]:
    return [rgb(code) for code in codes.split()]


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


def paste(sprite: Picture, onto: Picture, x: int, y: int) -> None:
    """Lay an RGBA sprite over an RGBA picture, with its top left corner at (x, y)."""
    part = sprite[max(-y, 0) : max(onto.shape[0] - y, 0), max(-x, 0) : max(onto.shape[1] - x, 0)]
    if part.size:
        under = onto[max(y, 0) :, max(x, 0) :][: part.shape[0], : part.shape[1]]
        clear = cv2.bitwise_not(cv2.extractChannel(part, 3))
        cv2.add(cv2.multiply(under, cv2.merge([clear] * 4), scale=1 / 255), part, dst=under)


@dataclass
class Pen:
    """Points are held as complex numbers: a pixel is `origin + unit * point`, so `unit` scales and turns."""

    picture: Picture
    origin: complex
    unit: complex
    mirrored: bool = False
    line_type: int = cv2.LINE_AA
    touched: list[NDArray[np.complex128]] = field(default_factory=list)

    @classmethod
    def blank(cls, box: tuple[float, float, float, float], pixels_per_unit: float) -> Pen:
        """A pen on a clear picture that shows `box`."""
        x_min, y_min, x_max, y_max = (round(side * pixels_per_unit) for side in box)
        return cls(np.zeros((y_max - y_min, x_max - x_min, 4), np.uint8), -complex(x_min, y_min), pixels_per_unit)

    def at(self, point: Point, degrees: float = 0, scale: float = 1, mirror: bool = False) -> Pen:
        """A pen on the same picture whose origin is `point`, turned clockwise."""
        turn = np.exp(1j * np.radians(-degrees if self.mirrored else degrees))
        origin = complex(self.pixels([point])[0])
        return replace(self, origin=origin, unit=self.unit * scale * turn, mirrored=self.mirrored != mirror, touched=[])

    def sides(self) -> tuple[Pen, Pen]:
        """This pen and its mirror image, for things that come in pairs."""
        return self, self.at((0, 0), mirror=True)

    def pixels(self, points: ArrayLike) -> NDArray[np.complex128]:
        return self._place(_complex(points))

    def bounds(self) -> NDArray[np.float64]:
        """The box, in pixels, of what this pen has drawn."""
        points = np.concatenate(self.touched)
        return np.array([points.real.min(), points.imag.min(), points.real.max(), points.imag.max()])

    def polygon(self, colour: Colour, points: ArrayLike) -> None:
        self._fill(colour, _complex(points))

    def rectangle(self, colour: Colour, x_min: float, y_min: float, x_max: float, y_max: float) -> None:
        self.polygon(colour, [(x_min, y_min), (x_max, y_min), (x_max, y_max), (x_min, y_max)])

    def blob(self, colour: Colour, points: ArrayLike) -> None:
        """A polygon with its corners rounded away. Repeat a point to keep it sharp."""
        corners = _complex(points)
        self._fill(colour, _smooth(np.concatenate([corners, corners[:2]]))[1:-1])

    def symmetric(self, colour: Colour, right_half: list[Point]) -> None:
        self.blob(colour, right_half + [(-x, y) for x, y in reversed(right_half)])

    def ellipse(self, colour: Colour, centre: Point, x_radius: float, y_radius: float | None = None) -> None:
        self._fill(colour, complex(*centre) + _CIRCLE.real * x_radius + 1j * _CIRCLE.imag * (y_radius or x_radius))

    def line(self, colour: Colour, points: ArrayLike, width: float) -> None:
        self._stroke(colour, _complex(points), width)

    def curve(self, colour: Colour, points: ArrayLike, width: float) -> None:
        self._stroke(colour, _smooth(_complex(points)), width)

    def ring(self, colour: Colour, centre: Point, radius: float, width: float) -> None:
        self._stroke(colour, complex(*centre) + radius * np.append(_CIRCLE, 1), width)

    @contextmanager
    def airbrush(self, colour: Colour, opacity: float, blur: float) -> Iterator[Pen]:
        """What the yielded pen draws in white is blurred, and tints only what is already on the picture."""
        stencil = replace(self, picture=np.zeros(self.picture.shape[:2], np.uint8))
        yield stencil
        x, y, width, height = cv2.boundingRect(stencil.picture)
        reach = round(3 * blur * abs(self.unit))
        region = np.s_[max(y - reach, 0) : y + height + reach, max(x - reach, 0) : x + width + reach]
        under = self.picture[region]
        weight = cv2.GaussianBlur(stencil.picture[region].astype(np.float32), (0, 0), reach / 3) * (opacity / 255)
        tint = cv2.transform(under, np.outer([*colour, 255], [0, 0, 0, 1 / 255]))
        under[:] = cv2.blendLinear(tint, under, weight, 1 - weight)

    def _place(self, points: NDArray[np.complex128]) -> NDArray[np.complex128]:
        return self.origin + self.unit * (-points.conj() if self.mirrored else points)

    def _fixed_point(self, points: NDArray[np.complex128]) -> NDArray[np.int32]:
        self.touched.append(self._place(points))
        return (self.touched[-1] * 2**SUBPIXEL_BITS).view(float).reshape(-1, 2).astype(np.int32)

    def _fill(self, colour: Colour, points: NDArray[np.complex128]) -> None:
        cv2.fillPoly(self.picture, [self._fixed_point(points)], (*colour, 255), self.line_type, SUBPIXEL_BITS)

    def _stroke(self, colour: Colour, points: NDArray[np.complex128], width: float) -> None:
        thickness = max(1, round(width * abs(self.unit)))
        path = [self._fixed_point(points)]
        cv2.polylines(self.picture, path, False, (*colour, 255), thickness, self.line_type, SUBPIXEL_BITS)


def _complex(points: ArrayLike) -> NDArray[np.complex128]:
    return np.array(points, dtype=float).view(complex).ravel()


def _smooth(points: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """Quadratic Bezier arcs between the middles of a path's edges, from its first point to its last."""
    t = np.linspace(0, 1, 7)
    middles = (points[:-1] + points[1:])[:, None] / 2
    arcs = (1 - t) ** 2 * middles[:-1] + 2 * t * (1 - t) * points[1:-1, None] + t**2 * middles[1:]
    return np.concatenate([points[:1], arcs.ravel(), points[-1:]])
