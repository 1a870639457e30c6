"""Dialogue is told from descriptions by its content, and tells who speaks."""

import pytest

from mvad_names.captions.kinds import kinds_in_words
from mvad_names.captions.mentions import parse_movie

FILM = ["m/film.mp4"]
DESCRIPTIONS = "Mara opens the door.", "Tom waves hello.", "Mara thanks Tom.", 'A sign reads "Are you lost?"'
LINES = "Ross, did you see Monica today?", "I did.", "Where?", "At the station.", "Oh, really."
ASS = "[Events]\nDialogue: 0,0:00:00.00,0:00:04.00,Default,Joey,0,0,0,,Ask Mara.\n"
TTML = (
    '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:m="http://www.w3.org/ns/ttml#metadata"><head><m:agent xml:id="a1">'
    '<m:name>Joey</m:name></m:agent></head><body><p begin="0s" end="4s" m:agent="a1">Ask Mara.</p></body></tt>'
)


def srt(*texts):
    return "".join(f"{n + 1}\n00:00:{5 * n:02},000 --> 00:00:{5 * n + 4:02},000\n{t}\n\n" for n, t in enumerate(texts))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(
            ("film.srt", srt(f"{label}Ask Mara."))
            for label in (
                "JOEY: ",
                "Joey: ",
                "[Joey] ",
                "- (JOEY) ",
                "[Joey, softly] ",
                "JOEY (softly):\n",
                "<i>>> JOEY:</i> ",
            )
        ),
        ("film.vtt", "WEBVTT\n\n" + srt("<v.loud Joey>Ask Mara.")),
        ("film.ass", ASS),
        ("film.ttml", TTML),
        ("film.csv", "start,end,speaker,text\n0,4,Joey,Ask Mara.\n"),
    ],
)
def test_a_label_tells_who_speaks_and_those_spoken_of_are_not_in_view(read, rows, name, content):
    found = read({f"m/{name}": content}, FILM)
    assert rows(found.clips.merge(found.captions), "start end dialogue") == [(0, 4, True)]
    assert found.captions["text"].item().lower() == "joey speaks."


@pytest.mark.parametrize(
    "line",
    [
        "JOEY (V.O.): Hi.",
        "[Door opens] Hi.",
        "[THUNDER] Hi.",
        "(LAUGHS) Hi.",
        "MAN 2: Hi.",
        "ALL: Hi.",
        "Listen: I know.",
    ],
)
def test_a_sound_an_extra_or_a_voice_from_outside_shows_nobody(read, line):
    assert read({"m/film.srt": srt(line, *LINES)}, FILM).captions.empty


def test_a_lone_labelled_line_is_dialogue_though_it_reads_like_a_description(read):
    assert read({"m/film.srt": srt("PENNY: That sounds interesting.")}, FILM).captions["text"].item() == "PENNY speaks."


def test_two_speakers_share_a_cue(read, rows):
    found = read({"m/film.srt": srt("ANN: Are you up?\nBOB: Yes, I am.")}, FILM)
    (start, turn, first), (_, end, second) = rows(found.clips.merge(found.captions), "start end text")
    assert (start, turn, end, first, second) == (0, pytest.approx(2, abs=0.2), 4, "ANN speaks.", "BOB speaks.")


@pytest.mark.parametrize("text", [*DESCRIPTIONS, "Text: Paris, 1942.", "Later: Mara sits.", "Night.", "Mara nods yes."])
def test_a_lone_description_is_no_dialogue(read, text):
    assert read({"m/film.srt": srt(text)}, FILM).captions["text"].tolist() == [text]


def test_beside_descriptions_dialogue_is_evidence_and_no_caption(read, rows):
    found = read({"m/film.srt": srt(f"JOEY: {LINES[0]}", *LINES[1:]), "m/film.en.srt": srt(*DESCRIPTIONS)}, FILM, pad=1)
    assert tuple(found.captions["text"]) == DESCRIPTIONS
    assert rows(found.dialogue, "video start end speaker") == [("film", 0, 4, "JOEY")]
    assert kinds_in_words(found.kinds) == ["Taken for descriptions: m/film.en.srt.", "Taken for dialogue: m/film.srt."]
    assert found.skipped.empty


def test_one_file_may_hold_both_kinds(read):
    found = read({"m/film.srt": srt(*DESCRIPTIONS, f"JOEY: {LINES[0]}")}, FILM)
    assert (tuple(found.captions["text"]), found.dialogue["speaker"].item()) == (DESCRIPTIONS, "JOEY")


def test_a_mark_in_the_name_outranks_the_content(read):
    assert tuple(read({"m/film.ad.srt": srt(*LINES)}, FILM).captions["text"]) == LINES


@pytest.mark.parametrize("name", ["m/Show.S01E02.srt", "Other film.srt"])
def test_dialogue_that_fits_no_video_is_reported_and_adds_nothing(read, name):
    found = read({name: srt(f"JOEY: {LINES[0]}", *LINES)}, ["m/Show.S01E01.mp4"])
    assert (found.clips["clip"].tolist(), found.skipped["file"].tolist()) == (["Show.S01E01"], [name])


def test_a_speaker_is_spelt_as_in_the_cast(rows):
    found = parse_movie(["Mara waves."], [("Joey Tribbiani", None)], speakers=["JOEY", "MARA", "SOMEONE"])
    assert rows(found["speakers"], "speaker character") == [("JOEY", "Joey Tribbiani"), ("MARA", "Mara")]
    assert len(found["mentions"]) == 1


def test_real_descriptions_are_no_dialogue_even_ten_at_a_time(read, shared_data):
    paths = sorted(shared_data.glob("captions/movies/*/captions.tsv"))
    texts = [line.split("\t")[1] for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    found = read({f"m{n}/film.srt": srt(*texts[n : n + 10]) for n in range(0, len(texts), 10)})
    assert len(found.captions) == len(texts) > 2000


def test_sounds_in_subtitles_for_the_deaf_are_no_descriptions(read):
    sounds = "[door opens]", "[phone rings]", "[audience laughs]", "(door closes)", "[music plays]"
    spoken = srt(*(f"JOEY: {line}" for line in LINES), *sounds)
    found = read({"m/film.srt": spoken, "m/film.en.srt": srt(*DESCRIPTIONS)}, FILM)
    assert found.captions["text"].tolist() == list(DESCRIPTIONS)


@pytest.mark.parametrize("last", ["A sign: Keep Out!", "Title: Where Are You?"])
def test_one_exclamation_makes_no_dialogue_of_a_sheet_of_clips(read, last):
    found = read({"m/captions.tsv": f"a\tMara opened the door.\nb\t{last}\n"}, ["m/a.mp4", "m/b.mp4"])
    assert found.captions["text"].tolist() == ["Mara opened the door.", last]


def test_a_transcript_of_one_episode_replaces_only_its_own_descriptions(read):
    source = {"m/e1.srt": srt("Mara opens the door."), "m/e2.srt": srt("Tom waves hello.")}
    found = read(source, ["m/e1.mp4", "m/e2.mp4"], given={"m/e2.ad.srt": srt("Ann runs home.")})
    assert sorted(found.captions["text"]) == ["Ann runs home.", "Mara opens the door."]
