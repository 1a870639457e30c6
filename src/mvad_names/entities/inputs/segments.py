"""A feature for each segment of 64 frames (section 2.1, "Multi-modal Input"): our own, or the user's.

Ours stand in for the paper's ResNet-200 and I3D. Their segments count from the event's start, so that a short cue holds
none of its neighbour.
"""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.actions import motion
from mvad_names.cache import Result
from mvad_names.entities.events import Event
from mvad_names.entities.inputs.files import feature_files
from mvad_names.entities.inputs.windows import Map, evenly, frames_in, map_windows, middles
from mvad_names.errors import UserError
from mvad_names.models.encoders import image_encoder
from mvad_names.tables.table import matrix
from mvad_names.video.reader import Video

SEGMENT_FRAMES = 64
PATCH, PATCHES = 14, 264  # DINOv2's input has about this many patches of this side, whatever the picture's shape
FLOWS, FLOW_SECONDS = 4, 1 / 9  # pairs of frames in a segment, and the time between the two
MAX_ASPECT = 4  # a picture that is wider or taller is squeezed, so that it keeps some rows and columns of patches

Vectors = NDArray[np.float32]
Windows = Iterator[tuple[str, Vectors]]


def cut_segments(frames: range, most: int) -> list[range]:
    """At most `most`, evenly spread. A remainder under half a segment is dropped, unless it is all there is."""
    count = max((len(frames) + SEGMENT_FRAMES // 2) // SEGMENT_FRAMES, 1)
    return [frames[number * SEGMENT_FRAMES :][:SEGMENT_FRAMES] for number in evenly(count, most)]


def describe_segments(path: Path, work: Sequence[tuple[float | None, float | None, int]]) -> Result:
    """For each window, a row a segment: DINOv2 on its middle frame, joined to a grid of its optical flow."""
    with Video(path) as video:
        info, times = video.info, video.times
        segments = [
            (window, segment)
            for window, (start, end, most) in enumerate(work)
            for segment in cut_segments(frames_in(times, start, end), most)
        ]
        step = max(round(info.fps * FLOW_SECONDS), 1)
        pairs = [
            [(segment[first], min(segment[first] + step, segment[-1])) for first in middles(len(segment), FLOWS)]
            for _, segment in segments
        ]
        middle_frames = {segment[len(segment) // 2] for _, segment in segments}
        flow_frames = {frame for own in pairs for pair in own for frame in pair}
        aspect = float(np.clip(info.width * info.pixel_aspect / info.height, 1 / MAX_ASPECT, MAX_ASPECT))
        width, height = (PATCH * round((PATCHES * ratio) ** 0.5) for ratio in (aspect, 1 / aspect))
        appearances, greys = {}, {}
        for frame in video.at(middle_frames | flow_frames):
            greys[frame.index] = frame.grey_crop((0, 0, info.width, info.height), (motion.SIZE, motion.SIZE))
            if frame.index in middle_frames:
                appearances[frame.index] = _appearance(frame.rgb(width, height))
    features = []
    for (_, segment), own in zip(segments, pairs, strict=True):
        flows = [motion.histograms(greys[a], greys[b], max(times[b] - times[a], 1 / info.fps)) for a, b in own]
        features.append(
            np.concatenate([appearances[segment[len(segment) // 2]], np.sqrt(np.mean(flows, axis=0)).ravel()])
        )
    return {"rows": pd.DataFrame({"window": [window for window, _ in segments], "feature": features})}


def _appearance(picture: NDArray[np.uint8]) -> Vectors:
    """The class token, and each channel's extremes over the patches: a small object shows only in those."""
    tokens = image_encoder()(picture[None])[0]
    return np.concatenate([tokens[0], tokens[1:].max(axis=0), tokens[1:].min(axis=0)])


def computed_features(
    events: Iterable[Event], videos: pd.DataFrame, folders: Mapping[str, Path], most: int, parallel_map: Map
) -> Windows:
    found = map_windows(describe_segments, _one_a_window(events), lambda _: most, videos, folders, parallel_map)
    return ((event.window, matrix(rows["feature"])) for event, rows in found)


def precomputed_features(events: Iterable[Event], listed: pd.DataFrame, folders: Sequence[Path], most: int) -> Windows:
    """Each folder has `<video>.npy`, (rows, width), whose rows cover the video evenly. They are aligned and joined."""
    by_video = defaultdict(list)
    for event in _one_a_window(events):
        by_video[event.movie, event.video].append(event)
    widths = None
    for movie, video, duration in listed[["movie", "video", "duration"]].itertuples(index=False):
        files = feature_files(folders, video)
        arrays = list(map(_read_array, files))
        widths = widths or [array.shape[1] for array in arrays]
        for file, array, width in zip(files, arrays, widths, strict=True):
            if array.shape[1] != width:
                raise UserError(f"{file} is {array.shape[1]} wide, but the files beside it are {width} wide.")
        count = min(map(len, arrays))
        rows = np.hstack([_shrink(array, count) for array in arrays])
        for event in by_video[movie, video]:
            if event.start is not None and not duration > 0:
                raise UserError(f"The events of {video} have times, so its features need its `duration` or its video.")
            centres = (np.arange(count) + 0.5) * (duration / count if duration > 0 else 1)
            own = rows[frames_in(centres, event.start, event.end)]
            yield event.window, own[evenly(len(own), most)]


def feature_members(windows: Windows) -> Iterator[tuple[str, bytes]]:
    """The members of an `.npz` file: an array (segments, width) for each window."""
    for window, features in windows:
        np.save(array := io.BytesIO(), features.astype(np.float32))
        yield f"{window}.npy", array.getvalue()


def _one_a_window(events: Iterable[Event]) -> Iterable[Event]:
    return {event.window: event for event in events}.values()


def _read_array(file: Path) -> Vectors:
    try:
        array = np.asarray(np.load(file), np.float32)
    except OSError, ValueError, EOFError, TypeError:
        raise UserError(f"{file} is no array of numbers; write it again with `numpy.save`.") from None
    if array.ndim != 2 or not array.size or not np.isfinite(array).all():
        raise UserError(f"{file} must hold finite numbers in the shape (segments, width); it has {array.shape}.")
    return array


def _shrink(array: Vectors, count: int) -> Vectors:
    """The means of `count` equal runs of rows."""
    edges = np.arange(count + 1) * len(array) // count
    return np.stack([array[first:stop].mean(axis=0) for first, stop in pairwise(edges)])
