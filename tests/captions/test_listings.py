"""Captions listed by clip, in every layout and as people save them."""

import pytest

CLEAN = [("a1", "Zoë waves, then sits."), ("a2", '"Stop," signs SOMEONE<Will>; he frowns.'), ("a2", "It’s late.")]  # noqa: RUF001
TSV = "".join(f"{clip}\t{text}\n" for clip, text in CLEAN)
VIDEOS = ["m/a1.mp4", "m/a2.mp4"]


def quoted(delimiter, before="", after=""):
    cells = [(clip, '"' + text.replace('"', '""') + '"') for clip, text in CLEAN]
    return "".join(f"{before}{clip}{delimiter}{text}{after}\n" for clip, text in cells)


SAVED = {
    "clean": TSV,
    "BOM": TSV.encode("utf-8-sig"),
    "UTF-16": TSV.encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + TSV).encode("utf-16-be"),
    "Windows-1252": TSV.encode("cp1252"),
    "files with a BOM, joined": "".join(f"\ufeff{line}" for line in TSV.splitlines(keepends=True)),
    "CRLF": TSV.replace("\n", "\r\n"),
    "padded with NUL": TSV.replace("\n", "\0\n"),
    "CR": TSV.replace("\n", "\r"),
    "no last line break": TSV.rstrip(),
    "quoted tabs": quoted("\t"),
    "commas": quoted(","),
    "semicolons": "sep=;\n" + quoted(";"),
    "commas, typed without quotes": TSV.replace("\t", ","),
    "header": "Clip ID\tCaption\n" + TSV,
    "header in other words": "Datei\tSatz\n" + TSV,
    "title and header": "Descriptions, take 2;;\n;;\nclip;sentence;notes\n" + quoted(";", after=";fine"),
    "title alone": "My film\n\n" + TSV,
    "empty rows and cells": "\t\t\n" + TSV.replace("\n", "\t\t\n\n \n"),
    "empty first column": quoted(",", before=","),
    "index column": ",clip,caption\n" + quoted(",", before="0,"),
    "caption first": "".join(f"{text}\t{clip}\n" for clip, text in CLEAN),
    "extension and path": TSV.replace("a1", "C:\\clips\\a1.MP4").replace("a2", "m/a2.mp4"),
    "line break in a cell": quoted(",").replace("waves, then", "waves,\nthen"),
    "styling": TSV.replace("Zoë", "<b>Zo&euml;</b>"),
}


@pytest.mark.parametrize("videos", [VIDEOS, []], ids=["with videos", "alone"])
@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(read, rows, way, videos):
    found = read({"m/captions.tsv": SAVED[way]}, videos)
    assert rows(found.captions, "clip text") == CLEAN
    assert found.captions["caption"].tolist() == [0, 0, 1]
    assert found.skipped.empty


def test_an_unclosed_quote_swallows_no_row(read, rows):
    found = read({"m/captions.tsv": 'a1\t"Stop, he signs.\na2\tA sign reads stop"\n'})
    assert rows(found.captions, "clip text") == [("a1", '"Stop, he signs.'), ("a2", 'A sign reads stop"')]


def test_a_caption_that_reads_like_a_heading_is_no_header(read):
    assert read({"m/captions.tsv": "a1\tMara sits.\na2\tText.\na3\tRain.\n"}).captions["clip"].tolist() == [
        "a1",
        "a2",
        "a3",
    ]


def test_ids_stay_text(read):
    found = read({"m/captions.tsv": "007\tOne.\n1e3\tTwo.\nNA\tThree.\nv1.2\tFour.\n"})
    assert set(found.clips["clip"]) == {"007", "1e3", "NA", "v1.2"}


def test_a_clip_finds_its_video_in_another_case_or_unicode_form(read, rows):
    found = read({"m/captions.tsv": "CAFE\u0301\tOne.\nB\tTwo.\n"}, ["m/caf\u00e9.mp4", "m/B.mp4", "m/b.mp4"])
    assert rows(found.captions, "clip text") == [("B", "Two."), ("caf\u00e9", "One.")]


def test_a_clip_finds_its_video_after_a_spreadsheet_has_dropped_its_zeros(read, rows):
    found = read({"m/captions.csv": "7,One.\n8,Two.\n"}, ["m/007.mp4", "m/8.mp4", "m/008.mp4"])
    assert rows(found.clips.merge(found.captions), "video text") == [("007", "One."), ("8", "Two.")]


def test_the_companions_of_a_download_are_not_reported(read):
    names = ["README.md", "LICENSE", "art/folder.jpg", "m/readme.txt", "m/film.nfo", "m/film-poster.JPG", "m/film.sfv"]
    assert read(dict.fromkeys(names, "x") | {"m/captions.tsv": TSV}, VIDEOS).skipped.empty


