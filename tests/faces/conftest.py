"""Scenes of photographs from the ORL database (AT&T Laboratories Cambridge), in which every face's place is known."""

import cv2
import numpy as np
import pytest

from mvad_names.boxes import around, iou
from mvad_names.faces.jobs import track_chunk
from mvad_names.faces.stitch import Stitcher
from mvad_names.params.tracks import TrackParams
from mvad_names.video.chunks import CHUNK_FRAMES, chunks
from mvad_names.video.writer import write_video


class Studio:
    """A person is placed by the centre of their photograph and its height; a photograph is 92x112."""

    def __init__(self, strips, folder, params):
        self._photos = [cv2.imread(str(strip))[:, :92] for strip in strips]
        self._folder, self.params = folder, params

    def picture(self, *people, size=(320, 240), seed=0):
        """`people` are (number, x, y) or (number, x, y, height), the last in front. `seed` picks the backdrop."""
        backdrop = np.random.default_rng(seed).integers(40, 130, (6, 8, 3), np.uint8)
        picture = cv2.resize(backdrop, size)
        for number, x, y, *height in people:
            scale = (height or [112])[0] / 112
            place = np.array([[scale, 0, x - 46 * scale], [0, scale, y - 56 * scale]])
            cv2.warpAffine(self._photos[number], place, size, dst=picture, borderMode=cv2.BORDER_TRANSPARENT)
        return picture

    def face(self, x, y, height=112):
        """Where the face of such a photograph lies, brow to chin."""
        return around([x, y + 0.08 * height], [0.62 * height, 0.78 * height])

    def film(self, pictures, name="scene.mp4", **options):
        write_video(self._folder / name, pictures, 25, preset="ultrafast", **options)
        return self._folder / name

    def track(self, pictures, chunk_frames=CHUNK_FRAMES, pixel_aspect=1, **changes):
        path, params = self.film(pictures, pixel_aspect=pixel_aspect), self.params.model_copy(update=changes)
        stitcher = Stitcher(params)
        parts = chunks(np.zeros(len(pictures), bool), chunk_frames)
        return [found for chunk in parts for found in stitcher.add(track_chunk(path, chunk, params))]

    def lies_on(self, trajectory, place):
        """Whether every box is on the photograph that `place(frame)` locates."""
        frames = range(trajectory.first, trajectory.last + 1)
        return iou(trajectory.boxes_at(frames), [self.face(*place(frame)) for frame in frames]).min() > 0.45


@pytest.fixture
def studio(shared_data, tmp_path, defaults):
    return Studio(sorted((shared_data / "orl").glob("*.png")), tmp_path, defaults(TrackParams))
