"""The work on one chunk of a video: each frame is decoded once, for both its cuts and its faces."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd

from mvad_names.faces.crops import Crop, cut_crop
from mvad_names.faces.detect import Detector
from mvad_names.faces.tracker import Tracker
from mvad_names.faces.trajectory import Trajectory, best_crops, to_frames
from mvad_names.params.tracks import TrackParams
from mvad_names.video.cuts import DISSOLVE_REACH, CutFinder
from mvad_names.video.damage import Damage
from mvad_names.video.reader import Video
from mvad_names.video.stored import VideoFile

# A chunk runs on into the next, and hands over once that has had time to find the same faces and none is hidden.
EARLIEST_HANDOVER, LATEST_HANDOVER = DISSOLVE_REACH, 200  # frames past the chunk's end


def work_on_chunk(
    file: VideoFile, chunk: range, params: TrackParams, wanted: list[list[float]] | None
) -> dict[str, pd.DataFrame]:
    """`wanted` is None unless the video has supplied boxes."""
    return track_chunk(file, chunk, params) if wanted is None else crop_chunk(file, chunk, wanted)


def track_chunk(file: VideoFile, chunk: range, params: TrackParams) -> dict[str, pd.DataFrame]:
    """The `looks` and `crops` of the faces, with all that `_about_chunk` gives."""
    finder, handover = CutFinder(), math.inf
    with Video(file) as video:
        tracker = Tracker(Detector(*video.info[:3]), params)
        for glance in finder.scan(video.frames(chunk.start)):
            index = glance.frame.index
            if index >= handover + DISSOLVE_REACH:
                break
            if index >= handover:
                continue
            if glance.cut and index >= chunk.stop:
                handover = index
                break
            tracker.add(glance)
            if index >= chunk.stop + (EARLIEST_HANDOVER if tracker.settled or glance.blank else LATEST_HANDOVER):
                handover = index + 1
        damage = video.damage
    cuts = finder.cuts()
    parts = [
        whole.between(start, stop)
        for whole in tracker.finish()
        for start, stop in pairwise([0, *(cut for cut in cuts if whole.first < cut <= whole.last), math.inf])
    ]
    shared = chunk.start + LATEST_HANDOVER + DISSOLVE_REACH if chunk.start else 0  # the chunk before may reach here
    kept = []
    for part in filter(lambda part: part.looks, parts):
        if part.first < shared or part.last + 1 >= handover or part.is_sure(params):
            own = best_crops([crop for crop in part.crops if crop.frame >= shared], params.crops)
            kept.append(Trajectory(part.looks, [crop for crop in part.crops if crop.frame < shared] + own))
    return to_frames(kept) | _about_chunk(chunk, cuts, handover, damage)


def crop_chunk(file: VideoFile, chunk: range, wanted: list[list[float]]) -> dict[str, pd.DataFrame]:
    """For a video with supplied boxes: the `crops` at `wanted`, rows of trajectory, frame and box."""
    finder, crops = CutFinder(), []
    rows = np.array(wanted).reshape(-1, 6)
    with Video(file) as video:
        detector = Detector(*video.info[:3])
        for glance in finder.scan(video.frames(chunk.start, chunk.stop + 2 * DISSOLVE_REACH)):
            frame, here = glance.frame, rows[rows[:, 1] == glance.frame.index]
            # O-Net only rates the crop; the box stays as given.
            for row, sighting in zip(here, detector.examine(frame, here[:, 2:]), strict=True):
                crop = cut_crop(frame, frame.index, sighting._replace(box=row[2:]), detector)
                crops.append((int(row[0]), *crop))
        about = _about_chunk(chunk, finder.cuts(), chunk.stop + DISSOLVE_REACH, video.damage)
    return {"crops": pd.DataFrame(crops, columns=["number", *Crop._fields])} | about


def _about_chunk(chunk: range, cuts: list[int], handover: float, damage: list[Damage]) -> dict[str, pd.DataFrame]:
    """The `cuts`, the `handover`, which is the first frame left to the next chunk, and the `damage` if there is any."""
    near = [found for found in damage if found.frame is None or chunk.start <= found.frame < handover + DISSOLVE_REACH]
    return {
        "cuts": pd.DataFrame({"frame": np.array(cuts, int)}),
        "handover": pd.DataFrame({"frame": [float(handover)]}),
    } | ({"damage": pd.DataFrame(near)} if near else {})
