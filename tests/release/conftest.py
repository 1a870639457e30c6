"""A small run, written out as the stages would leave it, and its release.

HEIST has two clips. In DVS1, Ana (frames 0-35) and an extra (4-19). In DVS2, one trajectory that review split into
Ana (0-19) and Bo (20-47), and a lamp taken for a face. `Café <1>` is one film with two cues, and a caption whose video
is missing.
"""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from mvad_names import boxes
from mvad_names.files import sha256
from mvad_names.project.release import release_movies
from mvad_names.release.manifest import Provenance
from mvad_names.release.pack import pack
from mvad_names.tables import captions, naming, source, tracks
from mvad_names.video.writer import write_video

FPS, WIDTH, HEIGHT = 24, 160, 120
CAFE, ZOE = "Café <1>", 'Zoë "Z" & Co'
VIDEOS = [("HEIST", "HEIST_DVS1", 40), ("HEIST", "HEIST_DVS2", 48), (CAFE, "film", 96)]
CUES = ["film_00.00.00.000-00.00.01.000", "film_00.00.02.000-00.00.03.000"]
# video, number, first and last frame, left edge at frame 0, label, origin, reviewers
FACES = [
    ("HEIST_DVS1", 0, 0, 35, 10, "Ana", "review", 2),
    ("HEIST_DVS1", 1, 4, 19, 100, "unknown", "auto", 0),
    ("HEIST_DVS2", 0, 0, 47, 20, "Bo", "review", 1),
    ("HEIST_DVS2", 1, 0, 15, 110, "wrong", "review", 1),
    ("film", 0, 8, 71, 30, ZOE, "auto", 0),
]
# movie, clip, the caption in pieces (a pair is a mention's words and its character), split
CAPTIONS = [
    ("HEIST", "HEIST_DVS1", [("Ana", "Ana"), " waves at ", ("Bo", "Bo"), "."], "train"),
    ("HEIST", "HEIST_DVS2", [("Bo", "Bo"), " follows ", ("SOMEONE", None), "."], "test"),
    (CAFE, CUES[0], [("Zoë", ZOE), " sits."], "train"),
    (CAFE, CUES[1], ["Rain falls."], None),
    (CAFE, "lost", [("Max", "Max"), " leaves."], "val"),
]
ABOUT = {
    "name": "heists",
    "version": "1.2.0",
    "license": "cc-by-nc-4.0",
    "code": {"version": "0.1.0", "stages": {"track": "c0de"}},
    "parameters": {"split": {"seed": 0}},
    "weights": {"face": {"kind": "vggface2", "sha256": "face"}},
    "skipped": {"files": 1, "faults": 2},
}


def face_box(left, frame):
    """20 pixels square, moving right by half a pixel a frame."""
    return [left + frame / 2, 30, left + frame / 2 + 20, 50]


@pytest.fixture(scope="session")
def footage(tmp_path_factory):
    """Black videos, in which each face is a square as bright as 60 plus twice the frame's number."""
    root = tmp_path_factory.mktemp("footage")
    for movie, video, count in VIDEOS:
        frames = np.zeros((count, HEIGHT, WIDTH, 3), np.uint8)
        for _, _, first, last, left, *_ in (face for face in FACES if face[0] == video):
            for frame in range(first, last + 1):
                x, y, right, bottom = map(int, face_box(left, frame))
                frames[frame, y:bottom, x : right + 1] = 60 + 2 * frame
        (root / movie).mkdir(exist_ok=True)
        write_video(root / movie / f"{video}.mp4", frames, FPS, crf=1)
    return root


def write(root, table, rows):
    table.write(root, pd.DataFrame(rows).reindex(columns=list(table.columns)))


def write_videos(root, footage):
    videos, frames = [], []
    for movie, video, count in VIDEOS:
        file = f"{movie}/{video}.mp4"
        shape = {"width": WIDTH, "height": HEIGHT, "pixel_aspect": 1, "fps": FPS, "duration": count / FPS}
        videos.append({"movie": movie, "video": video, "file": file, "sha256": sha256(footage / file), **shape})
        frames += [{"movie": movie, "video": video, "frame": frame, "time": frame / FPS} for frame in range(count)]
    write(root, source.VIDEOS, videos)
    write(root, tracks.FRAMES, frames)


