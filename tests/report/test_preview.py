import shutil
import subprocess

import av
import numpy as np
import pytest
from click.testing import CliRunner

from mvad_names.cli.preview import command
from mvad_names.errors import UserError
from mvad_names.project.preview import find_passage, read_marks
from mvad_names.report.overlay import WHITE, Overlay, Words
from mvad_names.tables.captions import CAPTIONS, CLIPS, MENTIONS
from mvad_names.tables.entities import DESCRIPTIONS, OBJECTS, PEOPLE
from mvad_names.tables.naming import LABELS, NAMES, PARTS
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES, FRAMES
from mvad_names.video.reader import probe
from mvad_names.video.writer import write_video

FRAME = np.arange(20)


def write_film(path, frames=20):
    """120x90 with pixels twice as wide as high, at 10 fps. Frame n has the grey level 5n."""
    write_video(path, (np.full((90, 120, 3), 5 * n, np.uint8) for n in range(frames)), 10, pixel_aspect=2)


@pytest.fixture(autouse=True)
def run(tmp_path, put, monkeypatch):
    """A finished run on one film with two cues, in which a face moves right by two pixels a frame."""
    (tmp_path / "stages").mkdir()
    (tmp_path / "dvc.yaml").touch()
    (tmp_path / "params.yaml").write_text("source: source")
    monkeypatch.chdir(tmp_path)
    write_film(film := tmp_path / "source/m/film.mp4")
    put(VIDEOS, video=["film"], file="m/film.mp4", **probe(film)._asdict())
    put(FRAMES, video="film", frame=FRAME, time=FRAME / 10)
    put(
        CLIPS,
        clip=["first", "second", "lost"],
        video=["film", "film", None],
        start=[0, 1.2, None],
        end=[0.5, 1.6, None],
    )
    put(CAPTIONS, clip=["first", "second"], caption=0, text=["SOMEONE<Zoë> waves.", "SOMEONE sees SOMEONE."])
    mentions = {"clip": ["first", "second", "second"], "start": [0, 0, 13], "end": [12, 7, 20]}
    put(MENTIONS, **mentions, caption=0, character=["Zoë", None, None])
    guesses = {"character": ["Zoë", "Kofi"], "confidence": [0.9, 0.3], "written": [True, False]}
    put(NAMES, clip="second", caption=0, start=[0, 13], trajectory=["t", None], **guesses)
    put(BOXES, video="film", trajectory="t", frame=FRAME, x_min=2 * FRAME, y_min=40, x_max=2 * FRAME + 20, y_max=80)
    put(LABELS, trajectory=["t"], label="Zoë")


def preview(*arguments):
    CliRunner().invoke(command, [*arguments, "--out", "out.mp4"], catch_exceptions=False)
    with av.open("out.mp4") as file:
        return np.stack([frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]).astype(int)


def marks(data, clip, first=0, last=19):
    found = read_marks(data, find_passage(data, clip), first, last, bodies=False)
    return found.boxes, ["".join(words.text for words in cue.words) for cue in found.cues]


def test_a_cue_shows_its_own_frames_with_square_pixels_and_each_box_in_its_place():
    frames = preview("m/second")
    assert frames[:, 5, -5, 0] == pytest.approx([60, 65, 70, 75], abs=2)
    assert frames.shape[2] == 960  # so 8 pixels for a stored one across, and 4 down
    for number, frame in zip(range(12, 16), frames, strict=True):
        coloured = np.flatnonzero(np.ptp(frame[60 * 4], axis=1) > 50)
        assert (coloured.min(), coloured.max()) == pytest.approx((8 * 2 * number, 8 * (2 * number + 20)), abs=3)
        assert np.flatnonzero(np.ptp(frame[:360], axis=2).max(axis=1) > 50).max() == pytest.approx(4 * 80, abs=3)


def test_a_whole_film_shows_each_caption_during_its_cue():
    lit = preview("film.mp4")[:, 364:].max(axis=(1, 2, 3)) > 150
    assert np.flatnonzero(lit).tolist() == [0, 1, 2, 3, 4, 12, 13, 14, 15]


def test_body_boxes_are_drawn_on_request(data, put):
    face = {"x_min": 50, "y_min": 10, "x_max": 60, "y_max": 30}
    body = {"body_x_min": 40, "body_y_min": 10, "body_x_max": 70, "body_y_max": 70}
    put(BOXES, video="film", trajectory=["t"], frame=0, **face, **body)
    plain, both = (np.ptp(preview("first", *flag)[0, 4 * 70, 8 * 55]) for flag in ([], ["--bodies"]))
    assert plain < 10 and both > 40


def test_only_sure_names_replace_someone(data):
    assert marks(data, "film")[1] == ["Zoë waves.", "Zoë sees SOMEONE."]
    words = read_marks(data, find_passage(data, "second"), 0, 19, bodies=False).cues[0].words
    assert [text for text, colour in words if colour != WHITE] == ["Zoë"]


def test_a_someone_that_review_named_shows_the_name_and_an_unsure_guess_never_does(data, put):
    mentions = {"clip": ["first", "second", "second"], "start": [0, 0, 13], "end": [12, 7, 20]}
    put(MENTIONS, **mentions, caption=0, character=[None, "Ama", "Kofi"])
    put(NAMES, clip=["first"], caption=0, start=0, character="Ama", confidence=0.3, written=False)
    assert marks(data, "film")[1] == ["SOMEONE<Zoë> waves.", "Ama sees Kofi."]


