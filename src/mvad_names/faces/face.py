"""What is known of a face while it is being followed."""

import numpy as np

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.faces.crops import Crop, cut_crop, rate_view
from mvad_names.faces.detect import Detector, Sighting
from mvad_names.faces.mil import MilTracker
from mvad_names.faces.patches import appearance, likeness, pixel_change
from mvad_names.faces.trajectory import Look, Trajectory
from mvad_names.video.colour import Image
from mvad_names.video.reader import Frame

KEPT, REGAINED = 0.7, 0.9  # the probability that O-Net must give a face in sight, and a hidden one
CONVINCED = 0.98
STILL = 0.25  # a change of pixels, over their spread, that a shift of a few percent causes
USUAL_RATE = 0.1  # the share of its usual patch that each sight replaces
CROP_EVERY = 16  # frames; the best look of each such stretch is cut
GRACE, SURE_GRACE = 0.25, 1.5  # seconds for which a new face may hide, and one that MTCNN has been convinced of


class Face:
    """A trajectory in the making."""

    def __init__(self, frame: Frame, sighting: Sighting, detector: Detector) -> None:
        self.looks: list[Look] = []
        self.trusted = 0  # how many of the looks stand if the face is never seen again
        self.earlier = 0  # and how many were taken before its last step
        self.ended = self.jumped = False
        self.grace = GRACE
        self.mil: MilTracker | None = None
        self.velocity = np.zeros(4)  # pixels a frame
        self.change = 0.0  # of the pixels, at the last look
        self.patch = self.seen_patch = appearance(frame.grey, sighting.box)
        self.usual_patch = self.patch.astype(np.float32)
        self.found_at = self.seen_at = frame.time
        self._detector = detector
        self._crops: list[Crop] = []
        self._candidates: list[tuple[Frame, Sighting]] = []  # for the next crop: the best so far, and the newest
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
        self._score, self.mil = sighting.score, None
        if sighting.score > CONVINCED:
            self.grace = SURE_GRACE
        self.usual_patch += USUAL_RATE * (patch - self.usual_patch)
        if abs(frame.index - self.looks[0].frame) >= CROP_EVERY * (len(self._crops) + 1):
            self._cut_best()
        self._candidates = [*self._best(), (frame, sighting)]

    def pass_by(self, frame: Frame, sighting: Sighting) -> None:
        """Note a box on the way to the next sight."""
        self.looks.append(Look(frame.index, sighting.box, sighting.score, "onet"))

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
        """End the face, whose last step fell on someone else."""
        self.ended, self.trusted = True, max(min(self.trusted, self.earlier), 1)
        if len(self.looks) > 1 and self._candidates[-1][0].index == self.looks[-1].frame:
            self._candidates.pop()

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
        self._crops += [cut_crop(frame, frame.index, sighting, self._detector) for frame, sighting in self._best()]
        self._candidates = []

    def _best(self) -> list[tuple[Frame, Sighting]]:
        return sorted(self._candidates, key=lambda candidate: -rate_view(candidate[1]))[:1]
