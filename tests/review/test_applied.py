"""Each kind of decision is made in a browser, outlives a restart, and is found after one shared `dvc repro`.

A label needs two reviewers here, and the run is started by the app's button.
"""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import mvad_names
from mvad_names.boxes import FACE, iou
from mvad_names.decisions.log import Log
from mvad_names.project.layout import Project
from mvad_names.review.session import Session
from mvad_names.tables.captions import CHARACTERS
from mvad_names.tables.naming import LABELS, NAMED_CAPTIONS, NAMES, PARTS
from mvad_names.tables.tracks import BOXES, TRAJECTORIES

pytestmark = pytest.mark.slow
MOVIE, OTHER_MOVIE = "Summer_Fair", "The_Long_Weekend"
ADDED = "SOMEONE greets the doctor as Zorblat smiles at Paris. SOMEONE leaves."
RUN_MS = 600_000


def written(project, movie=MOVIE):
    (file,) = (project.data / "name/files" / movie).iterdir()
    return file.read_text(encoding="utf-8")


def everywhere(project, name):
    """Where a name is found."""
    release = mvad_names.load(project.data / "release")
    found = {
        "labels": name in {*LABELS.read(project.data)["label"]},
        "captions": re.search(rf"\b{name}\b", written(project)),
        "release": name in {*release.characters["character"], *release.mentions["character"]}
        or release.captions["tagged"].str.contains(f"<{name}>").any(),
    }
    return {place for place, there in found.items() if there}


def released_labels(project):
    return mvad_names.load(project.data / "release").trajectories.set_index("trajectory")["label"]


def review_faces(rae, ids):
    """A refusal beside an accepted grid, a split, and a label that is undone, redone and undone again."""
    accepted = re.match(r"Is this (.+)\?", rae.find("#prompt h1 .cut").inner_text())[1]
    *others, refused = (int(tile.get_attribute("data-face")) for tile in rae.find("#grid .face").all())
    rae.click(f".face[data-face='{refused}']")
    rae.press("Enter")
    rae.saved("1 left out")

    rae.find(f".face[data-face='{(divided := rae.find('#grid .face').first.get_attribute('data-face'))}']").dblclick()
    rae.page.wait_for_function("() => document.querySelector('#player video').readyState > 2")
    rae.find("#player .seek").fill("12")
    rae.press("s")
    rae.choose("Early Bird")
    rae.sees("#picker-title", "From frame")
    rae.choose("Night Owl")
    rae.saved("Early Bird and Night Owl")
    rae.click("#close-player")

    for key, told in (("w", "as wrong"), ("z", "Undone"), ("Shift+Z", "Redone"), ("z", "Undone")):
        rae.press(key)
        rae.saved(told)
    return SimpleNamespace(
        accepted=accepted, faces=[ids[n] for n in others], refused=ids[refused], divided=ids[int(divided)]
    )


def review_captions(rae):
    rae.turn_to("SOMEONEs")
    rae.turn_to("Film's order")
    rae.sees("#prompt .caption", "Zorblat")
    for word, choice, told in (
        ("doctor", "A person who is not named", "stays as it is"),
        ("Zorblat", "Not a mention", "is not a mention"),
        ("Paris", "Remove Paris", "has left the cast"),
    ):
        rae.click("#prompt .word", word)
        rae.click("#choices li", choice)
        rae.saved(told)
    rae.press("x", "n")
    rae.choose("Guest Star")
    rae.saved("is Guest Star")
    rae.press("u")
    rae.saved("stays as it is")


def review_cast(rae, changes):
    for character, becomes in changes:
        rae.page.get_by_label(f"Rename {character}", exact=True).click()
        rae.choose(becomes)
        rae.saved(f"{character} is now {becomes}")


def review_a_sure_page(rae):
    """With every face confirmed, names are sure. The first on the page is refused."""
    rae.sees("#movie-progress", "0 of")
    while rae.find("#finished").is_hidden():
        rae.press("Enter" if "Accept" in rae.find("#prompt .primary").inner_text() else "u")
        rae.look()
    rae.sees("#finished", "will not count until another reviewer agrees")
    rae.turn_to("SOMEONEs")
    rae.turn_to("Sure")
    rae.click("#sure .face")
    rae.press("Enter")
    rae.saved("SOMEONEs named")


