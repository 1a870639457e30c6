"""A small made-up project, written as the stages would write it, and a reviewer who talks to the app."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack, closing, contextmanager

import av
import cv2
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

from mvad_names.boxes import BODY, FACE
from mvad_names.decisions.log import Log
from mvad_names.project.decisions import snapshot
from mvad_names.project.layout import Project
from mvad_names.review.app import create_app
from mvad_names.review.session import Session
from mvad_names.tables import captions, faces, review, source, tracks

PATIENCE_MS = 60_000
OFFLINE = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
MENTIONS, CHARACTERS, *UNSEEN = map(review.as_found, review.PEOPLE)
FRAMES, FPS = 48, 24
# Face n is alone in video n. Ana's faces fall in two clusters, and the last of Ben's cluster is really Ana.
PEOPLE = ["Ana"] * 24 + ["Ben"] * 22 + ["Ana"] + ["Ana"] * 2 + ["extra"]
CLUSTERS = [0] * 24 + [1] * 23 + [2] * 2 + [3]


def write_tables(data, shift=0, sentence=" waves at Cy.", hidden=()):
    """`shift` moves every box, as another tracker would. The captions of the faces in `hidden` say SOMEONE."""
    rng = np.random.default_rng(0)
    videos = [f"v{number:02d}" for number in range(len(PEOPLE))]
    rows = pd.DataFrame({"movie": "Film", "video": videos, "clip": videos, "sha256": [f"hash-{v}" for v in videos]})
    rows["trajectory"] = "Film/" + rows["video"] + "/0"
    box = dict(zip(FACE + BODY, np.tile([40 + shift, 20, 80 + shift, 60], 2), strict=True))
    span = {"first_frame": 0, "last_frame": FRAMES - 1, "start": 0.0, "end": (FRAMES - 1) / FPS}
    frames = rows.merge(pd.DataFrame({"frame": range(FRAMES), "time": np.arange(FRAMES) / FPS}), how="cross")
    looks = np.eye(16)[pd.factorize(np.array(PEOPLE))[0]] + rng.normal(0, 0.08, (len(rows), 16))
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    words = pd.Series(PEOPLE).mask(rows.index.isin(hidden), "SOMEONE")
    said = rows.assign(caption=0, character=words.mask(words == "SOMEONE"), text=words + sentence, end=words.str.len())
    said = said[words != "extra"]
    jpeg = cv2.imencode(".jpg", np.full((16, 16, 3), 128, np.uint8))[1].tobytes()
    picture = {"width": 160, "height": 96, "pixel_aspect": 1, "fps": FPS, "duration": FRAMES / FPS}
    for table, content in (
        (source.VIDEOS, rows.assign(file="Film/" + rows["video"] + ".avi", **picture)),
        (captions.CLIPS, rows.assign(position=rows.index)),
        (captions.CAPTIONS, said),
        (MENTIONS, said.assign(start=0, origin="auto", role="subject")),
        (CHARACTERS, said.dropna(subset="character").drop_duplicates("character")),
        (tracks.FRAMES, frames),
        (tracks.BOXES, frames.assign(**box)),
        (tracks.TRAJECTORIES, rows.assign(**box, **span, score=1)),
        (tracks.CROPS, rows.assign(jpeg=jpeg, landmarks=None, person_jpeg=None, person_face=None, backdrop=None)),
        (faces.EMBEDDINGS, rows.assign(embedding=list(looks))),
        (faces.CLUSTERS, rows.assign(cluster=[f"Film/{number}" for number in CLUSTERS])),
        (faces.CUTS, rows[:1].assign(distance=0.4)),
    ):
        table.write(data, content.assign(**{name: None for name in table.columns if name not in content}))
    for table in (source.PORTRAITS, *UNSEEN, captions.CAST, captions.SPLIT, faces.PORTRAIT_EMBEDDINGS):
        table.write(data, table.empty())
    snapshot(data / "review", data, rows)


class Tab:
    """What one page does: it keeps its view, and the state that it was last given."""

    def __init__(self, client, reviewer):
        self.client, self.view = client, {"reviewer": reviewer, "movie": "Film"}
        self.look()

    def look(self, **change):
        self.view |= change
        return self._take(self.client.get("/api/board", params=self.view))

    def _take(self, response):
        self.state = response.raise_for_status().json()
        self.view |= {"token": self.state["token"], "knows": self.state["knows"]}
        return self.state

    def send(self, action, **fields):
        return self.client.post(f"/api/{action}", json={"view": self.view, **fields})

    def do(self, action, **fields):
        return self._take(self.send(action, **fields))

    def answer(self, question, **meaning):
        return self.do("mentions", answers=[question | meaning])

    def get(self, path, face):
        return self.client.get(path, params={"movie": "Film", "token": self.view["token"], "face": face})


@pytest.fixture
def made_up(tmp_path):
    """A project's root. Its source is `movies/`, with no video in it yet."""
    write_tables(tmp_path / "data")
    (tmp_path / "stages").mkdir()
    (tmp_path / "dvc.yaml").touch()
    (tmp_path / "params.yaml").write_text("source: movies\nannotate: {confidence: 0.7, reviewers: 1}\n")
    return tmp_path


