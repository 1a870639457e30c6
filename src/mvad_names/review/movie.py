"""One movie of one snapshot, in memory. In the app, a face is a trajectory's row number."""

import hashlib
import threading
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mvad_names.boxes import FACE
from mvad_names.decisions.match import BOX_COLUMNS, BoxIndex
from mvad_names.decisions.records import Face, Mention, mark_face, thin
from mvad_names.errors import UserError
from mvad_names.project.snapshots import Snapshot
from mvad_names.project.thumbnails import read_best_crops
from mvad_names.tables.captions import CAPTIONS, CAST, CLIPS
from mvad_names.tables.tracks import BOXES, TRAJECTORIES


class Movie:
    """All that no decision changes. `token` changes whenever a face number would come to mean another face."""

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self.snapshot, self.name, self.found = snapshot, name, snapshot.found(name)
        self.videos = snapshot.videos[snapshot.videos["movie"] == name]
        self.clips, self.captions, self.cast, self.trajectories = (
            table.read(snapshot.root, name) for table in (CLIPS, CAPTIONS, CAST, TRAJECTORIES)
        )
        self.ids: list[str] = self.trajectories["trajectory"].tolist()
        self.number = {trajectory: face for face, trajectory in enumerate(self.ids)}
        # The hash is the one that `track` saw: the file may have been replaced since.
        self._homes = list(zip(self.trajectories["video"].tolist(), self.trajectories["sha256"].tolist(), strict=True))
        if not {*self._homes} <= {*zip(self.videos["video"].tolist(), self.videos["sha256"].tolist(), strict=True)}:
            raise UserError(f"The videos of {name} have changed. Run `dvc repro`, or wait for it to end.")

        boxes = BOXES.read(snapshot.root, name, BOX_COLUMNS)
        codes, ids = pd.factorize(boxes["trajectory"])
        face = pd.Index(self.trajectories["trajectory"]).get_indexer(ids)[codes]
        self.index = BoxIndex(boxes, self.videos)
        order = np.lexsort((boxes["frame"].to_numpy(), face))
        self._bounds = np.searchsorted(face[order], np.arange(len(self.ids) + 1)).tolist()
        self._frames, self._times = boxes["frame"].to_numpy()[order], boxes["time"].to_numpy()[order]
        self._boxes = boxes[FACE].to_numpy()[order]

        self._marks, self._mark_bounds = thin(self._times, self._boxes, np.array(self._bounds))
        identity = repr((name, self._homes, self._bounds)).encode() + self._frames.tobytes() + self._boxes.tobytes()
        self.token = hashlib.sha256(identity).hexdigest()[:16]
        self._reading_crops = threading.Lock()

    @cached_property
    def texts(self) -> dict[tuple[str, int], str]:
        """By clip and caption."""
        clips, numbers, texts = (self.captions[column].tolist() for column in ("clip", "caption", "text"))
        return dict(zip(zip(clips, numbers, strict=True), texts, strict=True))

    def check(self, faces: list[int]) -> None:
        if not all(0 <= face < len(self.ids) for face in faces):
            raise UserError(f"{self.name} has no such face. Reload the page.")

    def clip(self, name: str) -> Any:
        """Its row of `CLIPS`."""
        if name not in self._clips:
            raise UserError(f"{self.name} has no such clip. Reload the page.")
        return self._clips[name]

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

    def mention(self, clip: str, caption: int, text: str, start: int, end: int, **meaning: Any) -> Mention:
        """A decision on `text[start:end]`, tied to the words around it and to the clip's place in the film."""
        if not text[start:end].strip():
            raise UserError("These words are in no caption. Reload the page.")
        row = self.clip(clip)
        twins = sum(other == text for (home, number), other in self.texts.items() if home == clip and number < caption)
        time = (row.film_start + row.film_end) / 2
        timing = {} if pd.isna(time) or pd.isna(row.timeline) else {"timeline": row.timeline, "time": round(time, 3)}
        words: dict[str, Any] = {"before": text[:start], "words": text[start:end], "after": text[end:]}
        return Mention(clip=clip, occurrence=twins, **timing, **words, **meaning)

    def portrait(self, face: int) -> bytes:
        """The trajectory's best crop, as JPEG."""
        with self._reading_crops:
            return self._portraits[self.ids[face]]

    @cached_property
    def _clips(self) -> dict[str, Any]:
        return dict(zip(self.clips["clip"].tolist(), self.clips.itertuples(), strict=True))

    @cached_property
    def _portraits(self) -> dict[str, bytes]:
        return dict(read_best_crops(self.snapshot.root, self.name))