def test_a_caption_with_no_video_is_reported_and_kept(read, rows):
    found = read({"m/captions.tsv": "a1\tOne.\na3\tTwo.\n"}, VIDEOS)
    assert rows(found.clips, "clip video") == [("a1", "a1"), ("a2", "a2"), ("a3", None)]
    assert rows(found.skipped, "file cause") == [("m/captions.tsv", "line 2: no usable video is named `a3`")]


def test_clips_are_in_the_order_of_their_numbers(read, rows):
    found = read({"m/captions.tsv": "c10\tTen.\nc2\tTwo.\n"})
    assert rows(found.clips, "clip position") == [("c2", 0), ("c10", 1)]


def test_a_movie_without_video_keeps_clips_that_are_named_like_anothers(read, rows):
    found = read({"n/captions.tsv": "a1\tOne.\n"}, VIDEOS)
    assert rows(found.captions, "movie clip") == [("n", "a1")]


@pytest.mark.parametrize("extra", ["", "\tchecked"])
def test_lsmdc_covers_many_movies_and_gives_times(read, rows, extra):
    one, other = "0001_A_B_00.00.01.000-00.00.02.000", "0002_C_01.00.00.500-01.00.03.000"
    lines = [
        f"{one}\t00.00.01.000\t00.00.02.000\t00.00.00.500\t00.00.02.500\t[...] sits.{extra}\n",
        f"{other}\t01.00.00.500\t01.00.03.000\t01.00.00.500\t01.00.03.000\tRain, at last.{extra}\n",
    ]
    found = read({"LSMDC16_annos.csv": "".join(lines)}, [f"0001_A_B/{one}.avi"])
    assert rows(found.clips, "movie video start film_start film_end") == [
        ("0001_A_B", one, None, 0.5, 2.5),
        ("0002_C", None, None, 3600.5, 3603),
    ]
    assert found.captions["text"].tolist() == ["[...] sits.", "Rain, at last."]


def test_real_lsmdc_is_read_whole(read, rows, shared_data):
    text = (shared_data / "captions" / "lsmdc_six_columns.csv").read_text(encoding="utf-8")
    cells = [line.split("\t") for line in text.splitlines()]
    found = read({"annotations/training.csv": text})
    assert sorted(rows(found.captions, "movie clip text")) == sorted((c[0][:-26], c[0], c[5].strip()) for c in cells)


def test_mvad_list_and_corpus_go_line_by_line(read, rows):
    files = {"lists/TrainList.txt": "/x/UP/video/UP_DVS2.avi\n/x/ELF/ELF_DVS1.avi\n", "lists/TrainCorpus.txt": "A.\nB."}
    found = read(files, ["UP/video/UP_DVS2.avi"])
    assert rows(found.captions, "movie clip text") == [("ELF", "ELF_DVS1", "B."), ("UP", "UP_DVS2", "A.")]
    assert found.skipped.empty
    assert "1 lines for the 2" in read(files | {"lists/TrainCorpus.txt": "A.\n"}).skipped["cause"].item()


def test_a_top_level_sheet_names_its_movies_or_is_told_to(read, rows):
    found = read({"captions.csv": "movie,clip,caption\nm,a1,One.\nn,a1,Two.\n"}, VIDEOS)
    assert rows(found.captions, "movie text") == [("m", "One."), ("n", "Two.")]
    assert "add a column `movie`" in read({"captions.csv": "a1,One.\n"}).skipped["cause"].item()


@pytest.mark.parametrize(
    "sheet",
    [
        "id,start,end,text\n1,0:01.5,0:04,Rain.\n",
        "video;in;out;text\nf.mp4;1,5;4;Rain.\n",
        "From,To,Description\n1.5,4,Rain.\n",
        "f_00.00.01.500-00.00.04.000,Rain.",
    ],
)
def test_a_row_with_times_is_a_cue(read, rows, sheet):
    found = read({"m/captions.csv": sheet}, ["m/f.mp4"])
    assert rows(found.clips, "clip video start end") == [("f_00.00.01.500-00.00.04.000", "f", 1.5, 4)]


def test_times_under_other_headings_are_cues_where_a_video_has_several(read, rows):
    found = read({"m/captions.csv": "video,start_sec,end_sec,caption\nf,1.5,4,Rain.\nf,5,6,Sun.\n"}, ["m/f.mp4"])
    assert rows(found.clips, "video start end") == [("f", 1.5, 4), ("f", 5, 6)]


