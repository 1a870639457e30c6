"""Cues over a whole film, and M-VAD's SRT."""

import pytest

SRT = (
    "1\n00:00:01,000 --> 00:00:03,500\nZoë waves,\nthen sits.\n\n"
    "2\n00:00:04,000 --> 00:00:06,000\nSOMEONE<Will> nods.\n\n"
)
CLEAN = [
    ("film_00.00.01.000-00.00.03.500", "film", 1, 3.5, "Zoë waves, then sits."),
    ("film_00.00.04.000-00.00.06.000", "film", 4, 6, "SOMEONE<Will> nods."),
]
FILM = ["m/film.mp4"]
SAVED = {
    "clean": SRT,
    "UTF-16": SRT.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": SRT.encode("cp1252"),
    "converted twice": SRT.replace("\n", "\r\r\n"),
    "double spaced": SRT.replace("\n", "\n\n"),
    "no blank lines": SRT.replace("\n\n", "\n"),
    "no index": SRT.replace("1\n", "").replace("2\n", ""),
    "out of order": "\n\n".join(reversed(SRT.split("\n\n"))),
    "an empty cue": SRT.replace("2\n", "7\n00:00:03,500 --> 00:00:04,000\n\n\n2\n"),
    "loose times": SRT.replace("00:00:03,500", "0:00:03.5  X1:4").replace(" --> ", "->"),
    "styled": SRT.replace("Zoë", '{\\an8}<font color="red">Zoë</font>').replace(
        "SOMEONE<Will>", "<I>SOMEONE<Will></I>"
    ),
    "WebVTT": "WEBVTT\n\nSTYLE\n::cue {}\n\nintro\n00:01.000 --> 00:03.500 line:0\n<v Ann>Zoë waves, <00:02.000>"
    "then sits.\n\nNOTE Mara\nchecked\n\n00:04.000 --> 00:06.000\n<c.loud>SOMEONE&lt;Will&gt;</c> nods.",
}


def cue(start, end, text="Rain."):
    return f"1\n00:{start},000 --> 00:{end},000\n{text}\n\n"


@pytest.mark.parametrize("way", SAVED)
def test_cues_read_the_same_however_they_were_saved(read, rows, way):
    found = read({"m/film.srt": SAVED[way]}, FILM)
    assert rows(found.clips.merge(found.captions), "clip video start end text") == CLEAN
    assert len(found.clips) == 2
    assert found.skipped.empty


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("SOMEONE<B> and SOMEONE<Ruby> sit.", "SOMEONE<B> and SOMEONE<Ruby> sit."),
        ("<i>SOMEONE<Lang Li></i> sits.", "SOMEONE<Lang Li> sits."),
        ("SOMEONE<i>'s hat</i> falls.", "SOMEONE's hat falls."),
        ("SOMEONE<br>sits; 1 < 2 & R&D.", "SOMEONE sits; 1 < 2 & R&D."),
    ],
)
def test_styling_goes_and_name_tags_stay(read, raw, text):
    assert read({"m/film.srt": cue("00:01", "00:02", raw)}).captions["text"].item() == text


def test_pad_and_offset_move_the_window_and_not_the_id(read, rows):
    found = read({"m/film.srt": SRT}, FILM, pad=1, offset=-0.5)
    assert rows(found.clips, "clip start end") == [(CLEAN[0][0], 0, 4), (CLEAN[1][0], 2.5, 6.5)]


def test_cues_at_the_same_time_are_captions_of_one_clip(read):
    found = read({"m/film.srt": cue("00:01", "00:02", "One.") + cue("00:01", "00:02", "Two.")}, FILM)
    assert (len(found.clips), found.captions["caption"].tolist()) == (1, [0, 1])


def test_a_cue_is_cut_at_the_films_end_and_reported_past_it(read, rows):
    found = read({"m/film.srt": cue("00:58", "01:05") + cue("01:10", "01:12")}, FILM)
    assert rows(found.clips, "video start end") == [("film", 58, 60), (None, None, None)]
    assert found.skipped["cause"].item() == "line 6: the cue lies outside `film`, which lasts 60.0 s"


