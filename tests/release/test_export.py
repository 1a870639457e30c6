import configparser
from xml.etree import ElementTree

import pandas as pd
import pytest

import mvad_names
from mvad_names.errors import UserError
from mvad_names.release.export import export
from mvad_names.tables import naming, source, tracks

ZOE = 'Zoë "Z" & Co'


def test_mot_counts_frames_from_1_and_names_its_classes(packed, tmp_path, cli):
    assert cli("export", packed, tmp_path / "mot", "--format", "mot", "--movie", "HEIST").returncode == 0
    assert [path.name for path in (tmp_path / "mot").iterdir()] == ["HEIST"]
    folder = tmp_path / "mot/HEIST/HEIST_DVS1"
    lines = (folder / "gt/gt.txt").read_text().splitlines()
    assert len(lines) == 36 + 16
    assert lines[0] == "1,1,10.00,30.00,20.00,20.00,1,1,1"
    assert lines[4:6] == ["5,1,12.00,30.00,20.00,20.00,1,1,1", "5,2,102.00,30.00,20.00,20.00,1,4,1"]
    assert (folder / "gt/labels.txt").read_text().splitlines() == ["Ana", "Bo", "Cy", "unknown"]
    info = configparser.ConfigParser()
    info.read(folder / "seqinfo.ini")
    assert [info["Sequence"][key] for key in ("seqLength", "imWidth", "frameRate")] == ["40", "160", "24"]


@pytest.mark.parametrize(("fps", "stated"), [(24000 / 1001, "24"), (0.2, "1"), (None, "1")])
def test_mots_frame_rate_is_a_whole_number_as_cvat_demands(repack, tmp_path, fps, stated):
    export(mvad_names.load(repack((source.VIDEOS, lambda rows: rows.assign(fps=fps)))), tmp_path / "mot", "mot")
    assert f"frameRate={stated}" in (tmp_path / "mot/HEIST/HEIST_DVS1/seqinfo.ini").read_text().split()


def test_the_timeline_gives_each_characters_stretches_in_seconds(packed, tmp_path, cli):
    assert cli("export", packed, tmp_path / "out", "--format", "timeline").returncode == 0
    rows = pd.read_csv(tmp_path / "out/timeline.csv")
    assert list(rows) == ["movie", "video", "character", "start", "end"]
    assert rows.to_numpy().tolist() == [
        ["Café <1>", "film", ZOE, 0.333, 3],
        ["HEIST", "HEIST_DVS1", "Ana", 0, 1.5],
        ["HEIST", "HEIST_DVS2", "Ana", 0, 0.833],
        ["HEIST", "HEIST_DVS2", "Bo", 0.833, 2],
    ]


@pytest.mark.parametrize(
    ("pause", "gap", "stretches"),
    [(0, 0, [[0, 2]]), (0.9, None, [[0, 2.9]]), (1.1, None, [[0, 0.834], [1.933, 3.1]]), (1.1, 2, [[0, 3.1]])],
)
def test_a_timeline_closes_brief_gaps_by_the_frames_own_times(repack, tmp_path, pause, gap, stretches):
    release = repack(
        (naming.PARTS, lambda rows: rows.assign(label="Ana")),
        (tracks.BOXES, lambda rows: rows.assign(time=(rows.time + pause * (rows.frame >= 20)).round(3))),
    )
    export(mvad_names.load(release), tmp_path / "out", "timeline", ["HEIST"], gap=gap)
    rows = pd.read_csv(tmp_path / "out/timeline.csv").query("video == 'HEIST_DVS2'")
    assert rows[["start", "end"]].to_numpy().tolist() == stretches


def test_the_timeline_of_a_release_with_no_names_is_its_header(repack, tmp_path):
    nobody = [(table, lambda rows: rows.assign(label="unknown")) for table in (naming.LABELS, naming.PARTS)]
    export(mvad_names.load(repack(*nobody)), tmp_path / "out", "timeline")
    assert (tmp_path / "out/timeline.csv").read_text() == "movie,video,character,start,end\n"


def test_a_cvat_track_ends_outside_unless_the_video_ends_first(packed, tmp_path):
    export(mvad_names.load(packed), tmp_path, "cvat")
    root = ElementTree.parse(tmp_path / "HEIST/HEIST_DVS2.xml").getroot()
    assert (root.findtext("version"), root.findtext("meta/task/size")) == ("1.1", "48")
    ana, bo = root.iter("track")  # the lamp is not there
    assert (ana.get("label"), bo.get("label")) == ("Ana", "Bo")
    assert [(box.get("frame"), box.get("outside")) for box in ana][-2:] == [("19", "0"), ("20", "1")]
    assert [(box.get("frame"), box.get("outside")) for box in bo] == [(str(frame), "0") for frame in range(20, 48)]
    assert [float(bo[0].get(side)) for side in ("xtl", "ytl", "xbr", "ybr")] == [30, 30, 50, 50]
    assert {value.get("name"): value.text for value in ana[0]}["reviewers"] == "2"


def test_body_boxes_stop_at_the_edge_of_the_picture(packed, tmp_path):
    export(mvad_names.load(packed), tmp_path, "mot", body=True)
    # 60 pixels square around x = 20, from y = 30.
    assert (tmp_path / "HEIST/HEIST_DVS1/gt/gt.txt").read_text().startswith("1,1,0.00,30.00,50.00,60.00,")


def test_names_stay_text(repack, tmp_path):
    name = '"/><track label="x">&amp;\x07\n]]>'
    release = mvad_names.load(repack((naming.LABELS, lambda rows: rows.replace({"label": {ZOE: name}}))))
    export(release, tmp_path / "cvat", "cvat")
    root = ElementTree.parse(tmp_path / "cvat/Café <1>/film.xml").getroot()
    assert [track.get("label") for track in root.iter("track")] == [name.replace("\x07", "\ufffd")]
    assert {name.replace("\x07", "\ufffd"), ZOE} <= {label.findtext("name") for label in root.iter("label")}
    assert root[2][0][0].text == "Café <1>/film/0"
    export(release, tmp_path / "mot", "mot")
    assert len((tmp_path / "mot/Café <1>/film/gt/labels.txt").read_text(encoding="utf-8").splitlines()) == 4


def test_an_export_overwrites_nothing_and_stays_out_of_the_release(copy, tmp_path):
    for folder in (tmp_path, copy / "mot"):
        with pytest.raises(UserError, match="Name a new folder"):
            export(mvad_names.load(copy), folder, "mot")
    with pytest.raises(UserError, match="no movie 'HIEST'"):
        export(mvad_names.load(copy), tmp_path / "mot", "mot", ["HEIST", "HIEST"])
    assert not (tmp_path / "mot").exists()
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="cannot be made"):
        export(mvad_names.load(copy), tmp_path / "file/mot", "mot")
