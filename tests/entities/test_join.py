import pandas as pd

from mvad_names.entities.join.clips import movie_events
from mvad_names.entities.join.descriptions import write_subtitles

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
).assign(movie="m")
CAPTIONS = CLIPS[["movie", "clip"]].assign(caption=0, someone="SOMEONE waves.")


def test_videos_without_captions_and_long_gaps_between_cues_are_described():
    events = movie_events(CLIPS, CAPTIONS, VIDEOS)
    assert [event.tokens for event in events if event.split == "training"] == [("SOMEONE", "waves", ".")] * 5
    assert [(event.segment, event.start, event.end) for event in events if event.split == "uncaptioned"] == [
        ("film_00.00.04.500-00.00.06.500", 4.5, 6.5),
        ("film_00.00.06.500-00.00.08.500", 6.5, 8.5),
        ("silent", None, None),
    ]


def test_without_captions_or_without_videos_there_is_nothing_to_learn_from():
    assert movie_events(CLIPS, CAPTIONS[:0], VIDEOS) == movie_events(CLIPS, CAPTIONS, VIDEOS[:0]) == []


def test_subtitles_are_timed_in_their_video(tmp_path):
    rows = [("m", "film", 4.5, 6.5, "Zoë lifts the cup."), ("m", "silent", None, None, "SOMEONE waves.")]
    write_subtitles(tmp_path, pd.DataFrame(rows, columns=["movie", "video", "start", "end", "text"]), VIDEOS)
    assert (tmp_path / "m/film.srt").read_text("utf-8") == "1\n00:00:04,500 --> 00:00:06,500\nZoë lifts the cup.\n\n"
    assert "00:00:00,000 --> 00:00:03,000" in (tmp_path / "m/silent.srt").read_text("utf-8")
