"""A feature vector for each track of some bodies, in one pass over their stretch of video."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.actions import motion, mouth
from mvad_names.actions.bodies import Body
from mvad_names.cache import Result
from mvad_names.errors import UnusableFile
from mvad_names.models.encoders import clip_encoder, image_encoder
from mvad_names.models.weights import Weights
from mvad_names.tables.tracks import TRACK_FRAMES
from mvad_names.video.reader import Frame, Video
from mvad_names.video.stored import VideoFile

Vector = NDArray[np.float32]
Track = tuple[int, int]  # a body's number, and a first frame
Row = tuple[Vector, float, float]  # a track's `feature`, `mouth` and `motion`

PATCHES = 7  # a side of DINOv2's input, of 14 pixels each; its cost grows with the square
C3D_SIZE = 112
FLOW_RATE = 9  # steps a second, about; at 6 the matcher misses more of the actions in benchmarks/motion.py
CONTEXT_EVERY = 2  # around a track, and for the mouth, one step in so many is measured
_BATCH = 32


def describe_bodies(path: VideoFile, bodies: Sequence[Body], fps: float, weights: Weights) -> Result:
    """One row for each track of each body, in their order."""
    with Video(path) as video:
        found = dict((_c3d if weights.kind == "c3d" else _motion)(video, bodies, fps, weights))
    return {"rows": pd.DataFrame([found[track] for track in _tracks(bodies)], columns=["feature", "mouth", "motion"])}


def appearance(tokens: NDArray[np.float32], activity: NDArray[np.float32]) -> Vector:
    """DINOv2's class token, then its patch tokens weighted by `motion.activity`: the look of whatever moves."""
    side = round((len(tokens) - 1) ** 0.5)
    share = cv2.resize(activity, (side, side)).ravel() + np.float32(1e-4)
    return np.concatenate([tokens[0], share / share.sum() @ tokens[1:]])


def _motion(video: Video, bodies: Sequence[Body], fps: float, weights: Weights) -> Iterator[tuple[Track, Row]]:
    """Optical flow, after the `appearance` if the weights are DINOv2's."""
    # All bodies are sampled on the multiples of one step, so they share the decoded frames.
    step = min(max(round(fps / FLOW_RATE), 1), TRACK_FRAMES // 2)
    moving: dict[int, set[int]] = defaultdict(set)  # frame -> the bodies to measure from there to the next sample
    posing: dict[int, list[Track]] = defaultdict(list)  # frame -> the tracks whose middle it is
    for number, track in _tracks(bodies):
        for frame in _measured(bodies[number], track, fps, step):
            moving[frame].add(number)
        if weights.kind == "dinov2":
            posing[(track + (TRACK_FRAMES + step) // 2) // step * step].append((number, track))

    flows: dict[tuple[int, int], NDArray[np.float32]] = {}
    mouths: dict[tuple[int, int], float] = {}
    pictures: dict[Track, NDArray[np.uint8]] = {}
    previous = None
    for now in _frames(video, {*moving, *(frame + step for frame in moving), *posing}):
        for number, track in posing.get(now.index, ()):
            pictures[number, track] = now.crop(bodies[number].box(now.index), (14 * PATCHES, 14 * PATCHES))
        for number in moving.get(now.index - step, ()):
            assert previous is not None
            # One box for both frames: the jitter of the tracker's boxes would outweigh a small gesture.
            box = bodies[number].box(now.index)
            before, after = (frame.grey_crop(box, (motion.SIZE, motion.SIZE)) for frame in (previous, now))
            flows[number, previous.index] = motion.histograms(before, after, max(now.time - previous.time, 1 / fps))
            if previous.index // step % CONTEXT_EVERY == 0:
                square = mouth.face_square(box), (mouth.SIZE, mouth.SIZE)
                mouths[number, previous.index] = mouth.change(previous.grey_crop(*square), now.grey_crop(*square))
        previous = now

    tracks = _tracks(bodies)
    for batch in (tracks[start : start + _BATCH] for start in range(0, len(tracks), _BATCH)):
        tokens = image_encoder(weights)(np.stack([pictures[track] for track in batch])) if pictures else None
        for place, (number, track) in enumerate(batch):
            inside = _steps(range(track, track + TRACK_FRAMES), step)
            around = _measured(bodies[number], track, fps, step)
            own, context = (np.stack([flows[number, frame] for frame in steps]) for steps in (inside, around))
            feature = motion.summarise(own, context)
            if tokens is not None:
                feature = np.concatenate([appearance(tokens[place], motion.activity(own)), feature])
            changes = [mouths[number, frame] for frame in around if (number, frame) in mouths]
            yield (
                (number, track),
                (feature, float(np.median(changes)) if changes else np.nan, motion.liveliness(context)),
            )


def _c3d(video: Video, bodies: Sequence[Body], fps: float, weights: Weights) -> Iterator[tuple[Track, Row]]:
    """The paper's features: the 16 body boxes of the track, and nothing else."""
    showing: dict[int, list[Track]] = defaultdict(list)
    for track in _tracks(bodies):
        for frame in range(track[1], track[1] + TRACK_FRAMES):
            showing[frame].append(track)
    crops: dict[Track, list[NDArray[np.uint8]]] = defaultdict(list)
    waiting = len(_tracks(bodies))
    for now in _frames(video, set(showing)):
        for track in showing[now.index]:
            crops[track].append(now.crop(bodies[track[0]].box(now.index), (C3D_SIZE, C3D_SIZE)))
        whole = [track for track, pictures in crops.items() if len(pictures) == TRACK_FRAMES]
        if len(whole) >= min(_BATCH, waiting):
            waiting -= len(whole)
            vectors = clip_encoder(weights)(np.array([crops.pop(track) for track in whole]))
            yield from ((track, (vector, np.nan, np.nan)) for track, vector in zip(whole, vectors, strict=True))


def _tracks(bodies: Sequence[Body]) -> list[Track]:
    return [(number, track) for number, body in enumerate(bodies) for track in body.tracks]


def _steps(frames: range, step: int) -> range:
    """The multiples of `step` in `frames` whose next one is there too."""
    return range(-(-frames.start // step) * step, frames.stop - step, step)


def _measured(body: Body, track: int, fps: float, step: int) -> list[int]:
    """The first frames of all the steps of a track, and of some of those around it."""
    inside = _steps(range(track, track + TRACK_FRAMES), step)
    return [at for at in _steps(body.context(track, fps), step) if at in inside or at // step % CONTEXT_EVERY == 0]


def _frames(video: Video, wanted: set[int]) -> Iterator[Frame]:
    last = -1
    for frame in video.at(wanted):
        last = frame.index
        yield frame
    if last != max(wanted):
        raise UnusableFile(f"it has no frame {max(wanted)}, though a track reaches that far")
