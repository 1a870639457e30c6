"""The app as a reviewer uses it, in real Chromium, on the made-up film."""

import pytest
from playwright.sync_api import expect

from mvad_names.decisions.log import Log
from mvad_names.tables.tracks import BOXES, TRAJECTORIES

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"
HAS_PLAYED = "(where) => document.querySelector(where + ' video').readyState > 2"
# In the page, so that no pause of a busy machine can fall between the new question and the second press.
PRESS_TWICE = """() => new Promise((done) => {
  const send = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const press = () => ["Enter", "n"].forEach(send);
  const watcher = new MutationObserver(() => (watcher.disconnect(), press(), done()));
  watcher.observe(document.querySelector("#grid"), { childList: true });
  press();
  press();
})"""


@pytest.fixture
def film(made_up, serve):
    """`film()` starts the app, and is the address of the movie."""
    return lambda reviewer="Rae": serve(made_up, "--reviewer", reviewer)[1] + "#?movie=Film"


def decisions(root):
    return Log(root / "data/review").read()


def test_a_movie_is_reviewed_from_the_keyboard(rae, made_up, serve):
    process, address = serve(made_up)
    rae.page.goto(address)
    rae.page.get_by_label("Your name").fill("Rae")
    rae.press("Enter")
    rae.click("a", "Film")
    rae.sees("#prompt h1", "Ana")

    rae.press("ArrowRight", "Space", "Shift+ArrowRight", "w")
    rae.saved("2 faces as wrong")
    expect(rae.find(".face")).to_have_count(22)
    rae.press("z")
    expect(rae.find(".face")).to_have_count(24)
    rae.press("Enter")
    rae.saved("24 faces as Ana")
    rae.press("n")
    rae.choose("b")
    rae.saved("22 faces as Ben")
    rae.press("1")
    rae.saved("3 faces as Ana")

    process.kill()
    process.wait()
    rae.press("u")
    rae.saved("Not saved")
    expect(rae.find(".face")).to_have_count(1)
    serve(made_up, "--port", address.rsplit(":")[-1].strip("/"))
    rae.press("u")
    rae.sees("#finished", "4 changes to apply.")


def test_nothing_is_answered_by_accident_and_a_reload_keeps_the_place(rae, made_up, film):
    rae.page.goto(film())
    rae.click("#cast .row", "Ben")
    rae.sees("#prompt h1", "Is this Ben?")
    rae.press("n", "Enter")
    expect(rae.find("#picker")).to_be_visible()
    rae.press("Escape", "j")
    expect(rae.find(".face")).to_have_count(22)
    rae.page.reload()
    expect(rae.find(".face")).to_have_count(22)
    assert decisions(made_up) == []

    rae.page.evaluate(PRESS_TWICE)
    rae.saved("22 faces as Ben")
    expect(rae.find("#picker")).to_be_hidden()
    rae.press("z")
    rae.saved("Undone: 22 faces as Ben")
    rae.press("Shift+Z")
    rae.saved("Redone: 22 faces as Ben")
    assert len(decisions(made_up)) == 1


def test_a_question_follows_a_corrected_spelling_and_outlasts_a_run_in_the_background(rae, film):
    rae.page.goto(film())
    rae.click(".face")
    rae.press("n")
    rae.find("#picker input").fill("ANA")
    rae.click("#choices li", "spell Ana so everywhere")
    rae.saved("1 face as ANA")
    rae.sees("#prompt h1", "Is this ANA?")

    run = {"files": []}
    rae.page.route("**/api/apply*", lambda route: route.fulfill(json=run))
    for end, where, told in (("failed", "#alert", "No space"), ("done", "#saved", "Applied")):
        run["state"] = "running"
        rae.click("#apply")
        rae.sees("#applying", "Applying your decisions")
        rae.click("#applying button")
        rae.click(".face[aria-selected=false]")
        run |= {"state": end, "cause": "No space"}
        rae.sees(where, told)
    rae.press("Enter")
    rae.saved("21 faces as ANA, 2 left out")
    rae.click("#apply")
    rae.sees("#applying", "3 changes to apply")


def test_a_new_name_is_not_taken_for_one_that_holds_its_letters_and_selecting_moves_no_face(rae, film):
    rae.page.goto(film())
    for name, width in (("Ron", 1366), ("Na", 1000), ("Cas", 600)):  # wRONg, aNA, Outside the CASt
        rae.page.set_viewport_size({"width": width, "height": 768})
        face = rae.find(".face").first
        before = face.bounding_box()
        face.click()
        rae.sees("#prompt", "1 selected")
        assert face.bounding_box() == before
        rae.press("n")
        rae.choose(name)
        rae.saved(f"1 face as {name}")


