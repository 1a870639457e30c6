"""Which of today's trajectories a face decision is about.

Each mark goes to the box of its frame that it overlaps most. A trajectory takes the label if it gets enough marks (a
majority, where there are few), enough of those in the time that the two share, and overlaps them well on average.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.boxes import FACE, iou
from mvad_names.decisions.records import MARK_SECONDS

BOX_COLUMNS = ["video", "trajectory", "frame", "time", *FACE]
VIDEO_SECONDS = 1e6  # videos are laid end to end on one clock, this far apart
SAME_FRAME_SECONDS = 0.021  # half a frame at 24 fps
MARK_IOU, MEAN_IOU = 0.4, 0.5  # another tracker's box of the same face overlaps this much: at worst, and on average
ENOUGH_MARKS = 3  # half a second of them, which is longer than two faces take to cross
MARKS_PER_HIT = 3  # at most, while both are there: a face that only crosses takes fewer than a third of the marks

Indices = NDArray[np.intp]


class Hit(NamedTuple):
    """Row `row` of the decisions is about these frames of this trajectory."""

    row: int
    trajectory: str
    first_frame: int
    last_frame: int


class BoxIndex:
    """One movie's boxes (`BOX_COLUMNS`), ready for look-up by a video's content and a time."""

    def __init__(self, boxes: pd.DataFrame, videos: pd.DataFrame) -> None:
        video, names = pd.factorize(boxes["video"])
        trajectory, ids = pd.factorize(boxes["trajectory"])
        clock = video * VIDEO_SECONDS + boxes["time"].to_numpy(float)
        order = np.argsort(clock, kind="stable")
        self._ids: list[str] = ids.tolist()
        self._trajectory, self._frame = trajectory[order], boxes["frame"].to_numpy()[order]
        self._boxes = boxes[FACE].to_numpy()[order]
        self._instants, self._first_row, self._rows = np.unique(clock[order], return_index=True, return_counts=True)

        spans = pd.DataFrame({"clock": clock, "frame": boxes["frame"].to_numpy()}).groupby(trajectory)
        first, last = spans.min(), spans.max()
        self._start, self._end = first["clock"].to_numpy(), last["clock"].to_numpy()
        self.frames = dict(
            zip(self._ids, zip(first["frame"].tolist(), last["frame"].tolist(), strict=True), strict=True)
        )

        content = dict(zip(videos["video"].tolist(), videos["sha256"].tolist(), strict=True))
        self._copies: dict[str | None, list[int]] = {}
        for number, name in enumerate(names.tolist()):
            self._copies.setdefault(content.get(name), []).append(number)

    def match(self, decisions: pd.DataFrame) -> list[Hit]:
        """Match rows of `FACE_DECISIONS`, in time that is linear in their marks."""
        hashes, all_marks = decisions["sha256"].tolist(), decisions["marks"].tolist()
        faces = [(row, video) for row, sha256 in enumerate(hashes) for video in self._copies.get(sha256, ())]
        if not faces:
            return []
        rows, videos = np.array(faces).T
        counts = np.array([len(all_marks[row]) // 5 for row in rows])
        marks = np.concatenate([all_marks[row] for row in rows]).reshape(-1, 5)
        face = np.repeat(np.arange(len(faces)), counts)
        clock = videos[face] * VIDEO_SECONDS + marks[:, 0]
        mark, box, overlap = self._best_boxes(clock, marks[:, 1:])

        order = np.lexsort((self._frame[box], self._trajectory[box], face[mark]))
        mark, box, overlap = mark[order], box[order], overlap[order]
        pairs = face[mark] * len(self._ids) + self._trajectory[box]
        _, first, hits = np.unique(pairs, return_index=True, return_counts=True)
        who, trajectory = face[mark[first]], self._trajectory[box[first]]

        # A face that crosses another, or follows it at the same spot after a cut, touches a few of its marks.
        begin = np.cumsum(counts) - counts
        start, end = self._start[trajectory], self._end[trajectory]
        shared = np.minimum(end, np.maximum.reduceat(clock, begin)[who])
        shared -= np.maximum(start, np.minimum.reduceat(clock, begin)[who])
        possible = np.minimum(counts[who], (end - start) // MARK_SECONDS + 1)
        sound = hits >= np.minimum(ENOUGH_MARKS, possible // 2 + 1)
        sound &= MARKS_PER_HIT * hits >= np.minimum(counts[who], shared / MARK_SECONDS)
        sound &= np.add.reduceat(overlap, first) >= MEAN_IOU * hits

        found = np.stack([rows[who], trajectory, self._frame[box[first]], self._frame[box[first + hits - 1]]], axis=1)
        return [Hit(row, self._ids[number], low, high) for row, number, low, high in found[sound].tolist()]

    def _best_boxes(
        self, clock: NDArray[np.float64], boxes: NDArray[np.float64]
    ) -> tuple[Indices, Indices, NDArray[np.float64]]:
        """The marks that overlap a box of their frame, the box that each overlaps most, and their IoU."""
        instant = np.searchsorted((self._instants[1:] + self._instants[:-1]) / 2, clock)
        rivals = self._rows[instant] * (np.abs(self._instants[instant] - clock) <= SAME_FRAME_SECONDS)
        mark = np.repeat(np.arange(len(clock)), rivals)
        box = np.arange(len(mark)) + np.repeat(self._first_row[instant] - np.cumsum(rivals) + rivals, rivals)
        overlap = iou(boxes[mark], self._boxes[box])
        order = np.lexsort((-overlap, mark))
        best = order[(np.diff(mark[order], prepend=-1) > 0) & (overlap[order] >= MARK_IOU)]
        return mark[best], box[best], overlap[best]