def test_a_trajectory_that_review_split_changes_its_name_and_hides_what_is_no_face(data, put):
    put(PARTS, trajectory="t", first_frame=[0, 2, 4], last_frame=[1, 3, 19], label=["Zoë", "Kofi", "wrong"])
    assert marks(data, "first")[0].label.tolist() == ["Zoë", "Zoë", "Kofi", "Kofi"]


def test_a_run_that_got_only_as_far_as_tracking_shows_boxes_without_names(data):
    for table in (LABELS, NAMES, MENTIONS):
        table.path(data).unlink()
    assert set(marks(data, "first")[0].label) == {""}
    assert len(preview()) == 5


def test_a_described_gap_shows_its_sentence_and_its_objects_between_their_frames(data, put):
    put(DESCRIPTIONS, clip=["gap"], video="film", start=0.5, end=1.2, someone="SOMEONE lifts a cup.")
    put(PEOPLE, clip=["gap"], caption=0, start=0, character="Zoë", confidence=0.9, trajectory="t", written=True)
    put(OBJECTS, clip="gap", video="film", frame=[5, 9], word="cup", x_min=[10, 30], y_min=0, x_max=50, y_max=20)
    boxes, captions = marks(data, "gap", 5, 11)
    assert captions == ["[generated] Zoë lifts a cup."]
    assert marks(data, "film")[1] == ["Zoë waves.", "Zoë sees SOMEONE.", *captions]
    assert boxes[boxes.label == "cup"].x_min.tolist() == [10, 15, 20, 25, 30]
    assert len(preview("gap")) == 7


@pytest.mark.parametrize("wanted", [None, "m"])
def test_the_default_clip_is_one_whose_someone_was_named(data, wanted):
    assert find_passage(data, wanted).name == "second"


@pytest.mark.parametrize(
    ("clip", "message"),
    [("secnod", "nearest are m/second"), ("zzz", "for example, m/first"), ("lost", "no usable video")],
)
def test_a_clip_that_cannot_be_shown_gets_a_hint(clip, message):
    with pytest.raises(UserError, match=message):
        preview(clip)


def test_a_misspelt_movie_is_suggested(data, put):
    put(CLIPS, movie="friends", clip=["first", "second"], video="film")
    with pytest.raises(UserError, match="nearest is the movie friends"):
        find_passage(data, "freinds")


def test_a_name_that_two_movies_share_must_be_given_with_its_movie(data, put):
    put(CLIPS, movie=["m", "n"], clip="first", video="film")
    with pytest.raises(UserError, match="m/first, n/first"):
        find_passage(data, "first")
    assert find_passage(data, "n/first").movie == "n"


def test_the_source_is_never_written_to(tmp_path):
    before = (film := tmp_path / "source/m/film.mp4").read_bytes()
    with pytest.raises(UserError, match="only ever read"):
        CliRunner().invoke(command, ["--out", str(film)], catch_exceptions=False)
    assert film.read_bytes() == before


def test_a_project_may_lie_beside_its_single_film(tmp_path):
    (tmp_path / "source/m/film.mp4").rename(film := tmp_path / "film.mp4")
    (tmp_path / "params.yaml").write_text("source: film.mp4")
    VIDEOS.write(tmp_path / "data", VIDEOS.read(tmp_path / "data").assign(file="film.mp4"))
    assert len(preview("first")) == 5
    with pytest.raises(UserError, match="only ever read"):
        CliRunner().invoke(command, ["--out", str(film)], catch_exceptions=False)


@pytest.mark.parametrize("spoil", [lambda film: film.unlink(), lambda film: write_film(film, 30)])
def test_boxes_are_not_drawn_on_a_video_that_is_gone_or_another(tmp_path, spoil):
    spoil(tmp_path / "source/m/film.mp4")
    with pytest.raises(UserError, match="dvc repro"):
        preview("first")


@pytest.mark.parametrize("letter", "éëñçłşōễЖ")
def test_accented_letters_have_shapes_of_their_own(letter):
    overlay = Overlay(960)
    drawn, *others = (overlay.bar([[Words(text)]], 1).tobytes() for text in (letter, *"?encls", "e?", "e??", "o?"))
    assert drawn not in others


def test_a_script_that_opencv_lacks_is_set_in_a_font_of_the_system():
    if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", ":lang=el"]):
        pytest.skip("no Greek font is installed")
    overlay = Overlay(960)
    assert len({overlay.bar([[Words(text)]], 1).tobytes() for text in ("Ελένη", "Ξένια", "?????")}) == 3


def test_letters_that_no_font_has_are_named(put, monkeypatch):
    monkeypatch.setenv("PATH", "")
    put(LABELS, trajectory=["t"], label="Zoë 李")
    assert "No installed font has 李, so" in CliRunner().invoke(command, ["first"]).output


def test_the_words_of_a_name_are_drawn_as_one_text_so_that_they_may_run_from_right_to_left():
    name = Words("محمد علي", (255, 0, 0))
    assert Overlay(960).wrap([name, Words(" waves.")]) == [[name, Words(" "), Words("waves.")]]


def test_a_long_caption_wraps_within_the_picture_and_loses_no_word():
    overlay, text = Overlay(960), "'s hat flies over the wall, and on it goes." * 4
    lines = overlay.wrap([Words("Zoë", (255, 0, 0)), Words(text)])
    assert " ".join("".join(words.text for words in line) for line in lines) == "Zoë" + text
    bar = overlay.bar(lines, len(lines))
    assert len(lines) > 1 and bar[:, :10].max() < 50 and bar[:, -10:].max() < 50