def write_faces(root):
    faces, cut, seen = [], [], []
    for video, number, first, last, left, label, origin, reviewers in FACES:
        movie = CAFE if video == "film" else "HEIST"
        ids = {"movie": movie, "video": video, "trajectory": f"{movie}/{video}/{number}"}
        decided = {"label": label, "train_label": label, "origin": origin, "reviewers": reviewers, "confidence": 0.75}
        faces.append(ids | decided | {"first_frame": first, "last_frame": last})
        cut += [ids | {"track": f"{ids['trajectory']}/{at}", "first_frame": at} for at in range(first, last - 14, 16)]
        for frame in range(first, last + 1):
            box = face_box(left, frame)
            corners = dict(zip(boxes.FACE + boxes.BODY, [*box, *boxes.body(box)], strict=True))
            seen.append(ids | corners | {"frame": frame, "time": frame / FPS, "method": "onet"})
    for table, rows in (
        (tracks.TRAJECTORIES, faces),
        (naming.LABELS, faces),
        (tracks.TRACKS, cut),
        (tracks.BOXES, seen),
    ):
        write(root, table, rows)
    cues = {8: CUES[0], 40: CUES[1], 56: CUES[1]}
    shown = [row | {"clip": cues.get(row["first_frame"]) if row["movie"] == CAFE else row["video"]} for row in cut]
    write(root, naming.CLIP_TRACKS, [row for row in shown if row["clip"]])
    split = {"movie": "HEIST", "trajectory": "HEIST/HEIST_DVS2/0"}
    first = split | {"first_frame": 0, "last_frame": 19, "label": "Ana", "reviewers": 2}
    write(root, naming.PARTS, [first, split | {"first_frame": 20, "last_frame": 47, "label": "Bo", "reviewers": 1}])


def write_captions(root):
    clips, mentions = [], []
    for position, (movie, clip, pieces, split) in enumerate(CAPTIONS):
        row = {"movie": movie, "clip": clip, "caption": 0, "text": "", "someone": "", "tagged": ""}
        for piece in pieces:
            words, character = (piece, None) if isinstance(piece, str) else piece
            plain = words if isinstance(piece, str) else "SOMEONE"
            if not isinstance(piece, str):
                span = {"start": len(row["text"]), "end": len(row["text"]) + len(words)}
                mentions.append(row | span | {"character": character, "verb": "act", "origin": "auto"})
            row["text"] += words
            row["someone"] += plain
            row["tagged"] += f"SOMEONE<{character}>" if character else plain
        window = (
            {"video": "film", "start": 2 * CUES.index(clip), "end": 2 * CUES.index(clip) + 1} if clip in CUES else {}
        )
        clips.append(row | {"video": clip if movie == "HEIST" else None, "position": position, "split": split} | window)
    write(root, captions.CLIPS, clips)
    write(root, captions.SOMEONE_CAPTIONS, clips)
    write(root, captions.SPLIT, [clip for clip in clips if clip["split"]])
    write(root, captions.MENTIONS, mentions)
    write(root, captions.CHARACTERS, [{"movie": "HEIST", "character": name} for name in ("Ana", "Bo", "Cy")])
    write(root, naming.NAMES, [mentions[3] | {"character": "Ana", "confidence": 0.5, "written": False}])
    tried = {"people": 2, "method": "frequent", "guess": "Ana", "right": 0.0}
    write(root, naming.PREDICTIONS, [mentions[2] | tried, mentions[5] | tried | {"people": 0, "right": 1.0}])
    linked = [(0, "HEIST/HEIST_DVS1/0", (0, 16)), (2, "HEIST/HEIST_DVS2/0", (0, 16, 32)), (4, f"{CAFE}/film/0", (8,))]
    links = [mentions[n] | {"trajectory": face, "track": f"{face}/{at}"} for n, face, starts in linked for at in starts]
    write(root, naming.LINKS, links)


@pytest.fixture(scope="session")
def run_tables(tmp_path_factory, footage):
    root = tmp_path_factory.mktemp("run")
    write_videos(root, footage)
    write_faces(root)
    write_captions(root)
    return root


@pytest.fixture(scope="session")
def packed(tmp_path_factory, run_tables):
    """The release's folder. Not to be changed."""
    root = tmp_path_factory.mktemp("packed") / "release"
    pack(root, release_movies(run_tables), Provenance(**ABOUT), naming.PREDICTIONS.read(run_tables))
    return root


@pytest.fixture
def copy(packed, tmp_path):
    return shutil.copytree(packed, tmp_path / "copy")


@pytest.fixture
def repack(run_tables, tmp_path):
    """Make a release of the run after `edits`: pairs of a table and a function of its rows."""

    def make(*edits, **about):
        data = shutil.copytree(run_tables, tmp_path / "data", dirs_exist_ok=True)
        for table, edit in edits:
            table.write(data, edit(table.read(data)))
        shutil.rmtree(tmp_path / "release", ignore_errors=True)
        pack(tmp_path / "release", release_movies(data), Provenance(**ABOUT | about), naming.PREDICTIONS.read(data))
        return tmp_path / "release"

    return make


@pytest.fixture
def cli():
    def run(*arguments, cwd=None):
        command = [sys.executable, "-c", "from mvad_names.cli.main import main; main()", *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, encoding="utf-8")

    return run
