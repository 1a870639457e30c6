"""The ten frames that show an event, as JPEGs in one archive."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd
from PIL import Image

from mvad_names.cache import Result
from mvad_names.entities.events import FRAMES, TRAINING, WIDTH, Event
from mvad_names.entities.inputs.windows import Map, frames_in, map_windows, middles
from mvad_names.video.reader import Video

JPEG_QUALITY = 90


def cut_stills(path: Path, work: Sequence[tuple[float | None, float | None, list[int]]]) -> Result:
    """For each window, the wanted ones of its ten frames, at most 720 wide and with square pixels."""
    rows = []
    with Video(path) as video:
        wanted = defaultdict(list)
        for window, (start, end, stills) in enumerate(work):
            frames = frames_in(video.times, start, end)
            for still in stills:
                wanted[frames[middles(len(frames), FRAMES)[still]]].append((window, still))
        shown_width = video.info.width * video.info.pixel_aspect
        scale = min(WIDTH / shown_width, 1)
        width, height = (max(round(scale * side), 1) for side in (shown_width, video.info.height))
        for frame in video.at(wanted):
            jpeg = io.BytesIO()
            Image.fromarray(frame.rgb(width, height)).save(jpeg, "JPEG", quality=JPEG_QUALITY)
            rows += [(window, still, frame.index, jpeg.getvalue()) for window, still in wanted[frame.index]]
    return {"rows": pd.DataFrame(rows, columns=["window", "still", "frame", "jpeg"])}


def still_members(
    events: Iterable[Event], videos: pd.DataFrame, folders: Mapping[str, Path], parallel_map: Map
) -> Iterator[tuple[str, bytes]]:
    """The members of the archive: all ten frames of each event, but for training only those with a box."""

    def wanted(event: Event) -> list[int]:
        return event.frames if event.split == TRAINING else list(range(FRAMES))

    names = set()
    for event, rows in map_windows(cut_stills, filter(wanted, events), wanted, videos, folders, parallel_map):
        for _, still, frame, jpeg in rows.itertuples(index=False):
            if (name := f"{event.window}-{still}-{frame}.jpg") not in names:
                names.add(name)
                yield name, jpeg


class Stills:
    """A member is named `window-still-frame.jpg`: which of the ten it is, then its number in the video."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._archive = zipfile.ZipFile(path)
        self._members: dict[str, dict[int, zipfile.ZipInfo]] = defaultdict(dict)
        for member in self._archive.infolist():
            window, still, _ = member.filename.split("-")
            self._members[window][int(still)] = member

    def __contains__(self, event: Event) -> bool:
        return event.window in self._members

    def member(self, event: Event, still: int) -> zipfile.ZipInfo:
        return self._members[event.window][still]

    def frame(self, event: Event, still: int) -> int:
        return int(self.member(event, still).filename.removesuffix(".jpg").rpartition("-")[2])

    def read(self, event: Event, still: int) -> bytes:
        return self._archive.read(self.member(event, still))