@pytest.mark.parametrize(
    "sheet",
    [
        "clip,from,caption\na1,1,Rain.\na1,2,Sun.\n",
        "video,from,to,caption\na1,Mara,Tom,Rain.\na1,Tom,Mara,Sun.\n",
        "clip,start_frame,end_frame,caption\na1,0,40,Rain.\na1,0,40,Sun.\n",
        "id,first_frame,caption\na1,1,Rain.\na1,1,Sun.\n",
        "clip,start_sec,end_sec,caption\na1,1200,1204,Rain.\na1,1200,1204,Sun.\n",
        "shot,caption,from,to\na1,Rain.,1200,1204\na1,Sun.,1200,1204\n",
    ],
)
def test_other_columns_beside_clips_that_are_cut_already_are_ignored(read, rows, sheet):
    found = read({"m/captions.csv": sheet}, ["m/a1.mp4"])
    assert rows(found.clips, "clip video start") == [("a1", "a1", None)]
    assert found.captions["text"].tolist() == ["Rain.", "Sun."]
    assert found.skipped.empty


@pytest.mark.parametrize(
    "sheet",
    [
        "video,start_sec,end_sec,caption\na1,2,40,Rain.\n",
        "video,Start (ms),End (ms),caption\na1,2,40,Rain.\n",
        "video,start_frame,end_frame,caption\na1,2,40,Rain.\n",
        "video,from,caption\na1,1,Rain.\na1,2,Sun.\n",
        "video,start_frame,end_frame,caption\na1,0,40,Rain.\na1,0,40,Sun.\n",
        "video,start_sec,end_sec,caption\na1,1200,1204,Rain.\na1,1200,1204,Sun.\n",
    ],
)
def test_times_that_may_or_may_not_cut_a_video_are_reported(read, rows, sheet):
    found = read({"m/captions.csv": sheet}, ["m/a1.mp4"])
    assert found.captions["text"].tolist() == [line.split(",")[-1] for line in sheet.splitlines()[1:]]
    assert rows(found.clips, "clip video start") == [("a1", "a1", None)]
    assert "each row describes a whole video" in found.skipped["cause"].item()


def test_a_list_of_credits_gives_its_roles(read):
    assert read({"m/cast.csv": "Name,Role\nJane Doe,Mara\n"}).cast["character"].tolist() == ["Mara"]


def test_times_beside_a_clip_are_its_place_in_the_film(read, rows):
    found = read({"m/captions.csv": "clip,start,end,caption\na1,10,14,Rain.\n"}, VIDEOS[:1])
    assert rows(found.clips, "clip start film_start") == [("a1", None, 10)]


def test_a_caption_in_two_files_is_one(read):
    assert read({"m/captions.tsv": TSV, "m/captions.csv": quoted(",")}).captions["text"].size == len(CLEAN)


def test_given_captions_replace_those_of_their_movie_alone(read, rows):
    found = read(
        {"all.csv": "UP_DVS1\tOld.\nUP_DVS2\tOld.\nELF_DVS1\tKept.\n"}, given={"UP/captions.tsv": "UP_DVS1\tNew."}
    )
    assert rows(found.captions, "clip text") == [("ELF_DVS1", "Kept."), ("UP_DVS1", "New.")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("captions.tsv", "", "empty"),
        ("captions.tsv", b"\x89PNG\r\n\x1a\n", "no rows of a clip"),
        ("captions.tsv", "a1\tme\tMara sits.\n", "3 columns and no header"),
        ("captions.tsv", "a1 Mara sits.\n", "no rows of a clip"),
        ("captions.tsv", "a1\t" + "x" * 5001, "over the limit of 5000"),
        ("captions.csv", "clip,caption,by\na1,Up, then down.,me\n", "line 2: the row has more cells"),
        ("captions.csv", "start,end,text\n1 min,2 min,Rain.\n", "line 2: cannot read the start"),
        ("captions.xlsx", "PK", "no workbook"),
        ("captions.xls", "PK", "save it as .xlsx or CSV"),
        ("captions.tsv", "a1\tZoë waves.\n".encode() + b"a2\tTom\x92s hat falls.", "mixes UTF-8"),
        ("notes.txt", "Shot in May, on film.\nAsk Ann, please.\n", "no rows of a clip"),
        ("Mara.jpg", "x", "not a video, caption or cast"),
        ("labels.tsv", "a1\ttrain\na2\ttest\n", "no sentences"),
        ("durations.csv", "clip,seconds\na1,3.2\na2,4.0\n", "no sentences"),
        ("captions.csv", "video,start,duration,caption\na1,1,2,Rain.\n", "`start` but no `end`"),
        ("captions.csv", "Start (ms),End (ms),caption\n10,40,Rain.\n", "frames or milliseconds"),
        ("captions.csv", "video,start_frame,caption\na1,10,Rain.\na1,50,Sun.\n", "frames or milliseconds"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unusable_file_is_reported_and_the_rest_goes_on(read, name, content, cause):
    found = read({f"m/{name}": content, "n/captions.tsv": TSV}, VIDEOS)
    assert found.skipped["file"].tolist() == [f"m/{name}"]
    assert cause in found.skipped["cause"].item()
    assert set(found.captions["movie"]) == {"n"}
