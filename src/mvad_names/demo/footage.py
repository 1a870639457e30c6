"""Shots turned into frames, with the true boxes of each frame."""

from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np

from mvad_names import boxes
from mvad_names.boxes import FACE
from mvad_names.demo.actions import LOOP_FRAMES, STANDING
from mvad_names.demo.figures import Figure, Role, draw_figure
from mvad_names.demo.pen import WHITE, Picture, mix, paste
from mvad_names.demo.people import Person
from mvad_names.demo.scenery import Setting
from mvad_names.demo.script import HEIGHT, WIDTH, Shot
from mvad_names.demo.truth import PERSON_BOX

PARALLAX = 0.5  # how far people drift in a pan, for each pixel that the backdrop moves


class Camera:
    """Films shots into one video, and keeps a row for each face and prop on each frame."""

    def __init__(self, backdrops: Mapping[Setting, Picture]) -> None:
        self._backdrops = backdrops
        self._frame = 0
        self.faces: list[dict[str, object]] = []
        self.props: list[dict[str, object]] = []

    def film(self, shots: Sequence[Shot]) -> Iterator[Picture]:
        for number, shot in enumerate(shots):
            backdrop = cv2.resize(self._backdrops[shot.setting], None, fx=shot.zoom, fy=shot.zoom)
            top = (len(backdrop) - HEIGHT) // 2
            left = round(shot.frames + shot.view * (backdrop.shape[1] - WIDTH - 2 * shot.frames))
            roles = sorted(shot.roles, key=lambda role: role.size)
            loop = [[draw_figure(role, step, HEIGHT) for role in roles] for step in range(LOOP_FRAMES)]
            for step in range(shot.frames):
                panned = shot.pan * (step - shot.frames // 2)
                picture = np.array(backdrop[top : top + HEIGHT, left + panned : left + panned + WIDTH], np.uint8)
                drift = -round(panned * PARALLAX)
                for role, figure in zip(roles, loop[step % LOOP_FRAMES], strict=True):
                    paste(figure.sprite, picture, figure.corner[0] + drift, figure.corner[1])
                    self._record(number, role, figure, drift)
                yield np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGBA2RGB), np.uint8)
                self._frame += 1

    def _record(self, shot: int, role: Role, figure: Figure, drift: int) -> None:
        def placed(columns: list[str], box: boxes.Boxes) -> dict[str, float]:
            return dict(zip(columns, boxes.clip(np.add(box, [drift, 0, drift, 0]), WIDTH, HEIGHT), strict=True))

        row = {"frame": self._frame, "shot": shot, "person": role.person.name}
        about = {"extra": role.person.extra, "pronoun": role.person.pronoun, "action": role.action.name}
        self.faces.append(row | about | placed(FACE, figure.face) | placed(PERSON_BOX, figure.person))
        if figure.prop is not None:
            self.props.append(row | {"prop": role.action.prop} | placed(FACE, figure.prop))


def portrait(person: Person) -> Picture:
    """Head and shoulders against a plain wall, in RGB."""
    width, height = 240, 300
    picture = np.full((height, width, 4), (*mix(person.shirt, WHITE, 0.8), 255), np.uint8)
    figure = draw_figure(Role(person, STANDING, x=width // 2, y=135, size=120), 0, height)
    paste(figure.sprite, picture, *figure.corner)
    return picture[..., :3]
