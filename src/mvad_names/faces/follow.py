"""Following known faces from one look to the next, forward or backward in time.

O-Net looks where each face is expected. Where it loses one, MIL carries the box until MTCNN sees the face again. If
that never happens, MIL's boxes stand only while they resemble the last sight.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.faces.detect import HOPEFUL, MOST, TIGHT, TIGHTER, Detector, Sighting
from mvad_names.faces.face import CONVINCED, Face
from mvad_names.faces.mil import MilTracker
from mvad_names.faces.patches import appearance, best_likeness, likeness, pixel_change
from mvad_names.params.tracks import TrackParams
from mvad_names.video.colour import Image
from mvad_names.video.reader import Frame

SETTLED_IOU = 0.6  # its box is exact only if it lies this near the guess; if not, it is asked again there
NEAR_IOU = 0.3  # a sighting that lies further from where a face was expected is someone else
SAME_GUESS_IOU = 0.8  # where MIL's guess lies this near one that failed, O-Net is not asked again
HEAD_SCALE, HEAD_RISE = 1.25, 0.1  # a head's box over its face's, and how many face heights higher its centre is
STILL_ALIKE = 0.85  # patches that correlate so well show the same face
ON_COURSE = 0.7  # below this correlation with both looks, a box between them is off its face
RECOGNISABLE = 0.75  # MIL's boxes stand without MTCNN's word while they correlate so well with the last sight
JUMP_CHANGE, JUMP_RATIO = 8.0, 3.0  # a cut within the box: grey levels, and times the change in other frames
COVERED = 0.2  # the share of a doubtful face's box that another face may overlap
MIN_VISIBLE = 0.4  # the share of a box that must lie in the frame


class Follower:
    def __init__(self, detector: Detector, params: TrackParams) -> None:
        self._detector, self._params = detector, params

    def advance(self, faces: Sequence[Face], frames: Sequence[Frame]) -> None:
        """Take the faces from the first of the frames, where they were last looked at, to the last."""
        for face in faces:
            face.earlier = len(face.looks)
        if self._params.follow == "mil":
            for face in faces:
                self._carry(face, _locate(face, frames), frames)
        else:
            self._look([face for face in faces if not face.hold_if_still(frames[-1])], frames)
            _part([face for face in faces if not face.ended])

    def _look(self, faces: Sequence[Face], frames: Sequence[Frame]) -> None:
        before, now = frames[0], frames[-1]
        guesses = {face: face.box + face.velocity * (now.index - before.index) for face in faces}
        guesses |= {face: _locate(face, frames) for face in faces if face.hidden}
        seen = self._examine(now, guesses)
        lost = {face: _locate(face, frames) for face in faces if not face.hidden and face not in seen}
        seen |= self._examine(now, {f: box for f, box in lost.items() if boxes.iou(box, guesses[f]) < SAME_GUESS_IOU})
        for face in faces:
            if face in seen:
                patch = appearance(now.grey, seen[face].box)
                if not self._stop_at_jump(face, patch, frames):
                    self._fill_in(face, seen[face].box, patch, frames)
                    face.see(now, seen[face], patch, "onet")
            else:
                self._carry(face, lost.get(face, guesses[face]), frames)

    def _fill_in(self, face: Face, box: Boxes, patch: Image, frames: Sequence[Frame]) -> None:
        """Look at the frames between two looks too, if the face is not on the straight way there: the camera shakes."""
        if face.hidden:
            return
        places, ends = np.linspace(face.box, box, len(frames)), (face.patch, patch)
        for frame, place in zip(frames[1:-1], places[1:-1], strict=True):
            between = appearance(frame.grey, place)
            astray = all(likeness(between, end) < ON_COURSE for end in ends)
            if astray and (found := self._examine(frame, {face: place})):
                face.pass_by(frame, found[face])

    def _examine(self, frame: Frame, guesses: dict[Face, Boxes]) -> dict[Face, Sighting]:
        """The faces that O-Net sees near their guesses."""
        found = self._sight(frame, guesses, TIGHT)
        hopeful = [face for face in found if found[face].score > HOPEFUL]
        moved = {face: found[face].box for face in hopeful if boxes.iou(found[face].box, guesses[face]) < SETTLED_IOU}
        found |= self._sight(frame, moved, TIGHT)
        doubted = {face: found[face].box for face in hopeful if found[face].score < CONVINCED}
        for face, second in self._sight(frame, doubted, TIGHTER).items():
            # Only the score is taken: boxes from this framing would shrink from look to look.
            score = max(found[face].score, second.score)
            # So would those of a half-covered face, onto the part that shows.
            sizes = boxes.sizes([found[face].box, guesses[face]]).mean(axis=0)
            found[face] = found[face]._replace(score=score, box=boxes.around(boxes.centres(found[face].box), sizes))
        return {
            face: sighting
            for face, sighting in found.items()
            if sighting.score > face.needed_score
            and boxes.iou(sighting.box, guesses[face]) > NEAR_IOU
            and self._in_frame(sighting.box)
        }

    def _sight(self, frame: Frame, guesses: dict[Face, Boxes], framing: float) -> dict[Face, Sighting]:
        sightings = self._detector.examine(frame, np.array([*guesses.values()]), framing)
        return dict(zip(guesses, sightings, strict=True))

    def _carry(self, face: Face, box: Boxes, frames: Sequence[Frame]) -> None:
        now, alone = frames[-1], self._params.follow == "mil"
        patch = appearance(now.grey, box)
        if self._stop_at_jump(face, patch, frames):
            return
        patience = min(self._params.max_hidden, face.grace + 2 * abs(face.seen_at - face.found_at))
        just_before = appearance(frames[-2].grey, box + (face.box - box) / (len(frames) - 1))
        face.ended = (
            pixel_change(just_before, patch) > self._params.max_pixel_change
            or not self._in_frame(box)
            or (abs(now.time - face.seen_at) > patience and not alone)
        )
        if not face.ended and face.mil:
            face.mil.learn(now.grey, _head(box))
            face.carry(now, box, patch, trusted=alone or likeness(patch, face.seen_patch) > RECOGNISABLE)

    def _stop_at_jump(self, face: Face, patch: Image, frames: Sequence[Frame]) -> bool:
        """End the face if its box changed all at once: a cut that the rest of the picture does not show."""
        if pixel_change(face.patch, patch) < JUMP_CHANGE or likeness(face.patch, patch) > STILL_ALIKE:
            return False
        patches = [appearance(frame.grey, face.box) for frame in frames]
        changes = [pixel_change(*pair) for pair in pairwise(patches)]
        largest = changes.pop(step := int(np.argmax(changes)))
        if largest < max(JUMP_CHANGE, JUMP_RATIO * max([face.change / len(frames), *changes])):
            return False
        if best_likeness(patches[step], frames[step + 1].grey, face.box) > STILL_ALIKE:  # it only moved
            return False
        if step and face.trusted == len(face.looks):
            face.hold(frames[step])
        face.ended = face.jumped = True
        return True

    def _in_frame(self, box: Boxes) -> bool:
        frame = [0, 0, self._detector.width, self._detector.height]
        return bool(boxes.overlap(box, frame) > MIN_VISIBLE * boxes.areas(box) > 0)


def _locate(face: Face, frames: Sequence[Frame]) -> Boxes:
    """MIL's box. It starts from the last sight of the face, so that a face in sight costs it nothing."""
    face.mil = face.mil or MilTracker(frames[0].grey, _head(face.box))
    return face.box + face.mil.locate(frames[-1].grey, _head(face.box)) - _head(face.box)


def _head(face: Boxes) -> Boxes:
    """What MIL follows. Hair and ears stay in view when the face turns away or is covered."""
    return boxes.around(boxes.centres(face) - boxes.sizes(face) * [0, HEAD_RISE], HEAD_SCALE * boxes.sizes(face))


def _part(faces: Sequence[Face]) -> None:
    """End each face that another has begun to cover. Followed on, it would come out as the one in front."""
    if len(faces) < 2:
        return
    places = np.array([face.box for face in faces])
    covered = boxes.overlap(places[:, None], places) / boxes.areas(places)[:, None]
    for i, j in np.argwhere(covered > COVERED).tolist():
        face, other = faces[i], faces[j]
        weaker = (face.standing, i) < (other.standing, j)
        if weaker and not (face.ended or other.ended) and (not face.clear or min(covered[i, j], covered[j, i]) > MOST):
            face.retract()
