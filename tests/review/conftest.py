"""A small made-up project, written as the stages would write it, and a reviewer who talks to the app."""

import re
import subprocess
from contextlib import ExitStack, closing

import av
import cv2
import numpy as np
import pandas as pd
import pytest
from starlette.testclient import TestClient

from mvad_names.boxes import BODY, FACE
from mvad_names.project.decisions import snapshot
from mvad_names.review.app import create_app
from mvad_names.review.session import Session
from mvad_names.tables import captions, faces, source, tracks

FRAMES, FPS = 48, 24
# Face n is alone in video n. Ana's faces fall in two clusters, and the last of Ben's cluster is really Ana.
PEOPLE = ["Ana"] * 24 + ["Ben"] * 22 + ["Ana"] + ["Ana"] * 2 + ["extra"]
CLUSTERS = [0] * 24 + [1] * 23 + [2] * 2 + [3]


def write_tables(data, shift=0, sentence=" waves at Cy."):
    """`shift` moves every box, as another tracker would."""
    rng = np.random.default_rng(0)
    videos = [f"v{number:02d}" for number in range(len(PEOPLE))]
    rows = pd.DataFrame({"movie": "Film", "video": videos, "clip": videos, "sha256": [f"hash-{v}" for v in videos]})
    rows["trajectory"] = "Film/" + rows["video"] + "/0"
    box = dict(zip(FACE + BODY, np.tile([40 + shift, 20, 80 + shift, 60], 2), strict=True))
    span = {"first_frame": 0, "last_frame": FRAMES - 1, "start": 0.0, "end": (FRAMES - 1) / FPS}
    frames = rows.merge(pd.DataFrame({"frame": range(FRAMES), "time": np.arange(FRAMES) / FPS}), how="cross")
    looks = np.eye(16)[pd.factorize(np.array(PEOPLE))[0]] + rng.normal(0, 0.08, (len(rows), 16))
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    said = rows.assign(caption=0, character=PEOPLE, text=[name + sentence for name in PEOPLE])[:-1]
    jpeg = cv2.imencode(".jpg", np.full((16, 16, 3), 128, np.uint8))[1].tobytes()
    picture = {"width": 160, "height": 96, "pixel_aspect": 1, "fps": FPS, "duration": FRAMES / FPS}
    for table, content in (
        (source.VIDEOS, rows.assign(file="Film/" + rows["video"] + ".avi", **picture)),
        (captions.CLIPS, rows.assign(position=rows.index)),
        (captions.CAPTIONS, said),
        (captions.MENTIONS, said.assign(start=0, end=3, origin="auto")),
        (captions.CHARACTERS, said.drop_duplicates("character")),
        (tracks.FRAMES, frames),
        (tracks.BOXES, frames.assign(**box)),
        (tracks.TRAJECTORIES, rows.assign(**box, **span, score=1)),
        (tracks.CROPS, rows.assign(jpeg=jpeg, landmarks=None, person_jpeg=None, person_face=None, backdrop=None)),
        (faces.EMBEDDINGS, rows.assign(embedding=list(looks))),
        (faces.CLUSTERS, rows.assign(cluster=[f"Film/{number}" for number in CLUSTERS])),
        (faces.CUTS, rows[:1].assign(distance=0.4)),
    ):
        table.write(data, content.assign(**{name: None for name in table.columns if name not in content}))
    for table in (source.PORTRAITS, captions.NAMED_PORTRAITS, captions.SPLIT, faces.PORTRAIT_EMBEDDINGS):
        table.write(data, table.empty())
    snapshot(data / "review", data, rows)


class Tab:
    """What one page does: it keeps its view, and the state that it was last given."""

    def __init__(self, client, reviewer):
        self.client, self.view = client, {"reviewer": reviewer, "movie": "Film"}
        self.look()

    def look(self, **change):
        self.view |= change
        self.state = self.client.get("/api/board", params=self.view).raise_for_status().json()
        self.view["edition"] = self.state["edition"]
        return self.state

    def send(self, action, **fields):
        return self.client.post(f"/api/{action}", json={"view": self.view, **fields})

    def do(self, action, **fields):
        self.state = self.send(action, **fields).raise_for_status().json()
        return self.state

    def get(self, path, face):
        return self.client.get(path, params={"movie": "Film", "edition": self.view["edition"], "face": face})


@pytest.fixture
def made_up(tmp_path):
    """A project's root. Its source is `movies/`, with no video in it yet."""
    write_tables(tmp_path / "data")
    (tmp_path / "stages").mkdir()
    (tmp_path / "dvc.yaml").touch()
    (tmp_path / "params.yaml").write_text("source: movies\n")
    return tmp_path


@pytest.fixture
def first_video(made_up):
    """Face 0's video, in a codec that browsers lack. Each frame is 5 brighter than the one before."""
    (made_up / "movies/Film").mkdir(parents=True)
    with av.open(made_up / "movies/Film/v00.avi", "w") as file:
        stream = file.add_stream("mpeg4", FPS, width=160, height=96)
        for frame in range(FRAMES):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((96, 160, 3), 5 * frame, np.uint8), "rgb24")))
        file.mux(stream.encode())


@pytest.fixture
def rewrite(made_up):
    return lambda **changes: write_tables(made_up / "data", **changes)


@pytest.fixture
def couple(made_up):
    """Faces 0 and 24 are all there is. They share the first video, whose caption names both Ana and Ben."""
    data = made_up / "data"
    for table in (tracks.TRAJECTORIES, tracks.BOXES, tracks.CROPS, faces.EMBEDDINGS, faces.CLUSTERS):
        rows = table.read(data)
        rows = rows[rows["trajectory"].isin(["Film/v00/0", "Film/v24/0"])]
        table.write(data, rows.assign(video="v00", sha256="hash-v00"))
    captions.CAPTIONS.write(data, captions.CAPTIONS.read(data, clip="v00").assign(text="Ana and Ben wave."))
    both = captions.MENTIONS.read(data).iloc[[0, 24]]
    captions.MENTIONS.write(data, both.assign(clip="v00", start=[0, 8], end=[3, 11]))


@pytest.fixture
def start_app(made_up):
    """`start_app()` is a client of a newly started app."""
    with ExitStack() as stack:

        def start():
            session = Session(made_up / "data", made_up / "data/review", made_up / ".cache/review")
            app = create_app(stack.enter_context(closing(session)), made_up / "movies")
            return TestClient(app, base_url="http://127.0.0.1:8765")

        yield start


@pytest.fixture
def open_tab(start_app):
    client = start_app()
    return lambda reviewer="Rae": Tab(client, reviewer)


@pytest.fixture
def serve():
    """`serve(root)` runs `mvad-names review` there, and returns its process and its address."""
    processes = []

    def start(root, *options):
        command = ["mvad-names", "review", "--no-browser", "--port", "0", *options]
        processes.append(subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True))
        return processes[-1], re.search(r"http://\S+", processes[-1].stdout.readline())[0]

    yield start
    for process in processes:
        process.kill()
        process.communicate()
