"""The `frames` and `track` stages, through the tables that they write."""

import av
import numpy as np
import pandas as pd
import pytest

from mvad_names.boxes import BODY, FACE, iou
from mvad_names.faces.chunked import ChunkedVideo
from mvad_names.faces.jobs import work_on_chunk
from mvad_names.faces.rows import video_rows
from mvad_names.project.tracks import writing_tracks
from mvad_names.tables.tracks import BOXES, CROPS, FRAMES, SHOTS, TRACKS, TRAJECTORIES
from mvad_names.video.jpeg import decode
from mvad_names.video.reader import Video


@pytest.fixture
def tabulate(studio, tmp_path):
    """Runs a video's jobs in this process, and returns the root of the tables."""

    def tabulate(path, chunks, given=None):
        with Video(path) as video:
            chunked = ChunkedVideo("movie", "scene", path.name, "hash", *video.info[:4], video.times, chunks, given)
        results = (work_on_chunk(*job.args) for job in chunked.jobs(path, studio.params, "weights"))
        with writing_tracks(tmp_path) as output:
            output.add("movie", video_rows(chunked, chunked.assemble(results, studio.params)))
        return tmp_path

    return tabulate


@pytest.fixture
def two_shots(studio):
    return [studio.picture((0, 100, 120))] * 70 + [studio.picture((1, 220, 120), seed=1)] * 40


@pytest.mark.parametrize("border", [20, 60, 70, 80])
def test_the_tables_tell_the_same_story_wherever_a_chunk_ends(studio, tabulate, two_shots, border):
    root = tabulate(studio.film(two_shots), [range(border), range(border, 110)])
    spans = [[0, 0, 69], [1, 70, 109]]
    assert SHOTS.read(root)[["shot", "first_frame", "last_frame"]].to_numpy().tolist() == spans
    assert TRAJECTORIES.read(root)[["shot", "first_frame", "last_frame"]].to_numpy().tolist() == spans
    assert TRACKS.read(root)["track"].tolist() == [
        *(f"movie/scene/0/{frame}" for frame in (0, 16, 32, 48)),
        *(f"movie/scene/1/{frame}" for frame in (70, 86)),
    ]
    boxes = BOXES.read(root)
    assert boxes["frame"].tolist() == list(range(110))
    assert np.allclose(boxes["time"], boxes["frame"] / 25)
    assert set(boxes["method"]) == {"mtcnn", "onet", "interpolated"}
    crops = CROPS.read(root).groupby("trajectory")["quality"]
    assert crops.is_monotonic_decreasing.tolist() == [True, True]
    assert crops.size().max() == studio.params.crops


def test_a_body_box_is_a_square_of_three_face_heights_on_the_screen(studio, tabulate):
    pictures = [studio.picture((0, 200, 120), size=(480, 240))[:, ::2].copy()] * 16
    boxes = BOXES.read(tabulate(studio.film(pictures, pixel_aspect=2), [range(16)]))
    (left, top, right, bottom), body = boxes[FACE].iloc[0], boxes[BODY].iloc[0]
    middle, height = (left + right) / 2, bottom - top
    assert np.allclose(body, [middle - 0.75 * height, top, middle + 0.75 * height, top + 3 * height], atol=0.01)


def test_given_boxes_are_kept_whole_and_nothing_else_is_found(studio, tabulate, two_shots):
    rows = [("wall", 60, 10, 10, 50, 50), ("wall", 80, 30, 10, 70, 50), ("wall", 500, 0, 0, 9, 9)]
    rows += [("brief", 3, *studio.face(100, 120)), ("outside", 100, 400, 10, 440, 50)]
    given = pd.DataFrame(rows, columns=["trajectory", "frame", *FACE])
    root = tabulate(studio.film(two_shots), [range(65), range(65, 110)], given)
    boxes = BOXES.read(root).set_index("frame")
    assert TRAJECTORIES.read(root)[["first_frame", "last_frame"]].to_numpy().tolist() == [[3, 3], [60, 80], [100, 100]]
    assert boxes.loc[70, FACE].tolist() == [20, 10, 60, 50]
    assert boxes.index[boxes["method"] == "given"].tolist() == [3, 60, 80, 100]
    assert TRACKS.read(root)["first_frame"].tolist() == [60]
    assert SHOTS.read(root)["first_frame"].tolist() == [0, 70]
    face, wall, _ = (decode(jpeg).astype(int) for jpeg in CROPS.read(root).groupby("trajectory")["jpeg"].first())
    assert np.ptp(face[60:100, 60:100], axis=2).mean() < 3 < np.ptp(wall, axis=2).mean()  # the photographs are grey


