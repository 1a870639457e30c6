import io
import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from mvad_names.entities.events import Annotation, Event, Word
from mvad_names.entities.inputs.dataset import read_dataset
from mvad_names.entities.inputs.files import find_videos
from mvad_names.entities.inputs.segments import computed_features, cut_segments, precomputed_features
from mvad_names.entities.inputs.stills import Stills, still_members
from mvad_names.errors import UserError
from mvad_names.project.archive import write_archive
from mvad_names.project.entities import read_events, write_events
from mvad_names.tables.entities import DATASET
from mvad_names.video.writer import write_video

SEGMENT = {
    "timestamps": [1, 3],
    "tokens": ["A", "man", "ties", "his", "shoe"],
    "process_clss": [["man", "he"]],
    "process_idx": [[1, 3]],
    "frame_ind": [4],
    "process_bnd_box": [[1, 2, 30, 40.5]],
    "crowds": [0],
}
SPLITS = {"training": ["v_a"], "validation": ["v_b"]}


@pytest.fixture
def read(tmp_path):
    def read(segment=SEGMENT, splits=SPLITS, encoding="utf-8", **pretraining):
        videos = {video: {"duration": 9, "segments": {"0": segment}} for video in ("v_a", "v_b", "v_unlisted")}
        (tmp_path / "a.json").write_text(json.dumps({"vocab": ["man", "he"], "annotations": videos}), encoding)
        (tmp_path / "s.json").write_text(json.dumps(splits), encoding)
        return read_dataset([tmp_path / "a.json"], tmp_path / "s.json", pretraining)

    return read


@pytest.fixture
def videos(tmp_path):
    """200 frames at 20 a second, each as bright as its number."""
    write_video(tmp_path / "v.mp4", (np.full((36, 64, 3), number, np.uint8) for number in range(200)), 20, crf=1)
    return pd.DataFrame([{"movie": "m", "video": "v", "file": "v.mp4", "sha256": "0", "duration": 10}])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_annotations_are_read_and_unlisted_videos_reported(read, encoding):
    dataset = read(encoding=encoding)
    man = Annotation((Word(1, "man"), Word(3, "he")), 4, (1, 2, 30, 40.5))
    assert dataset.events[1] == Event("entities", "v_b", "0", "validation", 1, 3, tuple(SEGMENT["tokens"]), (man,))
    assert dataset.notes == ["1 events are left out: no split lists their videos."]


def test_events_survive_their_tables(read, tmp_path):
    skeleton = read(SEGMENT | {"frame_ind": [], "process_bnd_box": []}).events[1]
    for events in ([read().events[0], skeleton, Event("set", "whole", "0", "pretraining")], [skeleton], []):
        write_events(DATASET, tmp_path, events)
        assert read_events(DATASET, tmp_path) == events


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"frame_ind": [10]}, "v_a > segments > 0 > frame_ind > 0"),
        ({"process_idx": [[1, 5]]}, "past the tokens"),
        ({"process_bnd_box": []}, "one entry for each"),
        ({"process_clss": [["man"]]}, "differ in length"),
    ],
)
def test_a_malformed_annotation_is_named(read, change, cause):
    with pytest.raises(UserError, match=cause):
        read(SEGMENT | change)


def test_a_video_cannot_be_in_two_splits(read):
    with pytest.raises(UserError, match="v_a in both training and validation"):
        read(splits={"training": ["v_a"], "validation": ["v_a"]})


def test_pretraining_sets_lose_the_sentences_of_held_out_videos(read, tmp_path):
    entry = {"timestamps": [[0, 2]], "sentences": [" A dog runs."]}
    (tmp_path / "captions.json").write_text(json.dumps({"v_a": entry, "v_b": entry}))
    (tmp_path / "captions.tsv").write_text("b.mp4\tLeaked.\ngif7.mp4\tA cat, asleep\n")
    dataset = read(one=tmp_path / "captions.json", two=tmp_path / "captions.tsv")
    assert [(event.video, event.end, event.tokens) for event in dataset.events if event.split == "pretraining"] == [
        ("v_a", 2, ("A", "dog", "runs", ".")),
        ("gif7", None, ("A", "cat", ",", "asleep")),
    ]


def test_videos_are_found_at_any_depth_with_or_without_their_prefix(tmp_path):
    (tmp_path / "val").mkdir()
    for name in ("v_a.mp4", "val/b.MKV", "._v_a.mp4", "v_a.txt", "v_other.mp4"):
        (tmp_path / name).touch()
    assert [file.name for file in find_videos("set", tmp_path, ["v_a", "v_b"])] == ["v_a.mp4", "val/b.MKV"]


def test_stills_are_the_middles_of_ten_equal_parts(videos, tmp_path, serial_map):
    held_out = Event("m", "v", "0", "validation", 2, 7)
    training = Event("m", "v", "1", "training", annotations=(Annotation((), 9, (0, 0, 1, 1)),))
    members = still_members([held_out, training], videos, {"m": tmp_path}, serial_map)
    assert write_archive(tmp_path / "stills.zip", members) == 11
    stills = Stills(tmp_path / "stills.zip")
    assert [stills.frame(held_out, still) for still in range(10)] == list(range(45, 140, 10))
    assert np.mean(Image.open(io.BytesIO(stills.read(training, 9)))) == pytest.approx(190, abs=2)


def test_segments_are_64_frames_and_a_long_event_is_sampled_evenly():
    assert cut_segments(range(10, 180), 70) == [range(10, 74), range(74, 138), range(138, 180)]
    assert cut_segments(range(5), 70) == [range(5)]
    assert [segment.start // 64 for segment in cut_segments(range(640), 2)] == [2, 7]


def test_a_window_gets_a_finite_feature_for_each_segment_even_past_the_end(videos, tmp_path, serial_map):
    long, late = Event("m", "v", "0", "training", 0, 6.4), Event("m", "v", "1", "training", 11, 12)
    features = dict(computed_features([late, long], videos, {"m": tmp_path}, 70, serial_map))
    assert [len(features[event.window]) for event in (long, late)] == [2, 1]
    assert all(np.isfinite(rows).all() for rows in features.values())


def test_precomputed_features_are_aligned_joined_and_cut_to_the_event(tmp_path):
    folders = [tmp_path / "resnet", tmp_path / "i3d"]
    for folder, rows in zip(folders, (np.arange(8.0), 10 * np.arange(4.0)), strict=True):
        folder.mkdir()
        np.save(folder / "v_a.npy", rows[:, None])
    listed = pd.DataFrame([{"movie": "m", "video": "v_a", "duration": 8}])
    events = [Event("m", "v_a", "0", "training", 2, 6)]
    assert next(precomputed_features(events, listed, folders, 70))[1].tolist() == [[2.5, 10], [4.5, 20]]
    np.save(folders[1] / "v_a.npy", np.full((4, 1), np.nan))
    with pytest.raises(UserError, match="finite numbers"):
        next(precomputed_features(events, listed, folders, 70))