@pytest.mark.parametrize(
    "timing", ["00:00:09,000 --> 00:00:08,000", "00:00:0x,000 --> 00:00:09,000", "00:00:07,000 --"]
)
def test_a_damaged_cue_is_reported_and_joins_no_other(read, timing):
    found = read({"m/film.srt": f"{SRT}3\n{timing}\nRain.\n"}, FILM)
    assert found.captions["text"].tolist() == [row[-1] for row in CLEAN]
    assert found.skipped["cause"].item().startswith("line 11: ")


@pytest.mark.parametrize(
    ("names", "used"),
    [
        (["film.srt", "film.en.ad.srt", "film.fr.srt"], ["film.en.ad.srt"]),
        (["film.srt", "film.en.srt"], ["film.srt"]),
        (["film.de.srt", "film.en.srt"], ["film.en.srt"]),
        (["whatever.srt"], ["whatever.srt"]),
        (["film.de.srt", "film.fr.srt"], []),
    ],
)
def test_of_several_subtitle_files_one_is_used_and_the_others_reported(read, names, used):
    found = read({f"m/{name}": cue("00:01", "00:02", name) for name in names}, FILM)
    assert found.captions["text"].tolist() == used
    assert set(found.skipped["file"]) == {f"m/{name}" for name in names if name not in used}


def test_each_episode_gets_its_own_subtitles(read, rows):
    files = {f"m/{name}.en.srt": cue("00:01", "00:02", name) for name in ("s1.e1", "s1.e2")}
    found = read(files, ["m/s1.e1.mkv", "m/s1.e2.mkv"])
    assert rows(found.clips.merge(found.captions), "video text") == [("s1.e1", "s1.e1"), ("s1.e2", "s1.e2")]


@pytest.mark.parametrize(
    "name",
    ["m/e1_ad.srt", "m/e1 - Audio Description (English).srt", "m/Subs/e1/English.srt", "Subtitles/e1.srt", "e1.srt"],
)
def test_subtitles_find_their_episode_however_they_are_named_and_filed(read, rows, name):
    found = read({name: cue("00:01", "00:02")}, ["m/e1.mkv", "m/e2.mkv"])
    assert rows(found.clips.merge(found.captions), "movie video") == [("m", "e1")]
    assert found.skipped.empty


def test_a_movie_without_video_keeps_subtitles_that_are_named_like_anothers(read, rows):
    assert rows(read({"n/film.srt": cue("00:01", "00:02")}, FILM).captions, "movie") == [("n",)]


def test_a_sheet_with_times_comes_before_the_films_own_subtitles(read):
    files = {"m/film.srt": cue("00:01", "00:02", "Hello!"), "m/captions.csv": "start,end,caption\n5,6,Mara sits.\n"}
    assert read(files, FILM).captions["text"].tolist() == ["Mara sits."]


def test_the_subtitles_of_a_broken_video_go_to_no_other(read, rows):
    found = read({"m/broken.srt": cue("00:01", "00:02")}, [*FILM, "m/broken.mp4"])
    assert rows(found.clips.merge(found.captions), "video") == [(None,)]
    assert "no usable video is named `broken`" in found.skipped["cause"].item()


def test_a_folder_of_mvad_files_covers_many_movies(read, rows):
    files = {f"srt/{m}.srt": f"{m}_DVS20\n00:10:00,000 --> 00:10:04,000\nSOMEONE sits.\n" for m in ("21_UP", "ELF")}
    found = read(files, ["21_UP/video/21_UP_DVS20.avi"])
    assert rows(found.clips, "movie clip video start film_start") == [
        ("21_UP", "21_UP_DVS20", "21_UP_DVS20", None, 600),
        ("ELF", "ELF_DVS20", None, None, 600),
    ]
    assert found.skipped.empty


