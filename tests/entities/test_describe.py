import pandas as pd
import pytest

from mvad_names.entities.describe.clips import movie_events
from mvad_names.entities.describe.people import with_agreeing_pronouns
from mvad_names.entities.describe.pronouns import pronouns_of
from mvad_names.entities.describe.subtitles import marked_cues
from mvad_names.entities.sentences import as_caption, spellings, tokenize, whole_sentences
from mvad_names.project.subtitles import write_srt

VIDEOS = pd.DataFrame({"movie": "m", "video": ["film", "said", "silent"], "duration": [12.0, 2.0, 3.0]})
CLIPS = pd.DataFrame(
    [
        ("a", "film", 0, 2),
        ("b", "film", 2.5, 4.5),
        ("c", "film", 8.5, 10.5),
        ("d", "film", 9, 11),
        ("said", "said", None, None),
    ],
    columns=["clip", "video", "start", "end"],
).assign(movie="m", dialogue=False)
CAPTIONS = CLIPS[["movie", "clip"]].assign(caption=0, someone="SOMEONE waves.")


def test_videos_without_captions_and_long_gaps_between_cues_are_described():
    events = movie_events(CLIPS, CAPTIONS, VIDEOS)
    assert [event.tokens for event in events if event.split == "training"] == [("SOMEONE", "waves", ".")] * 5
    assert [(event.segment, event.start, event.end) for event in events if event.split == "uncaptioned"] == [
        ("film_00.00.04.500-00.00.06.500", 4.5, 6.5),
        ("film_00.00.06.500-00.00.08.500", 6.5, 8.5),
        ("silent", None, None),
    ]


def test_footage_with_no_caption_at_all_is_cut_into_windows_of_a_usual_length():
    film = VIDEOS[:1].assign(duration=16.0)
    assert [event.start for event in movie_events(CLIPS, CAPTIONS[:0], film)] == [0, 4, 8, 12]
    assert movie_events(CLIPS, CAPTIONS, VIDEOS[:0]) == []


def test_a_line_of_dialogue_is_no_caption():
    events = movie_events(CLIPS.assign(dialogue=pd.col("clip") == "said"), CAPTIONS, VIDEOS[1:])
    assert [(event.segment, event.split) for event in events] == [("said", "uncaptioned"), ("silent", "uncaptioned")]


def test_subtitles_are_timed_in_their_video_and_marked(tmp_path):
    rows = [("m", "film", 4.5, 6.5, "Zoë lifts the cup."), ("m", "silent", None, None, "SOMEONE waves.")]
    descriptions = pd.DataFrame(rows, columns=["movie", "video", "start", "end", "text"])
    for (movie, video), cues in marked_cues(descriptions, VIDEOS).items():
        write_srt(tmp_path / movie / f"{video}.srt", cues)
    written = (tmp_path / "m/film.srt").read_text("utf-8")
    assert written == "1\n00:00:04,500 --> 00:00:06,500\n[generated] Zoë lifts the cup.\n\n"
    assert "00:00:00,000 --> 00:00:03,000" in (tmp_path / "m/silent.srt").read_text("utf-8")


@pytest.mark.parametrize(
    "caption",
    [
        "In London, SOMEONE's TV (an old one) hums.",
        'SOMEONE mouths "no" twice. The door shuts!',
        "Later, SOMEONE takes SOMEONE's t-shirt. She doesn't smile.",
    ],
)
def test_the_captioner_s_words_are_written_as_the_captions_were(caption):
    tokens = tokenize(caption)
    assert as_caption([token.lower() for token in tokens], spellings([tokens])) == caption


def test_a_sentence_that_was_cut_short_goes_unless_it_is_the_only_one():
    assert whole_sentences(tokenize("SOMEONE waves. Beside her, a")) == ["SOMEONE", "waves", "."]
    assert whole_sentences(tokenize("SOMEONE waves and")) == ["SOMEONE", "waves", "and"]


@pytest.mark.parametrize(
    ("written", "who", "mended"),
    [
        ("SOMEONE tosses his ball, enjoying himself.", ["Mara"], "SOMEONE tosses her ball, enjoying herself."),
        ("SOMEONE lifts her cup, enjoying himself.", [None], "SOMEONE lifts her cup, enjoying herself."),
        (
            "SOMEONE waves. He smiles. Beside him, SOMEONE reads her book.",
            ["Mara", "Tom"],
            "SOMEONE waves. She smiles. Beside her, SOMEONE reads his book.",
        ),
        ("SOMEONE hugs a woman. She smiles.", ["Tom"], "SOMEONE hugs a woman. She smiles."),
        ("SOMEONE waves to a girl and takes her hand.", ["Tom"], "SOMEONE waves to a girl and takes her hand."),
        ("SOMEONE lifts a cup and shakes her head.", ["Tom"], "SOMEONE lifts a cup and shakes his head."),
        ("SOMEONE hugs her. She smiles.", ["Tom"], "SOMEONE hugs her. She smiles."),
        ("SOMEONE waves as a woman lifts her cup.", ["Tom"], "SOMEONE waves as a woman lifts her cup."),
    ],
)
def test_pronouns_agree_with_their_subject_and_those_of_other_people_stay(written, who, mended):
    def starts(text):
        return [place for place in range(len(text)) if text.startswith("SOMEONE", place)]

    told = [("Mara", "she"), ("Mara", "he"), ("Mara", "she"), ("Tom", "he"), ("Tom", None), ("Tom", None)]
    pronouns = pronouns_of(pd.DataFrame(told, columns=["character", "pronoun"], dtype="str").assign(movie="m"))
    clip = {"movie": "m", "clip": "a"}
    people = pd.DataFrame({**clip, "start": starts(written), "character": who, "role": "subject", "written": True})
    clips, people = with_agreeing_pronouns(pd.DataFrame([{**clip, "text": written}]), people, pronouns)
    assert (clips["text"].item(), people["start"].tolist()) == (mended, starts(mended))
