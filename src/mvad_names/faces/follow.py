"""Following known faces from one look to the next, forward or backward in time."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.faces.crops import Crop, cut_crop, promise
from mvad_names.faces.detect import TIGHTER, TIGHT, Detector, Sighting
from mvad_names.faces.mil import MilTracker
from mvad_names.faces.patches import Image, appearance, best_likeness, likeness, pixel_change
from mvad_names.faces.trajectory import Look, Trajectory
from mvad_names.params.tracks import TrackParams
from mvad_names.video.reader import Frame

KEPT, REGAINED = 0.7, 0.9  # the probability that O-Net must give a face in sight, and a hidden one
HOPEFUL, CONVINCED = 0.3, 0.98  # between these, it is asked again with less background
SETTLED_IOU = 0.6  # its box is exact only if it lies this near the guess; if not, it is asked again there
STILL = 0.25  # a change of pixels, over their spread, that a shift of a few percent causes
STILL_ALIKE = 0.85  # patches that correlate so well show the same face
RECOGNISABLE = 0.75  # MIL's boxes stand without MTCNN's word while they correlate so well with the last sight
JUMP_CHANGE, JUMP_RATIO = 8.0, 3.0  # a cut within the box: grey levels, and times the change in other frames
COVERED = 0.2  # the share of a doubtful face's box that another face may overlap
MIN_VISIBLE = 0.4  # the share of a box that must lie in the frame
CROP_EVERY = 16  # frames; the best look of each such stretch is cut
GRACE, SURE_GRACE = 0.25, 1.5  # seconds for which a new face may hide, and one that MTCNN has been convinced of


class Face:
    """A trajectory in the making."""

    def __init__(self, frame: Frame, sighting: Sighting, pixel_aspect: float) -> None:
        self.looks: list[Look] = []
        self.trusted = 0  # how many of the looks stand if the face is never seen again
        self.ended = self.jumped = False
        self.grace = GRACE
        self.mil: MilTracker | None = None
        self.velocity = np.zeros(4)  # pixels a frame
        self.change = 0.0  # of the pixels, at the last look
        self.patch = self.seen_patch = appearance(frame.grey, sighting.box)
        self.usual_patch = self.patch.astype(np.float32)
        self.found_at = self.seen_at = frame.time
        self._pixel_aspect = pixel_aspect
        self._crops: list[Crop] = []
        self._best: tuple[float, Frame, Sighting] | None = None
        self.see(frame, sighting, self.patch, "mtcnn")

    @property
    def box(self) -> Boxes:
        return self.looks[-1].box

    @property
    def hidden(self) -> bool:
        return self.looks[-1].method == "mil"

    @property
    def needed_score(self) -> float:
        return REGAINED if self.hidden else KEPT

    @property
    def clear(self) -> bool:
        """MTCNN was sure of the face when it last looked."""
        return not self.hidden and self._score > REGAINED

    @property
    def standing(self) -> tuple[bool, bool, float]:
        """Of two faces on one spot, the one with the higher is in front."""
        return not self.hidden, self.clear, likeness(self.patch, self.usual_patch)

    def see(self, frame: Frame, sighting: Sighting, patch: Image, method: str) -> None:
        self._add(Look(frame.index, sighting.box, sighting.score, method), patch)
        self.trusted, self.seen_at, self.seen_patch = len(self.looks), frame.time, patch
        self._score = sighting.score
        if sighting.score > CONVINCED:
            self.grace = SURE_GRACE
        self.usual_patch += 0.1 * (patch - self.usual_patch)
        if self._best and abs(frame.index - self.looks[0].frame) >= CROP_EVERY * (len(self._crops) + 1):
            self._cut_best()
        if not self._best or promise(sighting) > self._best[0]:
            self._best = promise(sighting), frame, sighting

    def carry(self, frame: Frame, box: Boxes, patch: Image, trusted: bool) -> None:
        self._add(Look(frame.index, box, np.nan, "mil"), patch)
        self.trusted += trusted and self.trusted == len(self.looks) - 1

    def hold_if_still(self, frame: Frame) -> bool:
        """Keep the box without asking O-Net if its pixels have hardly changed, but not twice in a row."""
        just_seen = self.looks[-1].score > CONVINCED
        if not just_seen or pixel_change(self.patch, appearance(frame.grey, self.box)) > STILL * self.patch.std():
            return False
        self.hold(frame)
        return True

    def hold(self, frame: Frame) -> None:
        self.looks.append(Look(frame.index, self.box, np.nan, "interpolated"))
        self.trusted += 1

    def retract(self) -> None:
        """End the face, whose last look fell on someone else."""
        frame = self.looks[-1].frame
        self.ended, self.trusted = True, max(min(self.trusted, len(self.looks) - 1), 1)
        if self._best and self._best[1].index == frame and self._crops:
            self._best = None

    def finish(self) -> Trajectory:
        self._cut_best()
        return Trajectory(sorted(self.looks[: self.trusted], key=lambda look: look.frame), self._crops)

    def _add(self, look: Look, patch: Image) -> None:
        if self.looks and self.looks[-1].frame == look.frame:
            self.looks.pop()
        if self.looks:
            shift = boxes.centres(look.box) - boxes.centres(self.box)
            self.velocity = (self.velocity + np.tile(shift, 2) / (look.frame - self.looks[-1].frame)) / 2
        self.looks.append(look)
        self.change, self.patch = pixel_change(self.patch, patch), patch

    def _cut_best(self) -> None:
        if self._best:
            _, frame, sighting = self._best
            self._crops.append(cut_crop(frame, frame.index, sighting, self._pixel_aspect))
            self._best = None


class Follower:
    def __init__(self, detector: Detector, params: TrackParams) -> None:
        self._detector, self._params = detector, params

    def advance(self, faces: Sequence[Face], frames: Sequence[Frame]) -> None:
        """Take the faces from the first of the frames, where they were last looked at, to the last."""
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
        seen |= self._examine(now, {f: box for f, box in lost.items() if boxes.iou(box, guesses[f]) < 0.8})
        for face in faces:
            if face in seen:
                patch = appearance(now.grey, seen[face].box)
                if not self._stop_at_jump(face, patch, frames):
                    face.see(now, seen[face], patch, "onet")
                    face.mil = None
            else:
                self._carry(face, lost.get(face, guesses[face]), frames)

    def _examine(self, frame: Frame, guesses: dict[Face, Boxes]) -> dict[Face, Sighting]:
        """The faces that O-Net sees near their guesses."""
        found = self._ask(frame, guesses, TIGHT)
        hopeful = [face for face in found if found[face].score > HOPEFUL]
        moved = {face: found[face].box for face in hopeful if boxes.iou(found[face].box, guesses[face]) < SETTLED_IOU}
        found |= self._ask(frame, moved, TIGHT)
        doubted = {face: found[face].box for face in hopeful if found[face].score < CONVINCED}
        for face, second in self._ask(frame, doubted, TIGHTER).items():
            # Only the score is taken: boxes from this framing would shrink from look to look.
            found[face] = found[face]._replace(score=max(found[face].score, second.score))
        return {
            face: sighting
            for face, sighting in found.items()
            if sighting.score > face.needed_score
            and boxes.iou(sighting.box, guesses[face]) > 0.3
            and self._in_frame(sighting.box)
        }

    def _ask(self, frame: Frame, guesses: dict[Face, Boxes], framing: float) -> dict[Face, Sighting]:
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
        patches = [face.patch, *(appearance(frame.grey, face.box) for frame in frames[1:])]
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
    return boxes.around(boxes.centres(face) - boxes.sizes(face) * [0, 0.1], 1.25 * boxes.sizes(face))


def _part(faces: Sequence[Face]) -> None:
    """End each face that another has begun to cover. Followed on, it would come out as the one in front."""
    if len(faces) < 2:
        return
    places = np.array([face.box for face in faces])
    covered = boxes.overlap(places[:, None], places) / boxes.areas(places)[:, None]
    for i, j in np.argwhere(covered > COVERED).tolist():
        face, other = faces[i], faces[j]
        weaker = (face.standing, i) < (other.standing, j)
        if weaker and not (face.ended or other.ended) and (not face.clear or min(covered[i, j], covered[j, i]) > 0.6):
            face.retract()
