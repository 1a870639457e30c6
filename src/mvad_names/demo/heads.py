"""Faces. The unit is one face height, from forehead to chin, and the origin is the face's centre.

Flat cartoon faces escape MTCNN. It is surer for each of: shaded eye sockets and nose, light from one side, soft edges,
and eyes set high and wide.
"""

from functools import lru_cache

import cv2
import numpy as np

from mvad_names.demo.hair import draw_back_hair, draw_facial_hair, draw_front_hair
from mvad_names.demo.pen import INK, WHITE, Colour, Pen, Picture, mix, rgb
from mvad_names.demo.people import Person

HEAD_BOX = (-0.8, -1.05, 0.8, 1.15)
HEAD_PIXELS = 160  # a face height
SOFTNESS = 1.1  # pixels of the sprite
FACE_BOX = (-0.39, -0.5, 0.39, 0.5)
EYE_LEVEL, MOUTH_LEVEL = -0.1, 0.25
TURN = 0.055  # how far the features move in a face that is turned aside


def shade(skin: Colour) -> Colour:
    return mix(skin, rgb("3a1410"), 0.62)


@lru_cache(maxsize=64)
def head(person: Person, turn: int, smiling: bool) -> Picture:
    """A sprite of `HEAD_BOX`, with neck and hair. `turn` is -1, 0 or 1: to the picture's left, ahead, or right."""
    pen = Pen.blank(HEAD_BOX, HEAD_PIXELS)
    features = pen.at((turn * TURN, -0.035), scale=1.06)
    draw_back_hair(pen, person)
    _draw_skin(pen, person)
    _draw_relief(features.at((turn * TURN / 3, 0)), person)
    draw_facial_hair(pen, features, person)
    _draw_mouth(features, person, smiling)
    for side, gaze in zip(features.sides(), (turn, -turn), strict=True):
        _draw_eye(side.at((person.eye_spacing, EYE_LEVEL)), person, gaze)
    draw_front_hair(pen.at((0, -0.03)), person)
    with pen.airbrush(rgb("2a1620"), 0.32, 0.11) as brush:  # light from the left
        brush.rectangle(WHITE, 0.2, -1.05, 0.8, 1.15)
    return np.asarray(cv2.GaussianBlur(pen.picture, (0, 0), SOFTNESS), np.uint8)


def _draw_skin(pen: Pen, person: Person) -> None:
    cheek, dark = person.cheek, shade(person.skin)
    pen.symmetric(mix(person.skin, dark, 0.16), [(0.15, 0.2), (0.15, 0.55), (0.25, 0.68), (0.25, 0.68), (0.12, 0.88)])
    with pen.airbrush(dark, 0.5, 0.03) as brush:
        brush.ellipse(WHITE, (0, 0.47), 0.17, 0.11)
    for side in pen.sides():
        side.ellipse(mix(person.skin, dark, 0.14), (cheek + 0.005, -0.02), 0.055, 0.1)
        side.ellipse(mix(person.skin, dark, 0.4), (cheek + 0.012, -0.02), 0.022, 0.055)
        if person.pronoun == "she":
            side.ellipse(rgb("f6d365"), (cheek + 0.012, 0.1), 0.026)
    outline = [(0.2, -0.66), (cheek + 0.01, -0.42), (cheek, 0.05), (person.jaw, 0.36), (0.1, 0.5)]
    pen.symmetric(person.skin, outline)
    with pen.airbrush(dark, 0.42, 0.045) as brush:
        for side in brush.sides():
            side.curve(WHITE, [(cheek - 0.02, -0.4), (cheek, 0.05), (person.jaw, 0.36), (0.08, 0.52)], 0.07)