@pytest.mark.parametrize(
    ("video", "name", "fits"),
    [
        ("Show.S01E01", "Show.S01E02", False),
        ("Show.S01E01", "Show - 2x01", False),
        ("Reel 1", "Reel 2", False),
        ("Episode 1", "Episode 10", False),
        ("Show.S01E01.1080p", "show 1x01 720p", True),
        ("Film.2012.1080p.x264", "Film 2012", True),
    ],
)
def test_the_only_video_gets_no_other_episodes_subtitles(read, video, name, fits):
    found = read({f"m/{name}.srt": cue("00:01", "00:02")}, [f"m/{video}.mp4"])
    assert (len(found.clips), len(found.captions), len(found.skipped)) == (1, fits, not fits)


def test_cues_follow_the_players_clock_where_the_picture_starts_late(read, rows):
    assert rows(read({"m/film.srt": SRT}, FILM, lead=0.75).clips, "start end") == [(0.25, 2.75), (3.25, 5.25)]


def test_a_cue_that_pauses_the_film_describes_the_seconds_around_it(read, rows):
    found = read({"m/film.vtt": "WEBVTT\n\n00:06.000 --> 00:06.010\n<v Audio Descriptions> Mara lifts a box."}, FILM)
    assert rows(found.clips.merge(found.captions), "start end text") == [(4, 8.01, "Mara lifts a box.")]


def test_only_an_empty_line_ends_a_webvtt_cue_and_a_timestamp_is_no_name(read):
    content = (
        "WEBVTT\n\nNOTE\n00:01.000 is too early\n\n00:02.000 --> 00:04.000\n \nFran&ccedil;ois waves&hellip;\n\n"
        "00:08.000 --> 00:10.000\nSOMEONE<00:00:08.500><c> runs.</c>\n"
    )
    assert read({"m/film.vtt": content}, FILM).captions["text"].tolist() == ["François waves…", "SOMEONE runs."]


def test_a_rolling_line_is_one_caption_and_is_named_wherever_it_shows(read, rows, fill):
    content = (
        "WEBVTT\n\n00:02.000 --> 00:04.990\n \nSOMEONE<00:00:02.500><c> waves.</c>\n\n"
        "00:04.990 --> 00:05.000\nSOMEONE waves.\n \n\n00:05.000 --> 00:08.000\nSOMEONE waves.\nTom nods.\n"
    )
    found = read({"m/film.vtt": content}, FILM)
    assert rows(found.clips.merge(found.captions), "start text") == [(2, "SOMEONE waves."), (5, "Tom nods.")]
    assert fill({"m/film.vtt": content}, "Mara").decode() == content.replace("SOMEONE", "Mara")


@pytest.mark.parametrize(
    "files",
    [
        {"m/e1/captions.tsv": "001\tOne.\n", "m/e2/captions.tsv": "001\tTwo.\n"},
        {"m/e1.tsv": "001\tOne.\n", "m/e2.tsv": "001\tTwo.\n"},
        {"m/captions.tsv": "e1/001.mp4\tOne.\ne2\\001\tTwo.\n"},
        {"m/captions.csv": "episode,clip,caption\ne1,1,One.\ne2,1,Two.\n"},
        {"m/e1/001.srt": cue("00:01", "00:02", "One."), "m/e2/Subs/001.en.srt": cue("00:01", "00:02", "Two.")},
    ],
)
def test_episodes_may_repeat_a_file_name(read, rows, files):
    found = read(files, ["m/e1/001.mp4", "m/e2/001.mp4"])
    assert rows(found.clips.merge(found.captions), "movie video text") == [
        ("m", "001", "One."),
        ("m", "e2_001", "Two."),
    ]


def test_a_name_that_several_episodes_have_is_not_guessed(read):
    found = read({"m/captions.tsv": "001\tOne.\n"}, ["m/e1/001.mp4", "m/e2/001.mp4"])
    assert found.captions.empty
    assert "add the folder, as in `e2/001`" in found.skipped["cause"].item()
