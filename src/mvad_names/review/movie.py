"""One movie of one edition, in memory. In the app, a face is a trajectory's row number."""

import hashlib
import threading
from functools import cached_property

import numpy as np
import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.decisions.match import BOX_COLUMNS, BoxIndex
from mvad_names.decisions.records import Face, mark_face, thin
from mvad_names.errors import UserError
from mvad_names.faces.thumbnails import read_best_crops
from mvad_names.project.movies import read_movies
from mvad_names.review.editions import Edition
from mvad_names.tables.captions import CAPTIONS, CHARACTERS
from mvad_names.tables.tracks import BOXES


class Movie:
    """`token` changes whenever a face number would come to mean another face."""

    def __init__(self, edition: Edition, name: str) -> None:
        root = edition.root
        self.edition, self.name = edition, name
        joined = next(read_movies(root, only=name))
        self.videos, self.clips, self.mentions = joined.videos, joined.clips, joined.mentions
        self.trajectories, self.presence, self.evidence = joined.trajectories, joined.presence, joined.evidence
        self.captions = CAPTIONS.read(root, name)
        self.characters: list[str] = CHARACTERS.read(root, name)["character"].tolist()
        self.ids: list[str] = self.trajectories["trajectory"].tolist()
        self.number = {trajectory: face for face, trajectory in enumerate(self.ids)}
        # The hash is the one that `track` saw: the file may have been replaced since.
        self._homes = list(zip(self.trajectories["video"].tolist(), self.trajectories["sha256"].tolist(), strict=True))
        if not {*self._homes} <= {*zip(self.videos["video"].tolist(), self.videos["sha256"].tolist(), strict=True)}:
            raise UserError(f"The videos of {name} have changed. Run `dvc repro`, or wait for it to end.")

        boxes = BOXES.read(root, name, BOX_COLUMNS)
        codes, ids = pd.factorize(boxes["trajectory"])
        face = self.evidence.trajectories.get_indexer(ids)[codes]
        self.index = BoxIndex(boxes, self.videos)
        order = np.lexsort((boxes["frame"].to_numpy(), face))
        self._bounds = np.searchsorted(face[order], np.arange(len(self.ids) + 1)).tolist()
        self._frames, self._times = boxes["frame"].to_numpy()[order], boxes["time"].to_numpy()[order]
        self._boxes = boxes[FACE].to_numpy()[order]

        self._marks, self._mark_bounds = thin(self._times, self._boxes, np.array(self._bounds))
        identity = repr((name, self._homes, self._bounds)).encode() + self._frames.tobytes() + self._boxes.tobytes()
        self.token = hashlib.sha256(identity).hexdigest()[:16]
        self._reading_crops = threading.Lock()

    def check(self, faces: list[int]) -> None:
        if not all(0 <= face < len(self.ids) for face in faces):
            raise UserError(f"{self.name} has no such face. Reload the page.")

    def boxes(self, face: int) -> np.ndarray:
        """(frames, 4), from the trajectory's first frame."""
        return self._boxes[self._bounds[face] : self._bounds[face + 1]]

    def span(self, face: int) -> tuple[int, int]:
        return self.index.frames[self.ids[face]]

    def mark(self, face: int, starts: dict[int, str]) -> list[Face]:
        """A decision for each part of a face. `starts` gives the frame on which each label begins."""
        if len(starts) == 1:  # nearly always, and for hundreds of faces in one action
            (label,), (video, sha256) = starts.values(), self._homes[face]
            marks = self._marks[self._mark_bounds[face] : self._mark_bounds[face + 1]]
            return [Face(label=label, video=video, sha256=sha256, marks=marks.tolist())]
        low, high = self._bounds[face : face + 2]
        firsts = sorted(starts)
        edges = [low, *(low + self._frames[low:high].searchsorted(frame) for frame in firsts[1:]), high]
        return [
            mark_face(starts[first], *self._homes[face], self._times[start:stop], self._boxes[start:stop])
            for first, start, stop in zip(firsts, edges, edges[1:], strict=False)
            if start < stop
        ]

    def portrait(self, face: int) -> bytes:
        """The trajectory's best crop, as JPEG."""
        with self._reading_crops:
            return self._portraits[self.ids[face]]

    @cached_property
    def _portraits(self) -> dict[str, bytes]:
        return dict(read_best_crops(self.edition.root, self.name))
