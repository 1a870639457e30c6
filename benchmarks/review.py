"""How many actions a review takes, and how fast the app answers them.

    python benchmarks/review.py [--demo PROJECT] [--real PROJECT]

A made-up film of 3,000 trajectories is always measured. `--demo` adds a project that was run on a drawn demo.
`--real` measures the noise in a project's embeddings, to compare with the made-up film's. No decision is kept.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from review_movie import MOVIE, write_movie
from threadpoolctl import threadpool_limits

from mvad_names.decisions.log import Log
from mvad_names.demo.truth import true_people
from mvad_names.project.layout import Project
from mvad_names.project.movies import read_movies
from mvad_names.review.session import MentionAnswer, Session
from mvad_names.review.view import View
from mvad_names.tables.faces import CLUSTERS
from mvad_names.tables.tracks import BOXES

GOAL, DOMINANT = 0.99, 0.6
TIGHT_CUT = 0.46  # where clustering stopped on the television series; it leaves twice as many clusters
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# In the page: milliseconds until the frame after `ready()` first holds.
WAIT = """const until = (ready) => new Promise((done) => {
  const look = () => (ready() ? requestAnimationFrame(() => done(performance.now())) : setTimeout(look, 1));
  look();
});"""
OPEN = f"""async (movie) => {{ {WAIT}
  const began = performance.now();
  location.hash = "?movie=" + movie;
  const shown = () => [...document.querySelectorAll(".face img")].slice(0, 30);
  return (await until(() => shown().length && shown().every((image) => image.complete))) - began;
}}"""
ACT = f"""async (key) => {{ {WAIT}
  const began = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", {{ key, bubbles: true }}));
  return (await until(() => document.querySelector("#saved").textContent.startsWith("✓"))) - began;
}}"""


def simulate(project: Project, truth: dict[str, str]) -> dict[str, float]:
    """Answer each first question until 99% of each movie's trajectories have been given their true label.

    Every answer is an action, and so is every face clicked. No run of faces is selected at a stroke, and a proposal
    that is right but unconfirmed does not count as right.
    """
    answers = clicks = 0
    with tempfile.TemporaryDirectory() as scratch, closing(Session(project, Log(Path(scratch)))) as app:
        for movie in app.overview()["movies"]:
            state = app.board(View(reviewer="simulated", movie=movie))
            view = View(reviewer="simulated", movie=movie, token=state["token"])
            true = [truth[trajectory] for trajectory in app.state(movie, view.token).movie.ids]
            while state["progress"]["reviewed"] < GOAL * len(true):
                faces = state["question"]["faces"]
                label = Counter(true[face] for face in faces).most_common(1)[0][0]
                right, strays = ([face for face in faces if (true[face] == label) is same] for same in (True, False))
                state = app.label(view, right, label, strays if len(strays) <= len(right) else [])
                answers, clicks = answers + 1, clicks + min(len(strays), len(right))
    plain = by_cluster(CLUSTERS.read(project.data), truth)
    return {
        "trajectories": len(truth),
        "answers": answers,
        "clicks": clicks,
        "actions": answers + clicks,
        "actions_per_ten": round(10 * (answers + clicks) / len(truth), 2),
        "actions_by_cluster": plain,
        "actions_by_cluster_per_ten": round(10 * plain / len(truth), 2),
    }


def by_cluster(clusters: pd.DataFrame, truth: dict[str, str]) -> int:
    """The fewest actions that reach the same goal by naming whole clusters and moving strays one by one."""
    actions = 0
    for _, rows in clusters.assign(label=clusters["trajectory"].map(truth)).groupby("movie"):
        named = rows.groupby(["cluster", "label"]).size().groupby("cluster").max().sort_values(ascending=False)
        gains = np.concatenate([named, np.ones(len(rows) - named.sum())])
        actions += int(np.searchsorted(gains.cumsum(), GOAL * len(rows))) + 1
    return actions


def noise(data: Path, truth: dict[str, str] | None = None) -> dict[str, list[float]]:
    """The 5th, 25th, 50th, 75th and 95th percentiles of the cosine between two trajectories of characters.

    Without the truth, a face that dominates a clip is taken for the one person whom its caption names.
    """
    cosines = {"same_person": [], "two_people": []}
    for movie in read_movies(data):
        if truth is None:
            named = movie.mentions.dropna(subset="character").drop_duplicates("clip", keep=False)
            rows = movie.presence[movie.presence["prominence"] > DOMINANT].merge(
                named, on="clip", validate="many_to_one"
            )
        else:
            rows = movie.trajectories.assign(character=movie.trajectories["trajectory"].map(truth))
            rows = rows[~rows["character"].isin(["unknown", "wrong"])]
        vectors = movie.evidence.embeddings[movie.evidence.trajectories.get_indexer(rows["trajectory"])]
        person, (one, other) = pd.factorize(rows["character"])[0], np.triu_indices(len(rows), 1)
        pairs, same = (vectors @ vectors.T)[one, other].astype(float), person[one] == person[other]
        cosines["same_person"].append(pairs[same])
        cosines["two_people"].append(pairs[~same])
    return {
        kind: np.percentile(np.concatenate(values), [5, 25, 50, 75, 95]).round(2).tolist()
        for kind, values in cosines.items()
    }


def server_time(project: Project) -> dict[str, int]:
    """Processor milliseconds in the server, at the median of 15 answers. A busy machine changes them little."""
    times = defaultdict(list)

    def timed(case: str, action, *arguments) -> dict:
        began = time.process_time()
        board = action(*arguments)
        times[case].append(1000 * (time.process_time() - began))
        return board

    with threadpool_limits(1), tempfile.TemporaryDirectory() as log, closing(Session(project, Log(Path(log)))) as app:
        board = timed("open", app.board, view := View(reviewer="timed", movie=MOVIE))
        view.token = board["token"]
        for _ in range(15):
            question = board["question"]
            board = timed("faces", app.label, view, question["faces"], question["label"] or "unknown", [])
        view.queue = "someone"
        for case in ["accept_someone", "correct_someone"] * 15:
            question = app.board(view)["question"]
            accepted = MentionAnswer(**question, character=question["label"] or "unknown")
            app.foresee(view, [accepted])
            answer = accepted if case == "accept_someone" else MentionAnswer(**question, character="Another")
            timed(case, app.answer, view, [answer])
    return {case: round(np.median(own)) for case, own in times.items()}


def latency(root: Path) -> dict[str, float]:
    """In Chromium: from the click to the first 30 faces on screen, and from a key to the next question."""
    command = [Path(sys.executable).with_name("mvad-names"), "review", "--no-browser", "--port=0", "--reviewer=timed"]
    timings = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for case in ("open_ms", "reopen_reviewed_ms"):
            with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
                try:
                    page = browser.new_page(viewport={"width": 1440, "height": 900})
                    page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
                    page.wait_for_selector(".movies .progress")
                    timings[case] = round(page.evaluate(OPEN, MOVIE))
                    if case == "open_ms":
                        timings |= _time_actions(page, "faces")
                        page.click("#queues >> text=SOMEONEs")
                        page.wait_for_selector("#someone")
                        timings |= _time_actions(page, "accept_someone") | _time_actions(page, "correct_someone", "9")
                finally:
                    server.terminate()
    return timings


def _time_actions(page, kind: str, key: str = "Enter") -> dict[str, float]:
    times = []
    while len(times) < 25:
        page.wait_for_timeout(1000)  # a reviewer looks before answering
        times.append(page.evaluate(ACT, key if "Accept" in page.inner_text("#prompt .primary") else "u"))
    return {f"{kind}_median_ms": round(np.median(times)), f"{kind}_slowest_ms": round(max(times))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--demo", type=Path)
    parser.add_argument("--real", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-browser", action="store_true", help="leave out the timings in Chromium")
    options = parser.parse_args()
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        project, data = Project(Path(folder)), Path(folder, "data")
        (project.root / "stages").mkdir()
        (project.root / "dvc.yaml").touch()
        shutil.copy(Path(__file__).parents[1] / "params.yaml", folder)
        results["made_up_tight_cut"] = simulate(project, write_movie(data, 3000, options.seed, TIGHT_CUT))
        truth = write_movie(data, 3000, options.seed)
        results["made_up"] = simulate(project, truth) | noise(data, truth)
        results["server_ms"] = server_time(project)
        if not options.no_browser:
            results["latency"] = latency(Path(folder))
    if options.demo:
        project = Project(options.demo.resolve())
        people = true_people(project.source.parent, BOXES.read(project.data))
        results["demo"] = simulate(project, dict(zip(people["trajectory"], people["label"], strict=True)))
    if options.real:
        results["real"] = noise(options.real / "data")
    print(json.dumps(results))


if __name__ == "__main__":
    main()