def review_again(sam):
    """Sam confirms all but one face, and settles that with a third name. Returns its number."""
    sam.sees("#prompt h1", "Newname")
    face = int(sam.find("#grid .face").first.get_attribute("data-face"))
    for keys, told in ((("Space", "u"), "1 face as unknown"), (["Enter"], "as Newname"), (["Enter"], "Night Owl")):
        sam.press(*keys)
        sam.saved(told)
    sam.sees("#finished", "1 disagreement to settle")
    sam.turn_to("Disagreements")
    sam.press("n")
    sam.choose("Third Name")
    sam.saved("1 face as Third Name")
    return face


def apply(rae):
    """Returns the caption file that is offered, and what the page says after the run."""
    rae.click("#finished button", "Apply now")
    rae.sees("#applying", "Stage: ")
    expect(rae.find("#applying h2")).to_have_text(re.compile("Applied|stopped"), timeout=RUN_MS)
    rae.sees("#applying", "Applied")
    with rae.page.expect_download() as download:
        rae.click("#applying a", MOVIE)
    rae.sees("#finished", "Named captions")
    return download.value.path().read_text(encoding="utf-8"), rae.find("#finished").inner_text()


def last_runs(project):
    return {file.stem: file.stat().st_mtime_ns for file in (project.root / "metrics").glob("*.json")}


@pytest.fixture(scope="module")
def reviewed(finished_project, tmp_path_factory, launch, serve):
    """The demo after review and a run, and what was done to it."""
    project = finished_project.copy(tmp_path_factory.mktemp("reviewed") / "project")
    project.set("annotate.reviewers", 2)
    folder = project.data / "demo/movies" / MOVIE
    for file, line in (("captions.tsv", f"{MOVIE}_001\t{ADDED}\n"), ("cast.csv", "Paris\n")):
        (folder / file).write_text((folder / file).read_text() + line)
    project.repro("mentions")
    before, runs = LABELS.read(project.data).set_index("trajectory")["label"], last_runs(project)
    ids = TRAJECTORIES.read(project.data, MOVIE)["trajectory"].tolist()

    with launch() as rae:
        address = serve(project.root, "--reviewer", "Rae")[1]
        rae.page.goto(f"{address}#?movie={MOVIE}")
        rae.sees("#cast", "Zorblat")
        done = review_faces(rae, ids)
        review_captions(rae)
        cast = set(CHARACTERS.read(project.data, MOVIE)["character"]) - {done.accepted, "Paris", "Zorblat"}
        done.merged, done.kept, done.respelt = sorted(cast)
        review_cast(rae, [(done.accepted, "Newname"), (done.merged, done.kept), (done.respelt, done.respelt.upper())])
        rae.page.goto(f"{address}#?movie={OTHER_MOVIE}")
        review_a_sure_page(rae)

        rae.click("#reviewer")
        rae.page.get_by_label("Your name").fill("Sam")
        rae.press("Enter")
        rae.page.goto(f"{address}#?movie={MOVIE}&queue=check")
        done.settled = ids[review_again(rae)]
        done.faces.remove(done.settled)

        rae.page.goto(f"{serve(project.root, '--reviewer', 'Rae')[1]}#?movie={MOVIE}&queue=disputed")
        rae.sees("#cast", "Newname")
        done.cast = rae.find("#cast .cut").all_inner_texts()
        done.offered, done.closing = apply(rae)
    done.project, done.before = project, before
    done.ran = {stage for stage, time in last_runs(project).items() if time != runs[stage]}
    return done


def test_no_decision_decodes_a_video(reviewed):
    assert "annotate" in reviewed.ran
    assert not {"frames", "track", "embed", "cluster", "actions"} & reviewed.ran


def test_a_confirmed_label_applies_and_an_undone_or_unconfirmed_one_does_not(reviewed):
    labels = LABELS.read(reviewed.project.data).set_index("trajectory")
    assert {*labels.index[labels["origin"] == "review"]} == {*reviewed.faces, reviewed.divided, reviewed.settled}
    assert {*labels["label"][reviewed.faces], *released_labels(reviewed.project)[reviewed.faces]} == {"Newname"}


def test_a_refused_face_never_gets_the_name(reviewed):
    row = LABELS.read(reviewed.project.data, trajectory=reviewed.refused).iloc[0]
    names = NAMES.read(reviewed.project.data, trajectory=reviewed.refused)
    assert reviewed.before[reviewed.refused] == reviewed.accepted
    found = *row[["label", "train_label", "guess"]], released_labels(reviewed.project)[reviewed.refused]
    assert not {"Newname", reviewed.accepted} & {*found, *names["character"][names["written"]]}


