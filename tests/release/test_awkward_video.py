"""A box stands on its face, in whatever form the video came and the box leaves."""

import shutil
import xml.etree.ElementTree as ElementTree
from fractions import Fraction

import av
import numpy as np
import pandas as pd
import pytest

from mvad_names.boxes import FACE
from mvad_names.project.preview import find_passage, write_preview
from mvad_names.release.dataset import TrackDataset
from mvad_names.release.export import export
from mvad_names.release.reader import Release
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES, FRAMES
from mvad_names.video.reader import Video

MOVIE, SECOND_CUE = "Café <1>", "film_00.00.02.000-00.00.03.000"
FRAME, SEEN = np.arange(96), np.arange(8, 72)
STEADY, UNEVEN = 40 * FRAME, 40 * FRAME + 300 * (FRAME // 20)  # milliseconds
KINDS = {
    "rotated": {"degrees": 90},
    "upside down": {"degrees": 180},
    "anamorphic": {"aspect": 2},
    "variable rate": {"stamps": UNEVEN},
    "late start": {"start": 1400, "suffix": "ts"},
    "all at once": {"degrees": 270, "aspect": 2, "stamps": UNEVEN, "start": 1400},
}


def square(frame):
    """It jumps, so that a box of any frame nearby misses it."""
    x, y = 8 + 30 * (frame % 5), 30 + 28 * (frame % 3)
    return [x, y, x + 20, y + 20]


def write_film(folder, degrees=0, aspect=1, stamps=STEADY, start=0, suffix="mp4"):
    """A white square on black, 160x120 when upright. Written with PyAV alone, with B-frames."""
    with av.open(str(path := folder / f"film.{suffix}"), "w") as file:
        stream = file.add_stream("libx264", 25, {"crf": "10", "g": "12", "threads": "1"})
        stream.codec_context.width, stream.codec_context.height = (120, 160) if degrees % 180 else (160, 120)
        stream.codec_context.time_base = Fraction(1, 1000)
        stream.codec_context.sample_aspect_ratio = Fraction(aspect) ** (-1 if degrees % 180 else 1)
        stream.set_display_rotation(degrees)
        for frame, stamp in zip(FRAME, stamps, strict=True):
            upright, (x, y, right, bottom) = np.zeros((120, 160, 3), np.uint8), square(frame)
            upright[y:bottom, x:right] = 255
            picture = av.VideoFrame.from_ndarray(np.rot90(upright, -degrees // 90).copy(), "rgb24")
            picture.pts, picture.time_base = int(start + stamp), Fraction(1, 1000)
            file.mux(stream.encode(picture))
        file.mux(stream.encode())
    return path


def extent(mask):
    rows, columns = np.nonzero(mask)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@pytest.mark.parametrize("kind", KINDS)
def test_a_box_is_on_its_face_in_previews_exports_and_crops(kind, footage, repack, tmp_path):
    source = shutil.copytree(footage, tmp_path / "source", ignore=shutil.ignore_patterns("film.mp4"))
    film = write_film(source / MOVIE, **KINDS[kind])
    with Video(film) as video:  # what `ingest` and `frames` record
        facts, times = {"file": f"{MOVIE}/{film.name}", **video.info._asdict()}, video.times
    truth = np.array([square(frame) for frame in SEEN])

    def of_film(**columns):
        return lambda rows: pd.concat([rows[rows.movie != MOVIE], rows[rows.movie == MOVIE].assign(**columns)])

    release = Release(
        repack(
            (VIDEOS, of_film(**facts)),
            (FRAMES, of_film(time=times)),
            (BOXES, of_film(time=times[SEEN], **dict(zip(FACE, truth.T, strict=True)))),
        )
    )

    write_preview(tmp_path / "data", source, find_passage(tmp_path / "data", SECOND_CUE), tmp_path / "preview.mp4")
    stamps = KINDS[kind].get("stamps", STEADY)
    cued, scale = FRAME[(stamps >= 2000) & (stamps < 3000)], np.tile([6, 6 / KINDS[kind].get("aspect", 1)], 2)
    with av.open(str(tmp_path / "preview.mp4")) as file:
        for frame, shown in zip(cued, file.decode(video=0), strict=True):
            assert shown.time == pytest.approx((stamps[frame] - stamps[cued[0]]) / 1000, abs=1e-3)
            red, _, blue = shown.to_ndarray(format="rgb24").astype(int).transpose(2, 0, 1)
            expected = square(frame) * scale
            assert extent(blue > 200)[:2] == pytest.approx(expected[:2], abs=6)
            if frame in SEEN:  # the outline is yellow, and so is the label above it
                yellow = (red - blue > 80) & (np.arange(len(red)) > expected[1] + 4)[:, None]
                assert extent(yellow)[[0, 2, 3]] == pytest.approx(expected[[0, 2, 3]], abs=4)

    export(release, tmp_path / "mot", "mot", [MOVIE])
    mot = np.loadtxt(tmp_path / "mot" / MOVIE / "film/gt/gt.txt", delimiter=",")
    assert mot[:, [0, 2, 3, 4, 5]].tolist() == [[frame + 1, *square(frame)[:2], 20, 20] for frame in SEEN]
    about = set((tmp_path / "mot" / MOVIE / "film/seqinfo.ini").read_text().split())
    assert about >= {"imWidth=160", "imHeight=120", "seqLength=96"}

    export(release, tmp_path / "cvat", "cvat", [MOVIE])
    boxes = ElementTree.parse(tmp_path / "cvat" / MOVIE / "film.xml").iterfind("track/box[@outside='0']")
    found = [[float(box.get(key)) for key in ("frame", "xtl", "ytl", "xbr", "ybr")] for box in boxes]
    assert found == np.column_stack([SEEN, truth]).tolist()

    dataset = TrackDataset(release, source, size=20)
    crops = [dataset[number]["frames"] for number in np.flatnonzero(dataset.index.movie == MOVIE)]
    assert len(crops) == 4 and min(crop.min() for crop in crops) > 200