def test_one_lost_frame_in_a_thousand_is_borne_and_told(studio, tmp_path):
    path = studio.film([studio.picture(size=(64, 48))] * 1000)
    with av.open(str(path)) as file, path.open("r+b") as raw:
        sample = file.streams.video[0].index_entries[999]
        raw.seek(sample.pos)
        raw.write(b"\xff" * sample.size)
    chunked = ChunkedVideo(
        "movie", "scene", path.name, "hash", 64, 48, 1, 25, np.arange(1000) / 25, [range(970, 1000)], None
    )
    results = (work_on_chunk(*job.args) for job in chunked.jobs(path, studio.params, "weights"))
    list(chunked.assemble(results, studio.params))
    assert pd.concat(chunked.damage)[["cause", "frame"]].to_numpy().tolist() == [["a picture is corrupt", 999]]


@pytest.mark.slow
def test_a_video_that_proves_corrupt_near_its_end_leaves_the_index(studio, tmp_path, new_project):
    (tmp_path / "source/movie").mkdir(parents=True)
    studio.film([studio.picture(size=(64, 48))] * 20, "source/movie/sound.mp4")
    path = studio.film([studio.picture(size=(64, 48))] * 500, "source/movie/corrupt.mp4")
    with av.open(str(path)) as file, path.open("r+b") as raw:
        for sample in file.streams.video[0].index_entries[480:]:
            raw.seek(sample.pos)
            raw.write(b"\xff" * sample.size)
    project = new_project(tmp_path / "source")
    project.set("frames", {"seconds": 0, "keyframes_only": False, "size": 64})
    project.run("python", "stages/ingest.py")
    assert "Skipped movie/corrupt.mp4" in project.run("python", "stages/frames.py").stdout
    assert set(FRAMES.read(project.data)["video"]) == {"sound"}


def test_mil_keeps_the_face_of_faceocc2_behind_its_book(shared_data, tabulate):
    root = tabulate(shared_data / "faceocc2/faceocc2.webm", [range(700), range(700, 812)])
    pairs = pd.read_csv(shared_data / "faceocc2/faces.csv").merge(BOXES.read(root), on="frame", suffixes=("_true", ""))
    hits = pairs[iou(pairs[FACE], pairs[[f"{side}_true" for side in FACE]]) > 0.5]
    assert hits["frame"].nunique() >= 0.93 * 812
    assert (hits["method"] == "mil").sum() > 20


@pytest.mark.slow
def test_one_worker_and_two_write_the_same_bytes(studio, two_shots, tmp_path, new_project):
    (tmp_path / "source/movie").mkdir(parents=True)
    swaying = [studio.picture((2, 50 + 10 * np.sin(frame / 9), 40, 70), size=(96, 80)) for frame in range(1500)]
    studio.film(swaying, "source/movie/long.mp4")
    studio.film(two_shots, "source/movie/short.mp4")
    written = []
    for workers in "12":
        project = new_project(tmp_path / "source")
        project.repro("track", env={"MVAD_NAMES_WORKERS": workers})
        files = sorted(path for stage in ("frames", "track") for path in (project.data / stage).rglob("*"))
        written.append([path.read_bytes() for path in files if path.is_file()])
    assert written[0] == written[1]
    assert TRAJECTORIES.read(project.data)["last_frame"].tolist() == [1499, 69, 109]
