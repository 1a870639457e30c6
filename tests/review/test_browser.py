"""The app as a reviewer uses it, in real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from mvad_names.boxes import FACE, iou
from mvad_names.decisions.log import Log
from mvad_names.decisions.records import mark_face
from mvad_names.tables.naming import LABELS
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES, TRAJECTORIES

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A page that must end with no script error, and with no request to anywhere else."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent.url))
        yield page
    assert not faults


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def choose(page, name):
    page.locator("#picker input").fill(name)
    press(page, "Enter")


def expect_saved(page, text):
    expect(page.locator("#saved")).to_contain_text(text)


def test_a_movie_is_reviewed_from_the_keyboard(page, made_up, serve):
    process, address = serve(made_up)
    page.goto(address)
    page.get_by_label("Your name").fill("Rae")
    press(page, "Enter")
    page.get_by_role("link", name="Film").click()
    expect(page.locator("#ask h1")).to_contain_text("Ana")

    press(page, "ArrowRight", "Space", "Shift+ArrowRight", "w")
    expect_saved(page, "2 faces as wrong")
    expect(page.locator(".face")).to_have_count(22)
    press(page, "z")
    expect(page.locator(".face")).to_have_count(24)
    press(page, "Enter")
    expect_saved(page, "24 faces as Ana")
    press(page, "n")
    choose(page, "b")
    expect_saved(page, "22 faces as Ben")
    press(page, "1")
    expect_saved(page, "3 faces as Ana")

    process.kill()
    process.wait()
    press(page, "u")
    expect_saved(page, "Not saved")
    expect(page.locator(".face")).to_have_count(1)
    serve(made_up, "--port", address.rsplit(":")[-1].strip("/"))
    press(page, "u")
    expect(page.locator("#finished")).to_contain_text("4 changes to apply. Run dvc repro")


def test_a_new_name_is_not_taken_for_one_that_holds_its_letters_and_selecting_moves_no_face(page, made_up, serve):
    page.goto(serve(made_up, "--reviewer", "Rae")[1] + "#?movie=Film")
    for name, width in (("Ron", 1366), ("Na", 1000), ("Cas", 600)):  # wRONg, aNA, Outside the CASt
        page.set_viewport_size({"width": width, "height": 768})
        face = page.locator(".face").first
        before = face.bounding_box()
        face.click()
        expect(page.locator("#ask")).to_contain_text("1 selected")
        assert face.bounding_box() == before
        press(page, "n")
        choose(page, name)
        expect_saved(page, f"1 face as {name}")


def test_a_toss_up_shows_both_names_and_another_case_makes_no_new_name(page, made_up, couple, first_video, serve):
    page.goto(serve(made_up, "--reviewer", "Rae")[1] + "#?movie=Film")
    expect(page.locator("#ask h1")).to_have_text("Who is this?")
    page.locator(".face").dblclick()
    expect(page.locator(".box")).to_have_text(["Ana or Ben?"] * 2)
    page.locator("#close-player").click()

    for button in (page.get_by_role("button", name="Another name"), page.locator("#add-character")):
        button.click()
        page.locator("#picker input").fill("ben")
        expect(page.locator("#choices .cut")).to_have_text(["Ben"])
        press(page, "Enter")
        expect_saved(page, "1 face as Ben")


def test_a_clip_plays_and_takes_a_split_and_a_mention_while_names_stay_text(page, made_up, rewrite, first_video, serve):
    rewrite(sentence=f" \U0001f44b the old doctor {MARKUP}")
    page.goto(serve(made_up, "--reviewer", MARKUP)[1] + "#?movie=Film")
    page.locator("[data-face='0'].face").dblclick()
    page.wait_for_function("() => document.querySelector('video').played.length > 0")
    expect(page.locator(".box.chosen")).to_have_text("Ana?")
    expect(page.locator(".caption")).to_contain_text(MARKUP)

    press(page, "m", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Enter")
    choose(page, MARKUP)
    expect(page.locator(".corrected")).to_have_text("the old doctor")
    page.get_by_label("Frame").fill("30")
    press(page, "s")
    choose(page, "Ana")
    expect(page.locator("#picker-title")).to_contain_text("From frame 30")
    choose(page, MARKUP)
    expect(page.locator(".box.chosen")).to_have_text(MARKUP)
    press(page, "ArrowLeft")
    expect(page.locator(".box.chosen")).to_have_text("Ana")
    press(page, "ArrowRight", "n")
    choose(page, "Ben")
    expect_saved(page, "Ana and Ben")

    assert page.locator("img[src=x]").count() == 0
    mention, split, _ = Log(made_up / "data/review").read()
    assert (mention.reviewer, mention.mentions[0].words) == (MARKUP, "the old doctor")
    assert [(face.label, face.marks[0][0]) for face in split.faces] == [("Ana", 0), (MARKUP, 30 / 24)]


def test_a_correction_reaches_the_labels_and_outlives_new_trajectories_and_clusters(page, project, serve):
    video = VIDEOS.read(project.data).iloc[0]
    faces = TRAJECTORIES.read(project.data, video["movie"])
    face = (faces["end"] - faces["start"])[faces["video"] == video["video"]].idxmax()
    boxes = BOXES.read(project.data, video["movie"], trajectory=faces["trajectory"][face])
    middle = boxes.iloc[len(boxes) // 2]

    def found():
        now = BOXES.read(project.data, video["movie"], video=video["video"], frame=int(middle["frame"]))
        trajectory = now["trajectory"].iloc[iou(now[FACE], middle[FACE].to_numpy(float)).argmax()]
        return LABELS.read(project.data, trajectory=trajectory)[["label", "origin"]].iloc[0].tolist()

    planted = mark_face("wrong", video["video"], video["sha256"], boxes["time"], boxes[FACE])
    Log(project.data / "review").append("Sam", video["movie"], faces=[planted])
    page.goto(serve(project.root, "--reviewer", "Rae")[1])
    page.get_by_role("link", name=video["movie"]).click()
    page.locator("#queues").get_by_text("Second pass").click()
    expect(page.locator("#ask h1")).to_have_text("Not a face?")
    page.locator(f".face[data-face='{face}']").dblclick()
    page.locator("#name-face").click()
    choose(page, "Captain Newname")
    expect(page.locator(".box.chosen")).to_have_text("Captain Newname")
    page.close()

    assert not {"frames", "track", "embed", "cluster", "actions"} & {*project.repro()}
    assert found() == ["Captain Newname", "review"]

    before = BOXES.read(project.data)
    project.set("track.detect_every", 7)
    project.set("track.follow_every", 5)
    project.set("cluster.distance", 0.1)
    assert {"track", "cluster"} <= {*project.repro("annotate")}
    assert not before.equals(BOXES.read(project.data))
    assert found() == ["Captain Newname", "review"]