def test_a_toss_up_shows_both_names_and_another_case_makes_no_new_name(rae, couple, first_video, film):
    rae.page.goto(film())
    expect(rae.find("#prompt h1")).to_have_text("Who is this?")
    rae.find(".face").dblclick()
    expect(rae.find(".box")).to_have_text(["Ana or Ben?"] * 2)
    rae.click("#close-player")
    rae.press("n")
    rae.choose("ben")
    rae.saved("1 face as Ben")


def test_n_in_a_clip_names_the_face_on_screen(rae, made_up, couple, first_video, film):
    data, first = made_up / "data", "Film/v00/0"
    boxes = BOXES.read(data)
    BOXES.write(data, boxes[(boxes["trajectory"] == first) == (boxes["frame"] < 24)])
    TRAJECTORIES.write(data, TRAJECTORIES.read(data).assign(first_frame=[0, 24], last_frame=[23, 47]))
    rae.page.goto(film())
    rae.find(".face[data-face='0']").dblclick()
    rae.page.wait_for_function(HAS_PLAYED, arg="#player")
    rae.find("#player .seek").fill("40")
    rae.press("n")
    rae.choose("Ben")
    rae.saved("1 face as Ben")
    assert decisions(made_up)[0].faces[0].marks[0][0] == 1


def test_a_clip_plays_and_takes_a_split_and_a_mention_while_names_stay_text(rae, made_up, rewrite, first_video, film):
    rewrite(sentence=f" \U0001f44b the old doctor {MARKUP}")
    rae.page.goto(film(MARKUP))
    rae.find("[data-face='0'].face").dblclick()
    rae.page.wait_for_function(HAS_PLAYED, arg="#player")
    expect(rae.find(".box.chosen")).to_have_text("Ana?")
    rae.sees(".caption", MARKUP)

    rae.press("m", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Enter")
    rae.choose(MARKUP)
    expect(rae.find(".corrected")).to_have_text("the old doctor")
    rae.find("#player .seek").fill("30")
    rae.press("s")
    rae.choose("Ana")
    rae.sees("#picker-title", "From frame 30")
    rae.choose(MARKUP)
    expect(rae.find(".box.chosen")).to_have_text(MARKUP)
    rae.press("ArrowLeft")
    expect(rae.find(".box.chosen")).to_have_text("Ana")
    rae.press("ArrowRight", "n")
    rae.choose("Ben")
    rae.saved("Ana and Ben")

    assert rae.find("img[src=x]").count() == 0
    mention, split, _ = decisions(made_up)
    assert (mention.reviewer, mention.mentions[0].words) == (MARKUP, "the old doctor")
    assert [(face.label, face.marks[0][0]) for face in split.faces] == [("Ana", 0), (MARKUP, 30 / 24)]


def test_someones_are_named_by_a_click_a_digit_and_a_key(rae, made_up, rewrite, first_video, film):
    rewrite(hidden=[0, 1, 2])
    faces = TRAJECTORIES.read(made_up / "data")
    faces.loc[24, ["video", "sha256", "y_max"]] = "v00", "hash-v00", 30  # Ben, small, beside Ana
    TRAJECTORIES.write(made_up / "data", faces)
    boxes = BOXES.read(made_up / "data")
    boxes.loc[boxes["video"] == "v24", ["video", "x_min", "x_max"]] = "v00", 100, 140
    BOXES.write(made_up / "data", boxes)

    rae.page.goto(film())
    rae.turn_to("SOMEONEs")
    rae.turn_to("Film's order")
    rae.page.wait_for_function(HAS_PLAYED, arg="#someone")
    assert not rae.find("#someone video").evaluate("(video) => video.muted")
    expect(rae.find(".box.chosen")).to_have_text("Ana?")
    rae.click(".box", "Ben?")
    rae.saved("“SOMEONE” is Ben, with the face")
    for key, left in (("2", "SOMEONEs1"), ("Enter", "SOMEONEs0")):
        rae.press(key)
        rae.sees("#queues", left)
    rae.sees("#finished", "No SOMEONE is left")
    said = [(one.mentions[0].clip, one.mentions[0].character, len(one.faces)) for one in decisions(made_up)]
    assert said == [("v00", "Ben", 1), ("v01", "Ben", 0), ("v02", "Ana", 1)]
