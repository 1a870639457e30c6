import pickle
import shutil

import numpy as np
import pytest
from torch.utils.data import DataLoader

import mvad_names
from mvad_names.errors import UserError
from mvad_names.release.dataset import TrackDataset
from mvad_names.release.export import export
from mvad_names.tables.captions import SPLIT
from mvad_names.tables.naming import LABELS
from mvad_names.video.writer import write_video


def test_a_sample_is_the_tracks_16_frames_with_its_character_and_caption(packed, footage):
    dataset = TrackDataset(packed, footage, split="test", size=32)
    assert [sample["character"] for sample in dataset] == ["Ana", "Bo"]
    sample = dataset[1]
    assert (sample["caption"], sample["clip"]) == ("SOMEONE<Bo> follows SOMEONE.", "HEIST_DVS2")
    assert sample["frames"].shape == (16, 3, 32, 32)
    brightness = sample["frames"][:, :, 4:-4, 4:-4].float().mean(dim=(1, 2, 3))
    assert np.mean(brightness.numpy() - (60 + 2 * np.arange(32, 48))) == pytest.approx(0, abs=1.5)
    assert np.diff(brightness.numpy()).mean() == pytest.approx(2, abs=0.2)


def test_a_name_that_only_val_or_test_captions_gave_a_face_is_not_in_the_train_split(repack, footage):
    release = repack((LABELS, lambda rows: rows.assign(train_label=rows.label.where(rows.movie == "HEIST", "unknown"))))
    assert set(TrackDataset(release, footage, "train").index.movie) == {"HEIST"}
    assert set(TrackDataset(release, footage).index.movie) == {"HEIST", "Café <1>"}


def test_a_release_with_no_splits_is_split_in_order_of_time(repack, footage):
    release = repack((SPLIT, lambda rows: rows[:0]), parameters={"split": {"val": 0.3, "test": 0.2}})
    found = {split: TrackDataset(release, footage, split).index for split in ("train", "val", "test")}
    assert {split: rows[rows.movie == "HEIST"].track.tolist() for split, rows in found.items()} == {
        "train": ["HEIST/HEIST_DVS1/0/0", "HEIST/HEIST_DVS1/0/16"],
        "val": ["HEIST/HEIST_DVS2/0/0"],
        "test": ["HEIST/HEIST_DVS2/0/32"],
    }


def test_a_movie_with_no_splits_is_split_beside_those_that_have_them(repack, footage):
    release = repack((SPLIT, lambda rows: rows[rows.movie != "HEIST"]), parameters={"split": {"val": 0.3, "test": 0.2}})
    assert TrackDataset(release, footage, "test").index.track.tolist() == ["HEIST/HEIST_DVS2/0/32"]


def test_movies_with_no_splits_stay_whole_on_request(repack, footage):
    release = repack((SPLIT, lambda rows: rows[:0]), parameters={"split": {"by": "movie", "val": 0.1, "test": 0.1}})
    found = [TrackDataset(release, footage, split).index.movie.tolist() for split in ("train", "test")]
    assert found == [["Café <1>"] * 4, ["HEIST"] * 4]


def test_an_empty_split_says_why(packed, footage):
    with pytest.warns(UserWarning, match="No track in the val split shows a named character"):
        assert len(TrackDataset(packed, footage, "val")) == 0


def test_the_test_tracks_of_a_blind_export_are_there_without_their_names(packed, footage, tmp_path):
    export(mvad_names.load(packed), tmp_path, "blind")
    found = [(sample["character"], sample["caption"]) for sample in TrackDataset(tmp_path, footage, "test", size=8)]
    assert found == [("unknown", "SOMEONE follows SOMEONE.")] * 2


def test_the_source_may_be_one_movies_folder(packed, footage):
    assert TrackDataset(packed, footage / "HEIST", "test", size=8)[0]["character"] == "Ana"


def test_a_body_crop_has_the_face_in_the_middle_of_its_top_third(packed, footage):
    picture = TrackDataset(packed, footage, "test", crop="body", size=60)[1]["frames"][0, 0].numpy()
    rows, columns = np.nonzero(picture > 60)
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx([0, 19, 20, 39], abs=1)


def test_with_no_split_every_track_of_a_character_can_be_batched(packed, footage):
    dataset = pickle.loads(pickle.dumps(TrackDataset(packed, footage, size=16)))  # as a spawned worker gets it
    (batch,) = DataLoader(dataset, batch_size=100)
    assert batch["frames"].shape == (8, 16, 3, 16, 16)
    assert all(batch["frames"][number].equal(dataset[number]["frames"]) for number in range(8))
    assert dict(zip(batch["track"], batch["caption"], strict=True))["Café <1>/film/0/24"] == ""


@pytest.mark.parametrize(("count", "width", "fps"), [(40, 160, 24), (48, 320, 24), (48, 160, 25)])
def test_another_cut_size_or_rate_of_a_video_is_refused(packed, footage, tmp_path, count, width, fps):
    own = shutil.copytree(footage, tmp_path / "own")
    write_video(own / "HEIST/HEIST_DVS2.mp4", np.zeros((count, 120, width, 3), np.uint8), fps)
    with pytest.raises(UserError, match="differs in size or timing"):
        TrackDataset(packed, own, "test")[1]


def test_missing_videos_are_named_at_once(packed, tmp_path):
    with pytest.raises(UserError, match="lacks 1 of the videos, such as HEIST/HEIST_DVS2"):
        TrackDataset(packed, tmp_path, "test")
