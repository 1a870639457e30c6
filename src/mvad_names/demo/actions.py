"""What people do: a loop of poses, and the ways to say it.

Poses are in face heights from the face's centre. They keep to the paper's body box, which spans -1.5 to 1.5 across
and -0.5 to 2.5 down, and a loop is shorter than a track, so any track shows the whole action.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from mvad_names.demo.pen import Point

LOOP_FRAMES = 12

Arm = tuple[Point, Point]  # elbow, hand
RESTING: Arm = ((0.78, 1.7), (0.74, 2.4))
ON_HIP: Arm = ((1.1, 1.6), (0.6, 2.1))


class Pose(NamedTuple):
    """Each arm is given as if on the picture's right; `other` is drawn mirrored. Angles are in degrees, clockwise."""

    arm: Arm = RESTING
    other: Arm = RESTING
    prop_at: Point = (0, 0)
    prop_angle: float = 0
    shift: Point = (0, 0)
    head_tilt: float = 0


@dataclass(frozen=True)
class Action:
    """`pose` takes the swing (a sine, -1 to 1) and the share of the loop gone by.

    A phrase starts with its verb's two forms, `singular/plural`; `{their}` stands for a possessive pronoun.
    """

    name: str
    pose: Callable[[float, float], Pose]
    phrases: tuple[str, ...]
    prop: str | None = None


def _stand(swing: float, loop: float) -> Pose:
    return Pose(shift=(0, 0.008 * swing))


def _wave(swing: float, loop: float) -> Pose:
    return Pose(((1.12, 0.8), (1.08 + 0.3 * swing, 0.02 + 0.06 * swing**2)), head_tilt=2 * swing)


def _clap(swing: float, loop: float) -> Pose:
    arm = (0.85 + 0.08 * swing, 1.65), (0.42 + 0.32 * swing, 1.1)
    return Pose(arm, arm, shift=(0, 0.015 * swing))


def _dance(swing: float, loop: float) -> Pose:
    arm, other = (((1.1, 1.2 - 0.3 * side), (1.22, 0.95 - 0.85 * side)) for side in (swing, -swing))
    return Pose(arm, other, shift=(0.14 * swing, -0.06 * swing**2), head_tilt=5 * swing)


def _drink(swing: float, loop: float) -> Pose:
    x, y = 0.42 - 0.12 * swing, 1.12 - 0.34 * swing
    return Pose(((1.0, 1.65), (x + 0.52, y + 0.08)), RESTING, (x, y), -10 - 10 * swing, head_tilt=-2 * swing)


def _read(swing: float, loop: float) -> Pose:
    arm = (0.9, 1.8), (0.76, 1.6)
    return Pose(arm, arm, (0, 1.45), head_tilt=2 * swing)


def _toss(swing: float, loop: float) -> Pose:
    height = 4 * loop * (1 - loop)
    return Pose(((0.8, 1.8), (1.05, 1.85 - 0.3 * height)), ON_HIP, (1.05, 1.35 - 1.35 * height), 120 * loop)


def _strum(swing: float, loop: float) -> Pose:
    arm, other = ((0.95, 1.75), (0.92, 1.3)), ((1.0, 1.5), (0.32, 1.8 + 0.28 * swing))
    return Pose(arm, other, (-0.25, 1.85), -25, head_tilt=3 * swing)


def _beat(swing: float, loop: float) -> Pose:
    arm, other = (((0.95, 1.45), (0.42, 1.3 + 0.36 * side)) for side in (swing, -swing))
    return Pose(arm, other, (0, 2.02), shift=(0, 0.02 * swing**2))


def _lift(swing: float, loop: float) -> Pose:
    y = 1.6 - 0.42 * swing
    arm = (1.0, 1.62 - 0.1 * swing), (0.72, y + 0.15)
    return Pose(arm, arm, (0, y), shift=(0, -0.04 * swing))


def _twirl(swing: float, loop: float) -> Pose:
    return Pose(((0.85, 1.7), (0.5, 1.6)), ((0.85, 1.65), (0.2, 1.5)), (0.62, 1.55), 90 * loop)


STANDING = Action("stand", _stand, ("stands/stand",))
ACTIONS = (
    Action("wave", _wave, ("waves/wave", "waves/wave {their} hand", "waves/wave to a friend", "waves/wave goodbye")),
    Action("clap", _clap, ("claps/clap", "claps/clap {their} hands", "claps/clap along", "applauds/applaud")),
    Action("dance", _dance, ("dances/dance", "dances/dance on the spot", "dances/dance with {their} arms out")),
    Action(
        "drink", _drink, ("drinks/drink from {their} cup", "drinks/drink a cup of tea", "sips/sip from a cup"), "cup"
    ),
    Action("read", _read, ("reads/read a book", "reads/read {their} book", "reads/read from an old book"), "book"),
    Action("toss", _toss, ("tosses/toss a ball", "tosses/toss {their} ball in the air", "throws/throw a ball"), "ball"),
    Action(
        "strum", _strum, ("strums/strum a guitar", "strums/strum {their} guitar", "plays/play the guitar"), "guitar"
    ),
    Action("beat", _beat, ("beats/beat a drum", "beats/beat {their} drum", "bangs/bang a drum"), "drum"),
    Action("lift", _lift, ("lifts/lift a box", "lifts/lift a heavy box", "raises/raise {their} box"), "box"),
    Action("twirl", _twirl, ("twirls/twirl an umbrella", "twirls/twirl {their} umbrella"), "umbrella"),
)
