import pickle
import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import mvad_names
from mvad_names.cache import Cache
from mvad_names.captions.read import read_captions
from mvad_names.decisions.log import Log
from mvad_names.errors import UserError
from mvad_names.parallel import ParallelMap
from mvad_names.params.captions import IngestParams
from mvad_names.project.importing import save_inputs
from mvad_names.project.supplied import read_pins
from mvad_names.project.supplied import read_tracks as read_given
from mvad_names.release.importing.inputs import ImportedInputs
from mvad_names.release.importing.texts import read_split_lists
from mvad_names.release.importing.tracks import Track, read_tracks, usable
from mvad_names.release.manifest import checksums
from mvad_names.source.scan import scan
from mvad_names.tables.source import VIDEOS

CAFE, ZOE = "Café <1>", 'Zoë "Z" & Co'


@pytest.fixture(scope="module")
def imported(run_tables, footage, tmp_path_factory):
    parallel_map = ParallelMap(Cache(tmp_path_factory.mktemp("cache")), "import")

    def make(path):
        inputs = ImportedInputs(VIDEOS.read(run_tables), {"HEIST", CAFE})
        inputs.add_tracks(read_tracks(path), footage, parallel_map)
        return inputs

    return make


def track(first, count=16, character="Ana"):
    frames = np.arange(first, first + count)
    return Track(character, frames, np.array([[frame, 0, frame + 9, 9] for frame in frames], float))


def test_the_official_files_become_inputs_that_ingest_reads(imported, packed, footage, tmp_path):
    official, before = packed / "official", checksums(footage)
    inputs = imported(official / "mvad-names.pkl")
    inputs.add_captions(official / "captions")
    inputs.add_splits(
        {name: official / f"{name}.txt" for name in ("train", "val", "test")}, VIDEOS.empty().assign(clip="")
    )
    save_inputs(inputs, tmp_path / "given", log := Log(tmp_path / "review"), "M-VAD Names")
    assert (inputs.counts, +inputs.left_out) == ({"tracks": 8, "captions": 5, "pinned clips": 4}, {})

    listing = scan(footage, tmp_path / "given")
    boxes = pd.concat(read_given(file, inputs.videos) for file in listing.tracks)
    assert boxes.groupby(["video", "trajectory"]).frame.min().tolist() == [0, 16, 0, 32, 8, 24, 40, 56]
    assert boxes[["frame", "x_min", "y_min", "x_max", "y_max"]].to_numpy()[0].tolist() == [8, 34, 30, 54, 50]
    captions = read_captions(listing.texts, inputs.videos, IngestParams(pad=0, offset=0))
    assert captions.captions.text.tolist()[0] == f"SOMEONE<{ZOE}> sits."
    assert captions.clips[["video", "start", "end"]].to_numpy()[1].tolist() == ["film", 2, 3]
    assert captions.cast.character.unique().tolist() == ["Max", ZOE, "Ana", "Bo"]
    pins, absent = read_pins(listing.splits, captions.clips)
    assert (pins.split.tolist(), absent) == (["train", "val", "train", "test"], 0)
    faces = [face for decision in log.read() for face in decision.faces]
    assert sorted(face.label for face in faces) == ["Ana"] * 3 + ["Bo"] + [ZOE] * 4
    assert next(face.marks[0] for face in faces if face.label == "Bo") == (1.333, 36, 30, 56, 50)
    assert checksums(footage) == before


def test_a_releases_split_csv_pins_its_clips_in_a_later_project(packed, footage, tmp_path):
    shutil.copy(packed / "split.csv", tmp_path)
    pins, absent = read_pins(scan(footage, tmp_path).splits, mvad_names.load(packed).clips)
    assert (pins[pins.split == "test"]["clip"].tolist(), len(pins), absent) == (["HEIST_DVS2"], 4, 0)


def test_importing_again_adds_nothing_and_overwrites_only_when_told(imported, packed, tmp_path):
    inputs, log = imported(packed / "official/mvad-names.pkl"), Log(tmp_path / "review")
    save_inputs(inputs, tmp_path / "given", log, "M-VAD Names")
    once = checksums(tmp_path)
    save_inputs(inputs, tmp_path / "given", log, "M-VAD Names")
    assert checksums(tmp_path) == once
    (own := tmp_path / "given/HEIST/tracks.csv").write_text("mine")
    with pytest.raises(UserError, match="--replace"):
        save_inputs(inputs, tmp_path / "given", log, "Someone else")
    assert (own.read_text(), len(log.read())) == ("mine", 2)
    save_inputs(inputs, tmp_path / "given", log, "M-VAD Names", replace=True)
    assert checksums(tmp_path) == once


def test_what_the_source_lacks_is_counted_and_a_pickle_of_other_movies_is_refused(imported, tmp_path):
    tracks = {"Ana": [[(frame, 1, 1, 9, 9) for frame in range(30, 46)]]}
    (path := tmp_path / "a.pkl").write_bytes(pickle.dumps({"HEIST": {"videos": {"DVS1": tracks, "DVS9": tracks}}}))
    assert +imported(path).left_out == {
        "tracks whose video is not in the source": 1,
        "boxes on frames that their video does not have": 6,
    }
    path.write_bytes(pickle.dumps({"THOR": {"videos": {"DVS1": tracks}}}))
    with pytest.raises(UserError, match=r"should hold files such as THOR/\*_DVS1.avi"):
        imported(path)


def test_a_video_that_the_pickle_does_not_annotate_is_given_as_having_no_face(imported, tmp_path):
    (path := tmp_path / "a.pkl").write_bytes(pickle.dumps({"HEIST": {"videos": {"DVS1": {"A": [[(3, 1, 2, 8, 9)]]}}}}))
    assert imported(path).files["HEIST/tracks.csv"].splitlines()[1:] == ["HEIST_DVS1,0,3,1,2,8,9", "HEIST_DVS2,,,,,,"]


def test_overlapping_windows_on_one_face_are_joined_and_abutting_tracks_are_not():
    kept = usable([track(8), track(0), track(24), track(8, character="Bo")], 100, Counter())
    assert [(each.character, each.frames[0], each.frames[-1]) for each in kept] == [
        ("Ana", 0, 23),
        ("Bo", 8, 23),
        ("Ana", 24, 39),
    ]


@pytest.mark.parametrize(
    "line", ["THOR_DVS2", "THOR/DVS2", "THOR\tDVS2", "/data/THOR/video/THOR_DVS2.avi", "clips\\THOR_DVS2.avi \r"]
)
def test_a_split_list_may_name_a_clip_by_id_or_path(tmp_path, line):
    (path := tmp_path / "list.txt").write_text(f"\ufeff{line}\n\nUP/one\n", encoding="utf-8")
    pins = read_split_lists({"val": path}, [("THOR", "THOR_DVS2"), ("THOR", "one")], left_out := Counter())
    assert (pins.to_numpy().tolist(), left_out.total()) == ([["THOR", "THOR_DVS2", "val"]], 1)


def test_an_ambiguous_split_list_is_refused(tmp_path):
    (path := tmp_path / "list.txt").write_text("one\n")
    with pytest.raises(UserError, match="line 1: several movies"):
        read_split_lists({"val": path}, [("A", "one"), ("B", "one")], Counter())
    with pytest.raises(UserError, match="line 1: one is in train too"):
        read_split_lists({"train": path, "test": path}, [("A", "one")], Counter())
