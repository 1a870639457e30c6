"""The report of a real run, as `stages/report.py` writes it."""

import html
import json
import re
import shutil

import pandas as pd
import pytest

import mvad_names
from mvad_names.boxes import FACE
from mvad_names.decisions.log import Log
from mvad_names.decisions.records import CastChange, mark_face
from mvad_names.tables.captions import MENTIONS
from mvad_names.tables.naming import ACCURACY, LABELS, NAMED_CAPTIONS, NAMES
from mvad_names.tables.review import UNMATCHED_FACES
from mvad_names.tables.source import skipped

pytestmark = pytest.mark.slow

MARKUP = "<script>alert(1)</script>"


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<i>.*?</i>|<[^>]+>", " ", page)).split())


def report(project):
    project.run("python", "stages/release.py")
    printed = project.run("python", "stages/report.py").stdout
    return printed, (project.data / "report.html").read_text(encoding="utf-8")


def test_the_page_shows_the_run_loads_nothing_and_is_the_same_each_time(project, finished_project):
    printed, page = report(project)
    text = text_of(page)
    assert printed.split()[-1] == str(project.data / "report.html")
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)"', page))
    assert str(project.root) not in page
    assert page == report(finished_project.copy(project.root.with_name("elsewhere")))[1]

    characters = set(LABELS.read(project.data).label) - {"unknown", "wrong"}
    for character in characters:
        assert re.search(rf'<h4><span>{character}</span>.*?</h4>\s*<div class="faces"><img src="data:', page, re.DOTALL)
    assert characters
    filled = NAMES.read(project.data).dropna(subset="character").merge(NAMED_CAPTIONS.read(project.data)).text
    assert len(filled) and all(re.sub(r"\W", "", caption) in re.sub(r"\W", "", text) for caption in filled)
    scores = ACCURACY.read(project.data, split="test", subset="all", group="all").set_index("method").accuracy
    assert f"Most prominent face {scores['prominent']:.0%}" in text
    stand_in = json.loads((project.data / "models/face.json").read_text())["kind"] == "stand-in"
    assert ("A stand-in described" in text) == ("Stand-in" in printed) == stand_in


def test_the_page_says_why_faces_have_no_name_and_what_to_do_until_all_are_reviewed(project):
    labels = LABELS.read(project.data).assign(label="unknown", origin="auto", guess="Ama", guess_confidence=0.46)
    NAMES.write(project.data, NAMES.read(project.data).assign(confidence=1.0, written=True))
    LABELS.write(project.data, labels.assign(toss_up=True))
    text = text_of(report(project)[1])
    assert "Toss-up" in text and "Ama?" not in text

    LABELS.write(project.data, labels.assign(toss_up=False))
    printed, page = report(project)
    assert "Ama? only 46% sure" in text_of(page) and f"Name {len(labels)} unknown faces" in printed

    LABELS.write(project.data, labels.assign(origin="review", reviewers=1))
    printed, page = report(project)
    assert "Every face has been reviewed" in text_of(page) and "Outside the cast reviewed" in text_of(page)
    assert "mvad-names review" not in printed and "Ama?" not in page


def test_the_page_agrees_with_the_release_after_a_split_and_a_merge(project):
    before = mvad_names.load(project.data / "release")
    tables, unsplit = before.movie(movie := before.movies[0]), len(before.trajectories)
    kept, merged = tables.characters.nlargest(2, "tracks").character
    longest = tables.boxes.trajectory.value_counts().index[0]
    boxes = tables.boxes[tables.boxes.trajectory == longest]
    video = tables.videos.set_index("video").loc[boxes.video.iloc[0]]
    halves = [(kept, boxes[: len(boxes) // 2]), ("Newcomer", boxes[len(boxes) // 2 :])]
    faces = [mark_face(label, video.name, video.sha256, rows.time, rows[FACE]) for label, rows in halves]
    log = Log(project.data / "review")
    log.append("Reviewer", movie, faces=faces)
    log.append("Reviewer", movie, cast=CastChange(character=merged, becomes=kept))
    project.repro()

    release, text = (
        mvad_names.load(project.data / "release"),
        text_of((project.data / "report.html").read_text("utf-8")),
    )
    assert len(release.trajectories) == unsplit + 1
    faces = release.trajectories.query("label != 'wrong'")
    named = faces.query("label != 'unknown'").groupby(["movie", "label"]).size()
    assert f"{len(named)} characters named in {named.sum()} of {len(faces)} faces" in text
    assert (movie, "Newcomer") in named and (movie, merged) not in named and "2 faces labelled in review" in text
    mentions = release.characters.set_index(["movie", "character"]).mentions
    cards = re.findall(r"(\w+) (?:reviewed|\d+% sure) (\d+) faces? · (\d+) mention", text)
    assert sorted(cards) == sorted((key[1], str(count), str(mentions[key])) for key, count in named.items())


def test_the_page_does_not_scroll_sideways_on_a_phone(finished_project):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 390, "height": 800})
        page.goto((finished_project.data / "report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_what_was_skipped_noted_and_reviewed_is_counted_and_stays_text(project):
    files = [f"m/{n}{MARKUP}.mp4" for n in range(250)]
    for stage in ("frames", "track"):
        skipped(stage).write(
            project.data, pd.DataFrame({"movie": "m", "file": files, "cause": "empty", "retry": False})
        )
    (project.data / "train/notes.json").write_text(json.dumps([f"One verb: `{MARKUP}`"]))
    decision = dict.fromkeys(UNMATCHED_FACES.columns, MARKUP) | {"at": 0.0, "time": 2.0, "video": "film"}
    UNMATCHED_FACES.write(project.data, pd.DataFrame([decision]))
    labels = LABELS.read(project.data)
    LABELS.write(project.data, labels.assign(label=MARKUP))
    NAMES.write(project.data, NAMES.read(project.data).assign(character=MARKUP, confidence=0.9, written=True))
    review = {"reviewed": 8, "applied": 5, "checked": 4, "agreed": 3, "disputed": 1, "coverage": 0.5, "agreement": 0.75}
    (project.root / "metrics/annotate.json").write_text(json.dumps(review))
    mentions = MENTIONS.read(project.data)
    MENTIONS.write(project.data, mentions.assign(origin=mentions["origin"].mask(mentions.index < 2, "review")))
    ACCURACY.write(project.data, ACCURACY.empty())

    printed, page = report(project)
    assert "<script" not in page and f"<mark>{html.escape(MARKUP)} <i>90%" in page
    text = text_of(page)
    for expected in ("250 files skipped", "And 50 more", f"One verb: {MARKUP}", "75% agreement"):
        assert expected in text
    assert "Have someone else review 3 faces" in text and "changed 2 mentions" in text
    assert f"film at 2.0 s {MARKUP}" in text and "Not measured" in text
    assert "250 files" in printed and "1 decision" in printed and "not measured" in printed