def _draw_relief(pen: Pen, person: Person) -> None:
    dark, width, tip = shade(person.skin), person.nose_width, person.nose_tip
    with pen.airbrush(dark, 0.62, 0.03) as brush:
        for side in brush.sides():
            side.ellipse(WHITE, (person.eye_spacing - 0.01, EYE_LEVEL - 0.02), 0.12, 0.08)
            side.line(WHITE, [(0.06, EYE_LEVEL), (width, tip - 0.02)], 0.015)
            side.curve(WHITE, [(width + 0.02, tip), (0.19, 0.19), (0.21, 0.25)], 0.008)
        brush.ellipse(WHITE, (0, tip + 0.025), width + 0.02, 0.032)
        brush.ellipse(WHITE, (0, MOUTH_LEVEL + 0.1), 0.07, 0.015)
    with pen.airbrush(rgb("e2555a"), 0.24 if person.pronoun == "she" else 0.12, 0.045) as brush:
        for side in brush.sides():
            side.ellipse(WHITE, (0.235, 0.1), 0.08, 0.06)
    glow = mix(person.skin, WHITE, 0.6)
    with pen.airbrush(glow, 0.45, 0.04) as brush:
        brush.ellipse(WHITE, (0, -0.32), 0.2, 0.055)
        for side in brush.sides():
            side.ellipse(WHITE, (0.21, 0.035), 0.08, 0.035)
    with pen.airbrush(glow, 0.7, 0.022) as brush:
        brush.line(WHITE, [(0, EYE_LEVEL + 0.04), (0, tip - 0.03)], 0.035)
        brush.ellipse(WHITE, (0, tip - 0.03), 0.035)
    with pen.airbrush(dark, 0.85, 0.007) as brush:
        for side in brush.sides():
            side.ellipse(WHITE, (width * 0.55, tip + 0.015), 0.022, 0.011)
            side.curve(WHITE, [(width * 0.85, tip - 0.04), (width * 1.2, tip), (width * 0.8, tip + 0.02)], 0.006)


def _draw_eye(pen: Pen, person: Person, gaze: int) -> None:
    """The eye on the picture's right, with its brow and lens, around the origin."""
    opening, lid = person.eye_opening, [(-0.078, 0.008), (-0.04, -1.1 * person.eye_opening)]
    lid += [(0.04, -1.1 * opening), (0.08, 0.004)]
    pen.blob(rgb("f4eeea"), [lid[0], *lid, lid[-1], (0.04, 0.75 * opening), (-0.04, 0.75 * opening)])
    iris = pen.at((gaze * 0.012, -0.006))
    iris.ellipse(person.eye_colour, (0, 0), 0.038, min(0.04, opening * 0.9))
    iris.ellipse(INK, (0, 0), 0.02)
    iris.ellipse(WHITE, (0.014 if pen.mirrored else -0.014, -0.012), 0.006)
    pen.curve(INK, lid, 0.019 if person.pronoun == "she" else 0.012)
    if person.pronoun == "she":
        pen.line(INK, [(0.07, -0.006), (0.1, -0.024)], 0.012)
    brow = [(-0.08, -0.095 + person.brow_slant / 2), (0.02, -0.14), (0.1, -0.1 - person.brow_slant / 2)]
    weight = person.brow_weight * (0.7 if person.pronoun == "she" else 1)
    pen.curve(mix(person.hair_colour, INK, 0.55), brow, weight)
    if person.glasses:
        _draw_lens(pen, person)


def _draw_lens(pen: Pen, person: Person) -> None:
    frame, width = rgb("c8325a") if person.pronoun == "she" else INK, 0.024
    if person.pronoun == "she":
        pen.ring(frame, (0.005, 0.015), 0.12, width)
    else:
        corners = [(-0.115, 0), (-0.115, -0.075), (-0.06, -0.075), (0.07, -0.075), (0.125, -0.075), (0.125, 0)]
        pen.curve(frame, [*corners, (0.12, 0.105), (-0.1, 0.105), (-0.115, 0)], width)
    pen.line(frame, [(-person.eye_spacing, -0.025), (-0.115, -0.015)], width)
    pen.line(frame, [(0.125, -0.01), (person.cheek - person.eye_spacing - 0.06, -0.03)], width)


def _draw_mouth(pen: Pen, person: Person, smiling: bool) -> None:
    pen = pen.at((0, MOUTH_LEVEL))
    width, lip, gap = person.mouth_width, person.lip, 0.04 if smiling else 0.0
    corner = (width, -0.04 if smiling else -0.028)
    colour = mix(person.skin, rgb("b0263c"), 0.72) if person.pronoun == "she" else mix(person.skin, rgb("7c2f2c"), 0.5)
    pen.symmetric(colour, [(0.005, -lip * 0.5), (0.04, -lip), corner, corner, (width * 0.5, lip * 1.3 + gap)])
    if smiling:
        pen.symmetric(rgb("4a1a1e"), [(0.04, 0), corner, corner, (width * 0.5, gap + 0.008)])
        pen.symmetric(rgb("fbf7f2"), [(0.04, 0), (width * 0.8, -0.018), (width * 0.6, 0.024)])
    else:
        pen.curve(rgb("4a1a1e"), [(-width, corner[1]), (-0.05, 0.012), (0.05, 0.012), corner], 0.012)
