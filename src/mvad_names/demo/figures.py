"""One person in one pose, as a sprite with the true boxes of face, body and prop."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.demo.actions import LOOP_FRAMES, Action, Arm
from mvad_names.demo.heads import FACE_BOX, HEAD_BOX, HEAD_PIXELS, head
from mvad_names.demo.pen import INK, WHITE, Colour, Pen, Picture, mix, paste, rgb
from mvad_names.demo.people import Person
from mvad_names.demo.props import PROPS

REACH, HEADROOM = 1.75, 1.15  # face heights from the face's centre to the sprite's sides and top
OVERSAMPLING = 2  # cheaper than OpenCV's anti-aliasing, and it leaves no seams
SHOULDER = (0.52, 0.95)


@dataclass(frozen=True)
class Role:
    """A person in a shot. `x` and `y` are the face's centre and `size` its height, in pixels."""

    person: Person
    action: Action
    x: int
    y: int
    size: int
    turn: int = 0
    smiling: bool = True
    left_handed: bool = False
    phase: int = 0
    accent: Colour = WHITE


class Figure(NamedTuple):
    """The sprite's top left corner and the boxes are in pixels of the frame."""

    sprite: Picture
    corner: tuple[int, int]
    face: Boxes
    person: Boxes
    prop: Boxes | None


def draw_figure(role: Role, step: int, frame_height: int) -> Figure:
    loop = (step + role.phase) % LOOP_FRAMES / LOOP_FRAMES
    swing = float(np.sin(2 * np.pi * loop))
    pose = role.action.pose(swing, loop)

    left, top = round(REACH * role.size), round(HEADROOM * role.size)
    width, height = 2 * left, top + frame_height - role.y
    canvas = np.zeros((height * OVERSAMPLING, width * OVERSAMPLING, 4), np.uint8)
    still = Pen(canvas, complex(left, top) * OVERSAMPLING, role.size * OVERSAMPLING, role.left_handed, cv2.LINE_8)
    pen = still.at(pose.shift)
    _draw_trunk(pen, role.person)
    _place_head(pen, role, pose.head_tilt)
    arms = list(zip(pen.sides(), (pose.arm, pose.other), strict=True))
    for side, arm in arms:
        _draw_sleeve(side, role.person, arm)
    held = pen.at(pose.prop_at, pose.prop_angle)
    if role.action.prop:
        PROPS[role.action.prop](held, role.accent, swing)
    for side, arm in arms:
        if role.action.prop != "umbrella":  # its canopy hides the hands
            _draw_hand(side, role.person, arm)

    sprite = np.asarray(cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
    corner = (role.x - left, role.y - top)
    centre = np.add(corner, np.array([pen.origin.real, pen.origin.imag]) / OVERSAMPLING)
    x, y, extent_x, extent_y = cv2.boundingRect(cv2.extractChannel(sprite, 3))
    return Figure(
        sprite[y : y + extent_y, x : x + extent_x],
        (corner[0] + x, corner[1] + y),
        face=boxes.around(centre, boxes.sizes(FACE_BOX) * role.size),
        person=np.array([x, y, x + extent_x, y + extent_y], float) + np.tile(corner, 2),
        prop=held.bounds() / OVERSAMPLING + np.tile(corner, 2) if role.action.prop else None,
    )


def _draw_trunk(pen: Pen, person: Person) -> None:
    lower = mix(person.shirt, rgb("232a45"), 0.78)
    for side in pen.sides():
        side.polygon(lower, [(0, 2.2), (0.54, 2.2), (0.56, 2.8), (0.46, 5), (0.1, 5), (0.03, 2.95), (0, 2.95)])
    waist = 0.46 if person.pronoun == "she" else 0.56
    if person.pronoun == "she":
        pen.symmetric(mix(person.shirt, INK, 0.25), [(0.5, 2), (0.5, 2), (0.8, 3.4), (0.8, 3.4), (0.3, 3.5)])
    hem = [(waist + 0.06, 2.3)] * 2
    pen.symmetric(person.shirt, [(0.2, 0.64), (0.66, 0.78), (0.62, 1.3), (waist, 1.9), *hem, (0.2, 2.36)])
    pen.ellipse(mix(person.shirt, WHITE, 0.75), (0, 0.78), 0.3, 0.17)
    if person.pronoun == "he":
        for y in (1.15, 1.5, 1.85):
            pen.ellipse(mix(person.shirt, WHITE, 0.6), (0, y), 0.03)


def _draw_sleeve(pen: Pen, person: Person, arm: Arm) -> None:
    elbow, hand = arm
    wrist = np.add(elbow, np.subtract(hand, elbow) * 0.8).tolist()
    pen.line(mix(person.shirt, INK, 0.12), [SHOULDER, elbow], 0.32)
    pen.line(mix(person.shirt, INK, 0.3), [elbow, wrist], 0.3)
    pen.line(mix(person.shirt, WHITE, 0.1), [elbow, wrist], 0.26)


def _draw_hand(pen: Pen, person: Person, arm: Arm) -> None:
    across, down = np.subtract(arm[1], arm[0])
    pen = pen.at(arm[1], float(np.degrees(np.arctan2(down, across))))
    pen.ellipse(mix(person.skin, INK, 0.25), (0.04, 0), 0.19, 0.145)
    pen.line(person.skin, [(-0.02, -0.05), (0.06, -0.17)], 0.09)
    pen.ellipse(person.skin, (0.04, 0), 0.175, 0.13)


def _place_head(pen: Pen, role: Role, tilt: float) -> None:
    sprite = head(role.person, role.turn, role.smiling)
    scale = abs(pen.unit) / HEAD_PIXELS
    centre = -np.array(HEAD_BOX[:2]) * HEAD_PIXELS
    matrix = cv2.getRotationMatrix2D(centre.tolist(), tilt if role.left_handed else -tilt, scale)
    corner = np.floor([pen.origin.real, pen.origin.imag] - centre * scale).astype(int)
    matrix[:, 2] += [pen.origin.real, pen.origin.imag] - centre - corner
    size = round(sprite.shape[1] * scale), round(sprite.shape[0] * scale)
    paste(np.asarray(cv2.warpAffine(sprite, matrix, size), np.uint8), pen.picture, *corner)
