import pandas as pd
import pytest

from mvad_names.errors import UserError
from mvad_names.project.supplied import read_pins, read_tracks
from mvad_names.source.scan import SourceFile
from mvad_names.tables.source import GIVEN_BOXES

CLIPS = pd.DataFrame({"movie": ["A", "A", "B", "B"], "clip": ["1", "2", "1", "3"]})
VIDEOS = pd.DataFrame({"movie": ["A"], "video": ["a"], "file": ["A/a.mp4"]})
HEADER = "video,trajectory,frame,x_min,y_min,x_max,y_max\n"


@pytest.fixture
def sheet(tmp_path):
    def write(text, movie=None, given=False):
        (path := tmp_path / f"{len(list(tmp_path.iterdir()))}.csv").write_text(text)
        return SourceFile(path, "sheet.csv", movie, given)

    return write


def test_pins_find_their_movie_and_the_projects_outrank_the_sources(sheet):
    files = [
        sheet("clip;split\n2.avi;Validation\n3;test\n9;test\n"),
        sheet("clip,split\n1,test\n", "A"),
        sheet("movie,clip,split\nB,3,train\n", given=True),
    ]
    pins, absent = read_pins(files, CLIPS)
    assert pins[["movie", "clip", "split"]].to_numpy().tolist() == [
        ["A", "1", "test"],
        ["A", "2", "val"],
        ["B", "3", "train"],
    ]
    assert absent == 1


@pytest.mark.parametrize(
    ("rows", "message"),
    [("1,test", "several movies"), ("2,tset", "line 2: split is 'tset'"), ("2,test\n2,train", "two splits")],
)
def test_an_ambiguous_pin_stops_the_run(sheet, rows, message):
    with pytest.raises(UserError, match=message):
        read_pins([sheet(f"clip,split\n{rows}\n")], CLIPS)


def test_given_tracks_keep_their_boxes(sheet):
    (box,) = read_tracks(sheet(HEADER + "A.mp4,007,3,1,2.5,30,40\n", "A"), VIDEOS).to_dict("records")
    assert box == {
        "movie": "A",
        "video": "a",
        "trajectory": "007",
        "frame": 3,
        "x_min": 1,
        "y_min": 2.5,
        "x_max": 30,
        "y_max": 40,
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,t,0,1,2,x,4", "line 2: x_max is 'x'"),
        ("a,t,-1,1,2,3,4", "whole number"),
        ("a,t,0,30,20,10,40", "above x_min"),
        ("a,t,0,1,2,3,4\na,t,0,1,2,3,4", "line 3"),
    ],
)
def test_a_bad_given_box_is_named(sheet, rows, message):
    with pytest.raises(UserError, match=message):
        read_tracks(sheet(f"{HEADER}{rows}\n", "A"), VIDEOS)


@pytest.mark.parametrize("others", ["", "b,t,0,1,2,3,4\n"])
def test_a_row_with_only_a_video_says_that_it_has_no_face(sheet, others):
    rows = GIVEN_BOXES.conform(read_tracks(sheet(f"{HEADER}{others}a,,,,,,\n", "A"), VIDEOS)).to_pylist()
    assert (rows[-1]["video"], rows[-1]["frame"]) == ("a", None)


def test_a_pin_holds_whatever_its_case_or_unicode_form(sheet):
    clips = pd.DataFrame({"movie": ["M"], "clip": ["caf\u00e9"]})
    pins, absent = read_pins([sheet("movie,clip,split\nm,CAFE\u0301,test\n")], clips)
    assert (pins[["movie", "clip", "split"]].to_numpy().tolist(), absent) == ([["M", "caf\u00e9", "test"]], 0)


def test_pins_and_tracks_hold_after_a_spreadsheet_has_dropped_their_zeros(sheet):
    known = pd.DataFrame(
        {"movie": ["A", "B"], "clip": ["007", "7"], "video": ["007", "7"], "file": ["A/007.mp4", "B/7.mp4"]}
    )
    pins, absent = read_pins([sheet("movie,clip,split\nA,7,test\nB,7,val\n")], known)
    assert (pins.to_numpy().tolist(), absent) == ([["A", "007", "test"], ["B", "7", "val"]], 0)
    assert read_tracks(sheet(HEADER + "7,t,0,1,2,3,4\n", "A"), known)["video"].tolist() == ["007"]


def test_a_pin_without_a_movie_goes_to_the_clip_that_is_spelt_like_it(sheet):
    clips = pd.DataFrame({"movie": ["A", "B", "C", "D"], "clip": ["007", "7", "x", "X"]})
    pins, _ = read_pins([sheet("clip,split\n7,test\n007,val\nX,train\n")], clips)
    assert pins.to_numpy().tolist() == [["A", "007", "val"], ["B", "7", "test"], ["D", "X", "train"]]


def test_the_projects_pin_settles_a_conflict_in_the_source(sheet):
    files = [sheet("clip,split\n1,test\n1,val\n", "A"), sheet("clip,split\n1,train\n", "A", given=True)]
    assert read_pins(files, CLIPS)[0].to_numpy().tolist() == [["A", "1", "train"]]
