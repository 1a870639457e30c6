"""Backdrops. The unit is a tenth of their height; they are 20 units wide."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from mvad_names.demo.pen import INK, WHITE, Colour, Pen, Picture, mix, palette, rgb
from mvad_names.demo.people import pick

UNIT_PIXELS = 44
BRIGHTS = palette("e76f51 f4a261 e9c46a 2a9d8f 457b9d b56576 6d597a")


class Setting(NamedTuple):
    phrase: str
    paint: Callable[[Pen, Generator], None]


def paint(setting: Setting, rng: Generator) -> Picture:
    """Slightly out of focus, so that the people stand out."""
    pen = Pen.blank((0, 0, 20, 10), UNIT_PIXELS)
    setting.paint(pen, rng)
    return np.asarray(cv2.GaussianBlur(pen.picture, (0, 0), 1.1), np.uint8)


def _sky(pen: Pen, top: str, bottom: str) -> None:
    rows = np.linspace([*rgb(top), 255], [*rgb(bottom), 255], len(pen.picture))
    pen.picture[:] = rows[:, None].astype(np.uint8)


def _ridge(pen: Pen, rng: Generator, colour: Colour, level: float, swell: float) -> None:
    crest = [(x, level + rng.uniform(-swell, swell)) for x in np.linspace(-3, 23, 9)]
    pen.blob(colour, [*crest, (23, 14), (-3, 14)])


def _spaced(rng: Generator, count: int) -> list[float]:
    return ((np.arange(count) + rng.uniform(0.2, 0.8, count)) * 20 / count).tolist()


def _clouds(pen: Pen, rng: Generator) -> None:
    for x in _spaced(rng, 4):
        cloud = pen.at((x, rng.uniform(1, 2.8)), scale=rng.uniform(0.7, 1.2))
        cloud.line(rgb("fdfbf7"), [(-1.1, 0), (1.1, 0)], 0.6)
        cloud.ellipse(rgb("fdfbf7"), (-0.35, -0.35), 0.62)
        cloud.ellipse(rgb("fdfbf7"), (0.5, -0.2), 0.45)


def _park(pen: Pen, rng: Generator) -> None:
    _sky(pen, "8ecdf0", "f3f9e8")
    _clouds(pen, rng)
    _ridge(pen, rng, rgb("b5d9a8"), 5.6, 0.9)
    _ridge(pen, rng, rgb("94c983"), 6.8, 0.5)
    for x in _spaced(rng, 6):
        tree, leaves = pen.at((x, 7.6), scale=rng.uniform(0.8, 1.3)), pick(rng, palette("5fa463 4e9363 86b455"))
        tree.line(rgb("8a6244"), [(0, 0), (0, -2)], 0.26)
        for centre, radius in (((-0.6, -2.1), 0.8), ((0.6, -2.2), 0.85), ((0, -3), 0.95)):
            tree.ellipse(mix(leaves, WHITE, -0.06 * centre[1] - 0.12), centre, radius)
    _ridge(pen, rng, rgb("7dba6c"), 7.7, 0.2)
    _ridge(pen, rng, rgb("ead9b0"), 9.2, 0.4)


def _beach(pen: Pen, rng: Generator) -> None:
    _sky(pen, "f59f8b", "fff6c4")
    pen.ellipse(rgb("fff3c9"), (rng.uniform(3, 17), 4.6), 1.4)
    _clouds(pen, rng)
    pen.rectangle(rgb("58b4c4"), 0, 5.4, 20, 10)
    for x in _spaced(rng, 22):
        y = rng.uniform(5.6, 7.3)
        pen.line(rgb("a6dde0"), [(x, y), (x + rng.uniform(0.4, 1.2), y)], 0.06)
    for x in _spaced(rng, 3):
        pen.polygon(WHITE, [(x, 4.3), (x, 5.45), (x + 0.8, 5.45)])
        pen.polygon(pick(rng, BRIGHTS), [(x - 0.4, 5.52), (x + 0.95, 5.52), (x + 0.7, 5.8), (x - 0.2, 5.8)])
    _ridge(pen, rng, rgb("eefaf6"), 7.6, 0.3)
    _ridge(pen, rng, rgb("f3d9a4"), 8, 0.3)


def _street(pen: Pen, rng: Generator) -> None:
    _sky(pen, "a9d3ec", "fdeedd")
    _clouds(pen, rng)
    for x in np.arange(0, 20, 2.9):
        wall, roof = mix(pick(rng, BRIGHTS), WHITE, 0.5), rng.uniform(2, 3.6)
        pen.rectangle(wall, x, roof, x + 2.9, 9)
        pen.polygon(
            mix(wall, INK, 0.35), [(x - 0.1, roof), (x + 0.6, roof - 0.8), (x + 2.3, roof - 0.8), (x + 3, roof)]
        )
        for y in np.arange(roof + 0.5, 6.2, 1.4):
            for left in x + np.array([0.3, 1.2, 2.1]):
                pen.rectangle(rgb("f4f8fb"), left, y, left + 0.5, y + 0.9)
        pen.rectangle(mix(wall, INK, 0.3), x + 1.05, 7.2, x + 1.85, 8.7)
    pen.rectangle(rgb("c9c2bb"), 0, 8.7, 20, 10)


def _mountains(pen: Pen, rng: Generator) -> None:
    _sky(pen, "7d93d6", "fbe0dc")
    for rock, base, count in ((rgb("aab2dc"), 1.8, 4), (rgb("8792c4"), 3.2, 5)):
        for x in _spaced(rng, count):
            peak = pen.at((x, base + rng.uniform(0, 1.2)))
            peak.polygon(rock, [(0, 0), (6, 7), (-6, 7)])
            peak.polygon(rgb("f7f5fc"), [(0, 0), (1.1, 1.28), (0.4, 1), (0, 1.5), (-0.45, 1), (-1.1, 1.28)])
    _ridge(pen, rng, rgb("e9eef9"), 7.8, 0.5)
    for x in _spaced(rng, 12):
        fir = pen.at((x, rng.uniform(8.2, 9)), scale=rng.uniform(0.6, 1.1))
        for tier in range(3):
            half, y = 0.8 - 0.18 * tier, -0.65 * tier
            fir.polygon(rgb("4f8580"), [(-half, y), (half, y), (0, y - 1.2)])


def _library(pen: Pen, rng: Generator) -> None:
    _sky(pen, "e9d5b4", "d9bd95")
    for left in np.arange(0.5, 20, 5):
        pen.rectangle(rgb("a97c56"), left, 1, left + 4, 9)
        for floor in np.arange(2.5, 9, 1.55):
            pen.rectangle(rgb("86603f"), left + 0.2, floor - 1.3, left + 3.8, floor)
            for x in np.arange(left + 0.3, left + 3.5, 0.33):
                spine = mix(pick(rng, BRIGHTS), rgb("b89a78"), 0.5)
                pen.rectangle(spine, x, floor - rng.uniform(0.8, 1.15), x + 0.27, floor)
    pen.rectangle(rgb("9c6b52"), 0, 9, 20, 10)


def _cafe(pen: Pen, rng: Generator) -> None:
    _sky(pen, "bfe0d6", "a3cfc4")
    for x in range(1, 20, 5):
        pen.rectangle(rgb("fbf6ea"), x - 0.15, 1.85, x + 3.15, 6.15)
        pen.rectangle(rgb("d7ecf8"), x, 2, x + 3, 6)
        pen.line(rgb("fbf6ea"), [(x + 1.5, 2), (x + 1.5, 6), (x + 1.5, 3.5), (x, 3.5), (x + 3, 3.5)], 0.1)
        pot = pen.at((x + rng.uniform(0.5, 2.5), 5.5))
        for angle in (-40, -12, 15, 42):
            pot.at((0, 0), angle).ellipse(rgb("5fa463"), (0, -0.5), 0.13, 0.5)
        pot.polygon(rgb("d98360"), [(-0.35, 0), (0.35, 0), (0.25, 0.55), (-0.25, 0.55)])
        pen.line(rgb("5c6b70"), [(x + 4, 0), (x + 4, 1.6)], 0.05)
        pen.ellipse(rgb("fff3c9"), (x + 4, 2.1), 0.22)
        pen.polygon(pick(rng, BRIGHTS), [(x + 3.85, 1.5), (x + 4.15, 1.5), (x + 4.55, 2.1), (x + 3.45, 2.1)])
    pen.rectangle(rgb("f1e4cc"), 0, 7, 20, 10)
    for x in np.arange(0, 20, 0.8):
        pen.line(rgb("dfceb0"), [(x, 7), (x, 10)], 0.05)
    pen.rectangle(rgb("c09468"), 0, 6.85, 20, 7.1)


SETTINGS = (
    Setting("in the park", _park),
    Setting("on the beach", _beach),
    Setting("in the street", _street),
    Setting("in the mountains", _mountains),
    Setting("in the library", _library),
    Setting("at the café", _cafe),
)
