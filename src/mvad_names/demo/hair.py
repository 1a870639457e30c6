"""Hairstyles and beards, in the units of `heads`."""

import numpy as np

from mvad_names.demo.pen import INK, WHITE, Pen, mix
from mvad_names.demo.people import Person


def draw_back_hair(pen: Pen, person: Person) -> None:
    colour, side = mix(person.hair_colour, INK, 0.22), person.cheek
    match person.hairstyle:
        case "long":
            outline = [(0.3, -0.76), (side + 0.15, -0.4), (side + 0.12, 0.2), (side + 0.24, 0.85), (0.3, 1.05)]
            pen.symmetric(colour, [*outline, (0.2, 0.6)])
        case "bob":
            pen.symmetric(colour, [(0.3, -0.76), (side + 0.15, -0.4), (side + 0.2, 0.4), (0.3, 0.46)])
        case "bun":
            pen.ellipse(colour, (0, -0.8), 0.22, 0.2)
            pen.ellipse(person.shirt, (0, -0.68), 0.17, 0.08)
        case "curls" | "afro":
            radius, reach = (0.52, 128) if person.hairstyle == "curls" else (0.45, 88)
            for angle in np.radians(np.linspace(-reach, reach, 13)):
                pen.ellipse(colour, (radius * np.sin(angle), -0.15 - 0.56 * np.cos(angle)), 0.165)
            pen.ellipse(colour, (0, -0.2), radius, 0.52)
        case "plaits":
            for half in pen.sides():
                for knot in range(7):
                    tone = person.hair_colour if knot % 2 else colour
                    half.ellipse(tone, (side + 0.03 + 0.012 * knot, 0.02 + 0.15 * knot), 0.105 - 0.005 * knot, 0.11)
                half.ellipse(WHITE, (side + 0.1, 1.0), 0.06, 0.035)


def draw_front_hair(pen: Pen, person: Person) -> None:
    colour, side = person.hair_colour, person.cheek + 0.035
    crown = [(-side - 0.04, -0.52), (-0.22, -0.75), (0.22, -0.75), (side + 0.04, -0.52)]
    temples = [(side - 0.03, -0.08)] * 2, [(-side + 0.03, -0.08)] * 2
    match person.hairstyle:
        case "bald":
            for half in pen.sides():
                half.blob(colour, [(side - 0.09, -0.46), (side + 0.03, -0.36), *temples[0], (side - 0.08, -0.22)])
            return
        case "bob":
            hairline = [(side - 0.06, -0.34), (side - 0.1, -0.33), (0, -0.31), (-side + 0.1, -0.33)]
        case "long" | "parted":
            hairline = [(side - 0.09, -0.34), (0.17, -0.52), (0.17, -0.52), (-0.05, -0.36), (-side + 0.07, -0.33)]
        case "bun" | "plaits":
            hairline = [(side - 0.1, -0.36), (0, -0.53), (0, -0.53), (-side + 0.1, -0.36)]
        case "quiff":
            crown = [
                (-side - 0.04, -0.5),
                (-0.3, -0.78),
                (0.1, -0.88),
                (0.42, -0.84),
                (0.33, -0.66),
                (side + 0.04, -0.5),
            ]
            hairline = [
                (side - 0.08, -0.3),
                (side - 0.1, -0.52),
                (0, -0.42),
                (-side + 0.1, -0.52),
                (-side + 0.08, -0.3),
            ]
        case _:
            crown = [(-side - 0.01, -0.5), (-0.22, -0.71), (0.22, -0.71), (side + 0.01, -0.5)]
            hairline = [(side - 0.07, -0.3), (side - 0.1, -0.47), (-side + 0.1, -0.47), (-side + 0.07, -0.3)]
    pen.blob(colour, [*crown, *temples[0], *hairline, *temples[1]])
    with pen.airbrush(WHITE, 0.25, 0.025) as brush:
        brush.curve(WHITE, [(-0.3, -0.52), (-0.2, -0.65), (0.04, -0.64)], 0.04)


def draw_facial_hair(pen: Pen, features: Pen, person: Person) -> None:
    """The beard follows the jaw, drawn with `pen`; the moustache follows the nose, drawn with `features`."""
    if person.facial_hair == "none":
        return
    colour, cheek, tip = mix(person.hair_colour, INK, 0.15), person.cheek, person.nose_tip
    if person.facial_hair == "beard":
        outer = [(cheek, -0.04), (cheek, -0.04), (cheek, 0.2), (person.jaw + 0.02, 0.44), (0.1, 0.58)]
        with pen.airbrush(colour, 0.88, 0.012) as brush:
            brush.symmetric(WHITE, [(0.08, 0.39), (0.2, 0.33), (0.22, 0.2), (cheek - 0.06, 0.14), *outer])
    features.symmetric(colour, [(0.01, tip + 0.06), (0.07, tip + 0.035), (0.19, 0.23), (0.19, 0.26), (0.06, 0.225)])