@pytest.fixture
def first_video(made_up):
    """Face 0's video, in codecs that browsers lack. Each frame is 5 brighter than the last. A tone starts at 1 s."""
    (made_up / "movies/Film").mkdir(parents=True)
    with av.open(made_up / "movies/Film/v00.avi", "w") as file:
        stream = file.add_stream("mpeg4", FPS, width=160, height=96)
        sound = file.add_stream("pcm_s16le", 8000, layout="mono")
        tone = np.r_[np.zeros(8000), 9000 * np.sin(np.arange(8000) / 3)].astype(np.int16)
        for first in range(0, len(tone), 800):
            samples = av.AudioFrame.from_ndarray(tone[None, first : first + 800], "s16", "mono")
            samples.sample_rate, samples.pts = 8000, first
            file.mux(sound.encode(samples))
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
    both = MENTIONS.read(data).iloc[[0, 24]]
    MENTIONS.write(data, both.assign(clip="v00", start=[0, 8], end=[3, 11]))


@pytest.fixture
def start_app(made_up):
    """`start_app()` is a client of a newly started app."""
    with ExitStack() as stack:

        def start():
            session = Session(Project(made_up), Log(made_up / "data/review"))
            app = create_app(stack.enter_context(closing(session)))
            return TestClient(app, base_url="http://127.0.0.1:8765")

        yield start


@pytest.fixture
def open_tab(start_app):
    client = start_app()
    return lambda reviewer="Rae": Tab(client, reviewer)


@pytest.fixture(scope="module")
def serve():
    """`serve(root)` runs `mvad-names review` there, in place of the last one, and returns its process and address."""
    processes = []

    def stop():
        while processes:
            processes[-1].kill()
            processes.pop().communicate()

    def start(root, *options):
        stop()
        command = ["mvad-names", "review", "--no-browser", "--port", "0", *options]
        processes.append(subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True))
        return processes[-1], re.search(r"http://\S+", processes[-1].stdout.readline())[0]

    yield start
    stop()


class Reviewer:
    """A person at a browser, who looks at each question before answering."""

    def __init__(self, page):
        self.page, self.find = page, page.locator

    def look(self):
        expect(self.find("#board.unseen")).to_have_count(0)

    def press(self, *keys):
        self.look()
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, selector, text=None, **options):
        self.look()
        self.page.locator(selector, has_text=text).first.click(**options)

    def choose(self, name):
        self.find("#picker input").fill(name)
        self.page.keyboard.press("Enter")

    def sees(self, selector, text):
        expect(self.find(selector)).to_contain_text(text)

    def saved(self, text):
        self.sees("#saved", text)

    def turn_to(self, tab):
        self.click(".rail nav button", start := re.compile(f"^{tab}"))
        expect(self.page.locator(".rail nav [aria-current=true]", has_text=start)).to_be_visible()


@pytest.fixture(scope="session")
def find_browser():
    def find(*programs):
        if not (path := next(filter(None, map(shutil.which, programs)), None)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{programs[0]} is not on PATH")
        return path

    return find


@pytest.fixture(scope="module")
def launch(find_browser):
    """`launch()` is a context with a `Reviewer` in Chromium. No script may fail, and no request go anywhere else."""
    path = find_browser("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)

    @contextmanager
    def start():
        with playwright.chromium.launch(executable_path=path, args=OFFLINE) as browser:
            page, faults = browser.new_page(), []
            page.set_default_timeout(PATIENCE_MS)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent))
            yield Reviewer(page)
        assert not faults

    with sync_playwright() as playwright:
        yield start


@pytest.fixture
def rae(launch):
    with launch() as reviewer:
        yield reviewer