def test_a_divided_trajectory_gives_two_people(reviewed):
    assert PARTS.read(reviewed.project.data)["label"].tolist() == ["Early Bird", "Night Owl"]
    pieces = [f"{reviewed.divided}.{rank}" for rank in (1, 2)]
    assert released_labels(reviewed.project)[pieces].tolist() == ["Early Bird", "Night Owl"]


def test_a_rename_a_merge_and_a_change_of_case_leave_no_old_name(reviewed):
    changes = (
        (reviewed.accepted, "Newname"),
        (reviewed.merged, reviewed.kept),
        (reviewed.respelt, reviewed.respelt.upper()),
    )
    for old, new in changes:
        assert (everywhere(reviewed.project, old), old in reviewed.cast) == (set(), False)
        assert everywhere(reviewed.project, new) == {"labels", "captions", "release"}


@pytest.mark.parametrize("name", ["Zorblat", "Paris"])
def test_a_false_name_leaves_the_cast_and_stays_in_the_authors_words(reviewed, name):
    assert (everywhere(reviewed.project, name), name in reviewed.cast) == ({"captions"}, False)
    assert name not in {*CHARACTERS.read(reviewed.project.data)["character"]}


def test_a_named_someone_is_written_and_the_unnamed_stay(reviewed):
    assert "Guest Star greets the doctor as Zorblat smiles at Paris. SOMEONE leaves." in written(reviewed.project)
    mentions = mvad_names.load(reviewed.project.data / "release").mentions
    added = mentions[(mentions["clip"] == f"{MOVIE}_001") & (mentions["caption"] == 1)]
    assert added["character"].fillna("").tolist() == ["Guest Star", "", ""]


def test_a_sure_page_is_written_but_for_the_name_that_was_refused(reviewed):
    (page,) = (one.mentions for one in Log(reviewed.project.data / "review").read() if len(one.mentions) > 1)
    texts = NAMED_CAPTIONS.read(reviewed.project.data, OTHER_MOVIE).set_index("clip")["text"]
    assert page[0].refused
    assert texts[page[0].clip].count("SOMEONE") >= 1
    assert texts[page[0].clip] in written(reviewed.project, OTHER_MOVIE)
    assert all(mention.character in texts[mention.clip] for mention in page[1:])


def test_the_app_proposes_what_the_stages_write(reviewed):
    session = Session(Project(reviewed.project.root), Log(reviewed.project.data / "review"))
    state = session.state(MOVIE, None)
    labels = LABELS.read(reviewed.project.data, MOVIE).set_index("trajectory").loc[state.movie.ids]
    chances, names = state.identities.chances, state.identities.labels
    assert chances[range(len(labels)), [*map(names.index, labels["label"])]] == pytest.approx(
        labels["confidence"], abs=1e-4
    )
    stored = NAMES.read(reviewed.project.data, MOVIE)
    assert len(stored)
    assert state.proposals["character"].tolist() == stored["character"].tolist()
    assert state.proposals["confidence"].tolist() == pytest.approx(stored["confidence"].tolist(), abs=1e-4)
    assert (session.overview()["pending"], session.overview()["unfinished"]) == (0, False)
    session.close()


def test_a_third_name_settles_a_disagreement(reviewed):
    assert LABELS.read(reviewed.project.data, trajectory=reviewed.settled)["label"].tolist() == ["Third Name"]
    assert released_labels(reviewed.project)[reviewed.settled] == "Third Name"


def test_the_button_offers_the_written_captions_and_leaves_nothing_unapplied(reviewed):
    assert reviewed.offered == written(reviewed.project)
    assert "Every decision has been applied." in reviewed.closing


def test_a_label_outlives_new_trajectories_and_clusters(reviewed, tmp_path):
    project = reviewed.project.copy(tmp_path / "project")
    before = BOXES.read(project.data)
    own = before[before["trajectory"] == reviewed.faces[0]]
    middle = own.iloc[len(own) // 2]
    project.set("track.detect_every", 7)
    project.set("track.follow_every", 5)
    project.set("cluster.distance", 0.1)
    project.set("annotate.reviewers", 1)
    assert {"track", "cluster"} <= {*project.repro("annotate")}
    assert not before.equals(BOXES.read(project.data))
    now = BOXES.read(project.data, MOVIE, video=middle["video"], frame=int(middle["frame"]))
    trajectory = now["trajectory"].iloc[iou(now[FACE], middle[FACE].to_numpy(float)).argmax()]
    found = LABELS.read(project.data, trajectory=trajectory).iloc[0]
    assert (found["label"], found["origin"]) == ("Newname", "review")
    assert "review" in {*LABELS.read(project.data, OTHER_MOVIE)["origin"]}
