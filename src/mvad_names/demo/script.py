"""A movie's script: who does what in each shot, and whom each caption is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from numpy.random import Generator

from mvad_names.demo.actions import ACTIONS, LOOP_FRAMES, STANDING, Action
from mvad_names.demo.figures import Role
from mvad_names.demo.people import CLOTHES, Person, pick, shuffled
from mvad_names.demo.scenery import SETTINGS, Setting

WIDTH, HEIGHT, FPS = 640, 360, 16
FACE_SIZES = {1: (76, 92), 2: (56, 84), 3: (50, 68)}  # pixels, by the number of people in the shot
GROUP_SIZES = (1, 2, 2, 2, 2, 2, 3, 3, 3, 3)
SETTINGS_PER_MOVIE = 4
BARE_EVERY, UNCAPTIONED_EVERY = 10, 15  # clips
# The chances of what makes naming hard, each often enough to show in a small demo.
CLOSE_UP = 0.15  # a group's shot cuts to one of them
SECOND_SUBJECT = 0.6  # a caption mentions a second person
SAME_ACTION = 0.2  # two people do the same, so the verb cannot tell them apart
BYSTANDER = 0.4  # a third person does nothing


@dataclass(frozen=True)
class Shot:
    """`view` is the part of the backdrop in sight, from 0 (left) to 1; `pan` is in pixels a frame."""

    setting: Setting
    roles: tuple[Role, ...]
    frames: int
    view: float
    zoom: float
    pan: int


@dataclass(frozen=True)
class Scene:
    """One clip. `subjects` are those whom its caption mentions; with none it has no caption."""

    shots: tuple[Shot, ...]
    subjects: tuple[Role, ...]
    bare: bool


def write_script(rng: Generator, people: Sequence[Person], clips: int) -> list[Scene]:
    leads = _deal(rng, [person for person in people if not person.extra])
    lead_actions, group_sizes = _deal(rng, ACTIONS), _deal(rng, GROUP_SIZES)
    settings = shuffled(rng, SETTINGS)[:SETTINGS_PER_MOVIE]
    setting, scenes = settings[0], []
    for number in range(1, clips + 1):
        setting = pick(rng, [other for other in settings if other != setting])
        bare, uncaptioned = number % BARE_EVERY == 4, number % UNCAPTIONED_EVERY == 11
        lead = next(leads)
        action = pick(rng, [action for action in ACTIONS if action.prop]) if uncaptioned else next(lead_actions)
        group = [lead, *shuffled(rng, [person for person in people if person != lead])][: next(group_sizes)]
        roles = _place(rng, group, _choose_actions(rng, group, action))
        shots = [Shot(setting, roles, int(rng.integers(24, 33)), rng.random(), 1.0, pick(rng, (-1, 0, 1)))]
        if len(roles) > 1 and rng.random() < CLOSE_UP:
            shots.append(_close_up(rng, shots[0]))
        others = [role for role in roles[1:] if not role.person.extra and role.action != STANDING]
        subjects = (roles[0], *others[: int(rng.random() < SECOND_SUBJECT)])
        scenes.append(Scene(tuple(shots), () if uncaptioned else subjects, bare))
    return scenes


def _deal[T](rng: Generator, deck: Sequence[T]) -> Iterator[T]:
    """Endless draws in which every card comes up equally often."""
    while True:
        yield from shuffled(rng, deck)


def _choose_actions(rng: Generator, group: Sequence[Person], first: Action) -> list[Action]:
    """No two people do the same, unless the first two wave, clap or dance together."""
    actions = [first, *shuffled(rng, [action for action in ACTIONS if action != first])][: len(group)]
    if len(group) > 1 and not first.prop and not group[1].extra and rng.random() < SAME_ACTION:
        actions[1] = first
    if len(group) > 2 and rng.random() < BYSTANDER:
        actions[2] = STANDING
    return actions


def _place(rng: Generator, group: Sequence[Person], actions: Sequence[Action]) -> tuple[Role, ...]:
    """Places and sizes are dealt at random, so that being large or central says nothing of who is mentioned."""
    roles = []
    for person, action, place in zip(group, actions, rng.permutation(len(group)), strict=True):
        size = int(rng.integers(*FACE_SIZES[len(group)]))
        x = WIDTH / 2 + (place - (len(group) - 1) / 2) * 0.92 * WIDTH / len(group) + rng.uniform(-30, 30) / len(group)
        roles.append(
            Role(
                person,
                action,
                x=round(x),
                y=round(172 - 0.66 * size + rng.uniform(-6, 6)),
                size=size,
                turn=pick(rng, (-1, 1)),
                smiling=bool(rng.random() < 0.5),
                left_handed=bool(rng.random() < 0.5),
                phase=int(rng.integers(LOOP_FRAMES)),
                accent=pick(rng, [colour for colour in CLOTHES if colour != person.shirt]),
            )
        )
    return tuple(roles)


def _close_up(rng: Generator, wide: Shot) -> Shot:
    role = replace(pick(rng, wide.roles), x=WIDTH // 2 + int(rng.integers(-60, 61)), y=108, size=96)
    return Shot(wide.setting, (role,), int(rng.integers(18, 23)), 1 - wide.view, 1.6, 0)
