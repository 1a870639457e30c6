"""Things that people hold, each drawn around the pen's origin, in face heights."""

from collections.abc import Callable

import numpy as np

from mvad_names.demo.pen import INK, WHITE, Colour, Pen, mix, rgb

CREAM, WOOD = rgb("fdf6e3"), rgb("d98e3f")


def _cup(pen: Pen, colour: Colour, swing: float) -> None:
    pen.curve(mix(CREAM, INK, 0.12), [(0.25, -0.22), (0.58, -0.24), (0.56, 0.2), (0.22, 0.2)], 0.1)
    pen.blob(CREAM, [*[(-0.36, -0.36)] * 2, *[(0.36, -0.36)] * 2, (0.33, 0.3), (0.25, 0.4), (-0.25, 0.4), (-0.33, 0.3)])
    pen.polygon(colour, [(-0.35, -0.12), (0.35, -0.12), (0.335, 0.12), (-0.335, 0.12)])
    pen.ellipse(WHITE, (0, -0.36), 0.36, 0.09)
    pen.ellipse(rgb("5b3420"), (0, -0.35), 0.3, 0.06)


def _book(pen: Pen, colour: Colour, swing: float) -> None:
    for side in pen.sides():
        side.polygon(mix(colour, INK, 0.25), [(0, -0.34), (0.82, -0.44), (0.82, 0.44), (0, 0.54)])
        side.polygon(CREAM, [(0, -0.38), (0.3, -0.5), (0.74, -0.48), (0.74, 0.35), (0.3, 0.35), (0, 0.46)])
        for y in (-0.28, -0.12, 0.04, 0.2):
            side.line(rgb("9a948c"), [(0.12, y + 0.03), (0.32, y - 0.02), (0.62, y - 0.02)], 0.03)
    edge, rise = 0.72 * swing, 0.2 * (1 - swing**2)
    pen.polygon(rgb("ebe0c8"), [(0, -0.38), (edge, -0.48 - rise), (edge, 0.35 - rise), (0, 0.46)])


def _ball(pen: Pen, colour: Colour, swing: float) -> None:
    pen.ellipse(CREAM, (0, 0), 0.45)
    for panel, tone in enumerate([colour, rgb("f2b632"), rgb("3d8bd4")]):
        angles = np.radians(120 * panel + np.linspace(0, 75, 8))
        pen.polygon(tone, [(0, 0), *zip(0.45 * np.cos(angles), 0.45 * np.sin(angles), strict=True)])
    pen.ellipse(WHITE, (0, 0), 0.08)


def _guitar(pen: Pen, colour: Colour, swing: float) -> None:
    for tone, inset in ((mix(WOOD, INK, 0.45), 0), (WOOD, 0.05)):
        pen.ellipse(tone, (-0.35, 0), 0.52 - inset, 0.54 - inset)
        pen.ellipse(tone, (0.2, 0), 0.4 - inset)
    pen.rectangle(rgb("4a2c1c"), 0.15, -0.08, 1.45, 0.08)
    pen.rectangle(mix(WOOD, INK, 0.3), 1.42, -0.13, 1.75, 0.13)
    pen.ellipse(INK, (0.05, 0), 0.17)
    pen.rectangle(rgb("4a2c1c"), -0.55, -0.18, -0.46, 0.18)
    for y in (-0.045, 0, 0.045):
        pen.line(CREAM, [(-0.5, y), (1.6, y)], 0.01)


def _drum(pen: Pen, colour: Colour, swing: float) -> None:
    pen.ellipse(rgb("f2b632"), (0, 0.36), 0.7, 0.2)
    pen.ellipse(colour, (0, 0.27), 0.7, 0.2)
    pen.rectangle(colour, -0.7, -0.3, 0.7, 0.3)
    pen.line(CREAM, [(x, 0.38 if i % 2 else -0.16) for i, x in enumerate(np.linspace(-0.64, 0.64, 7))], 0.035)
    pen.ellipse(rgb("f2b632"), (0, -0.27), 0.72, 0.23)
    pen.ellipse(CREAM, (0, -0.3), 0.66, 0.18)


def _box(pen: Pen, colour: Colour, swing: float) -> None:
    card = rgb("d2a56b")
    pen.rectangle(card, -0.68, -0.32, 0.68, 0.48)
    pen.polygon(mix(card, WHITE, 0.3), [(-0.68, -0.32), (-0.55, -0.48), (0.55, -0.48), (0.68, -0.32)])
    pen.rectangle(colour, -0.1, -0.48, 0.1, 0.48)
    pen.rectangle(CREAM, 0.24, 0.12, 0.56, 0.34)


def _umbrella(pen: Pen, colour: Colour, swing: float) -> None:
    """Open, and seen from its top, so that the twirl shows."""
    rim = [(0.85 * np.cos(angle), 0.85 * np.sin(angle)) for angle in np.radians(np.arange(0, 361, 45))]
    for panel in range(8):
        hollow = np.mean(rim[panel : panel + 2], axis=0) * 0.94
        pen.polygon(CREAM if panel % 2 else colour, np.array([(0, 0), rim[panel], hollow, rim[panel + 1]]))
        pen.line(mix(colour, INK, 0.4), [(0, 0), rim[panel]], 0.02)
    pen.ellipse(INK, (0, 0), 0.06)


PROPS: dict[str, Callable[[Pen, Colour, float], None]] = {
    "cup": _cup,
    "book": _book,
    "ball": _ball,
    "guitar": _guitar,
    "drum": _drum,
    "box": _box,
    "umbrella": _umbrella,
}
"""Each takes a pen, an accent colour, and where the action is in its swing, from -1 to 1."""
