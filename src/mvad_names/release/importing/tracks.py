"""The tracks of `mvad-names.pkl`, as given boxes and as review decisions."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.boxes import FACE, areas
from mvad_names.cache import Result
from mvad_names.decisions.records import tidy_name
from mvad_names.errors import UserError
from mvad_names.release.importing.unpickle import read_pickle
from mvad_names.source.scan import composed
lazy from mvad_names.video.reader import Video

# A pickle may list one track again and again in a few bytes, so its size is no bound.
MAX_BOXES = 50_000_000
MAX_NUMBER = 1e9  # frames or pixels; the tables hold 32-bit numbers


class Track(NamedTuple):
    character: str
    frames: NDArray[np.int64]
    boxes: NDArray[np.float64]


def read_tracks(path: Path) -> dict[str, dict[str, list[Track]]]:
    """Each movie's tracks, by the pickle's key for their video."""
    movies: dict[str, dict[str, list[Track]]] = {}
    place, total = "its top level", 0
    try:
        for movie, entry in _items(read_pickle(path)):
            place, videos = movie, movies.setdefault(movie, {})
            for key, characters in _items(dict(_items(entry)).get("videos")):
                for character, tracks in _items(characters):
                    place, name = f"{movie}, {key}, {character}", tidy_name(character)
                    if (total := total + sum(1 + len(track) for track in tracks)) > MAX_BOXES:
                        raise UserError(f"{path} holds over {MAX_BOXES:,} boxes: import it a few movies at a time.")
                    videos.setdefault(key, []).extend(_track(name, track) for track in tracks if len(track))
    except (TypeError, ValueError, OverflowError) as error:
        raise UserError(f"{path} does not have the shape of mvad-names.pkl at {place}: {error}.") from None
    return movies


def frame_times(path: Path) -> Result:
    """A job for the parallel map."""
    with Video(path) as video:
        return {"frames": pd.DataFrame({"time": video.times})}


def usable(tracks: list[Track], frames: int, left_out: Counter[str]) -> list[Track]:
    """One video's tracks in order of time, less the boxes that a video of `frames` frames cannot show."""
    kept: list[Track] = []
    for character, numbers, boxes in sorted(tracks, key=lambda track: (track.frames[0], track.character)):
        inside, filled = (numbers >= 0) & (numbers < frames), areas(boxes) > 0
        left_out["boxes on frames that their video does not have"] += int((~inside).sum())
        left_out["empty boxes"] += int((inside & ~filled).sum())
        if (good := inside & filled).any():
            kept.append(Track(character, numbers[good], boxes[good]))
    return _joined(kept)


def box_sheet(tracks: Mapping[str, list[Track]]) -> pd.DataFrame:
    """The rows of `tracks.csv`. A video with no track gets a row with its id alone, so that none is detected in it."""
    numbered = [(video, number, track) for video, own in tracks.items() for number, track in enumerate(own)]
    videos, numbers, flat = zip(*numbered, strict=True)
    lengths = [len(track.frames) for track in flat]
    rows = pd.DataFrame(
        {
            "video": np.repeat(np.array(videos, object), lengths),
            "trajectory": np.repeat(numbers, lengths),
            "frame": np.concatenate([track.frames for track in flat]),
            **dict(zip(FACE, np.concatenate([track.boxes for track in flat]).T, strict=True)),
        }
    )
    return pd.concat([rows, pd.DataFrame({"video": [video for video, own in tracks.items() if not own]})])


def _items(mapping: object) -> Iterator[tuple[str, Any]]:
    if not isinstance(mapping, dict):
        raise TypeError("a dict is missing")
    for key, value in mapping.items():
        if not isinstance(key, str | bytes):
            raise TypeError("a key is not text")
        yield composed(key.decode() if isinstance(key, bytes) else key), value


def _track(character: str, boxes: Any) -> Track:
    if not all(len(box) == 5 and all(isinstance(number, int | float) for number in box) for box in boxes):
        raise ValueError("a track is a list of (frame, x_min, y_min, x_max, y_max)")
    rows = np.array(boxes, float)
    if not (np.abs(rows) < MAX_NUMBER).all() or (rows[:, 0] % 1).any():
        raise ValueError("a frame is not a whole number, or a box is not finite")
    return _ordered(character, rows[:, 0].astype(np.int64), rows[:, 1:])


def _ordered(character: str, frames: NDArray[np.int64], boxes: NDArray[np.float64]) -> Track:
    unique, first = np.unique(frames, return_index=True)
    return Track(character, unique, boxes[first])


def _joined(tracks: list[Track]) -> list[Track]:
    """Join tracks that are overlapping windows on the same boxes: a decision could not tell them apart."""
    joined: list[Track] = []
    holder: dict[tuple[Any, ...], int] = {}
    for track in tracks:
        marks = [(track.character, *row) for row in np.column_stack([track.frames, track.boxes]).tolist()]
        if (place := holder.get(marks[0], len(joined))) < len(joined):
            character, frames, boxes = joined[place]
            joined[place] = _ordered(character, np.r_[frames, track.frames], np.r_[boxes, track.boxes])
        else:
            joined.append(track)
        holder |= dict.fromkeys(marks, place)
    return joined
