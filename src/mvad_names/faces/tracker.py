"""When to search a frame for new faces, and when only to follow the known ones.

Every second search leaves out the faces under twice `min_face`, and a calm shot is searched half as often. A new face
is followed back through the last frames, so its trajectory still starts where it appeared.
"""

from collections import deque

import numpy as np

from mvad_names import boxes
from mvad_names.boxes import Boxes
from mvad_names.faces.detect import SMALLEST_FACE, Detector, Sighting, same_face
from mvad_names.faces.face import Face
from mvad_names.faces.follow import NEAR_IOU, Follower
from mvad_names.faces.patches import appearance
from mvad_names.faces.trajectory import Trajectory
from mvad_names.params.tracks import TrackParams
from mvad_names.video.cuts import Glance
from mvad_names.video.reader import Frame

HISTORY = 48  # frames through which a new face is followed back
HISTORY_PIXELS = 100e6  # which bounds them to 12 in 4K: about 450 MB of 10-bit video
CALM = 0.4  # a change of the picture, where unrelated ones give 1; talking people and slow pans stay under it


class Tracker:
    """Give it each frame with `add`; `finish` returns the trajectories."""

    def __init__(self, detector: Detector, params: TrackParams) -> None:
        self._detector, self._params, self._follower = detector, params, Follower(detector, params)
        self._paper = params.follow == "mil"
        length = min(HISTORY, int(HISTORY_PIXELS / (detector.width * detector.height)))
        self._history: deque[Frame] = deque(maxlen=max(length, params.follow_every + 1))
        # The smallest octave of sizes is three quarters of a search. Every second one can leave it out,
        # if following back makes up for that.
        self._alternates = not self._paper and length >= 2 * params.detect_every
        self._finished: list[Trajectory] = []
        self._live: list[tuple[Trajectory, Face]] = []  # each with what was found of its past
        self._picture: Boxes = np.zeros(4)
        self._pattern = self._searched_pattern = np.zeros(0, np.float32)
        self._unsearched = 0  # frames since the last search
        self._start_shot()

    @property
    def settled(self) -> bool:
        """The last frame was searched, and every known face is in sight."""
        return self._unsearched == 0 and (self._paper or not any(face.hidden for _, face in self._live))

    def add(self, glance: Glance) -> None:
        if glance.cut:
            self._end_shot()
        if glance.flash or glance.blank:
            return
        self._picture, self._pattern = glance.picture, glance.pattern
        self._history.append(glance.frame)
        self._unsearched += 1
        self._unfollowed += 1
        due = self._unsearched >= self._params.detect_every
        jumped = (due or self._unfollowed >= self._params.follow_every) and self._follow()
        if jumped or (due and not self._is_calm()):
            self._search()
        elif due:
            self._unsearched = 0

    def finish(self) -> list[Trajectory]:
        self._end_shot()
        return self._finished

    def _start_shot(self) -> None:
        self._history.clear()
        self._shot_start = len(self._finished)
        self._unfollowed = self._searches = self._searched_at = 0
        # New faces are followed back, so a shot's first search can wait for half the usual time.
        self._unsearched = self._params.detect_every if self._paper else self._params.detect_every // 2

    def _end_shot(self) -> None:
        if self._history and self._unfollowed:
            self._follow()
        if self._history and 2 * self._unsearched > self._params.detect_every:
            self._search()
        for _, face in self._live:
            face.ended = True
        self._retire()
        self._start_shot()

    def _follow(self) -> bool:
        """Returns whether a face gave way to something else at a stroke."""
        faces = [face for _, face in self._live]
        if faces:
            self._follower.advance(faces, list(self._history)[-self._unfollowed - 1 :])
            self._retire()
        self._unfollowed = 0
        return any(face.jumped for face in faces)

    def _retire(self) -> None:
        for past, face in self._live:
            if face.ended:
                rest = face.finish()
                self._finished.append(Trajectory(past.looks[:-1] + rest.looks, past.crops + rest.crops))
        self._live = [(past, face) for past, face in self._live if not face.ended]

    def _is_calm(self) -> bool:
        """Whether a search can be left out: the last was only a turn ago, and the picture has hardly changed since."""
        return bool(
            self._alternates
            and self._searches >= 2
            and len(self._history) >= 4 * self._params.detect_every  # it reaches back to the last full search
            and self._history[-1].index - self._searched_at <= self._params.detect_every
            and not any(face.hidden for _, face in self._live)
            and np.square(self._pattern - self._searched_pattern).mean() < 2 * CALM**2
        )

    def _search(self) -> None:
        frame, self._unsearched = self._history[-1], 0
        self._searched_at, self._searched_pattern = frame.index, self._pattern
        faces = [face for _, face in self._live]
        known = np.array([face.box for face in faces if self._paper or not face.hidden]).reshape(-1, 4)
        min_face = self._params.min_face * float((boxes.sizes(self._picture) * [self._detector.pixel_aspect, 1]).min())
        self._searches += 1
        if self._alternates and self._searches % 2 == 0:
            min_face = 2 * max(min_face, SMALLEST_FACE)
        new = []
        for sighting in self._detector.detect(frame, min_face, self._picture, known):
            if same_face(sighting.box, known).any():
                continue
            if face := next((face for face in faces if same_face(sighting.box, face.box)), None):
                if face.hidden and boxes.iou(sighting.box, face.box) > NEAR_IOU:
                    face.see(frame, sighting, appearance(frame.grey, sighting.box), "mtcnn")
                    continue
                face.retract()
            new.append(sighting)
        self._retire()
        started = [Face(frame, sighting, self._detector) for sighting in new]
        self._live += zip(self._trace_back(new), started, strict=True)

    def _trace_back(self, sightings: list[Sighting]) -> list[Trajectory]:
        """Where new faces were before this frame, as far as they show and belong to no other trajectory."""
        if self._paper or not sightings:
            return [Trajectory() for _ in sightings]
        frames, step = list(self._history)[::-1], self._params.follow_every
        faces = [Face(frames[0], sighting, self._detector) for sighting in sightings]
        others = [other for other in self._finished[self._shot_start :] if other.last >= frames[-1].index]
        others += [Trajectory(past.looks[:-1] + face.looks[: face.trusted]) for past, face in self._live]
        for start in range(0, len(frames) - 1, step):
            if not (going := [face for face in faces if not face.ended]):
                break
            self._follower.advance(going, stretch := frames[start : start + step + 1])
            index = stretch[-1].index
            taken = np.array([o.boxes_at(index) for o in others if o.first <= index <= o.last]).reshape(-1, 4)
            for face in going:
                if not face.ended and same_face(face.box, taken).any():
                    face.retract()
        pasts = [face.finish() for face in faces]
        return [Trajectory(p.looks, [crop for crop in p.crops if crop.frame < frames[0].index]) for p in pasts]
