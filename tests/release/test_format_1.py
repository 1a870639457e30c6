"""What mvad-names 0.1.0 stored, which every later version must open whole.

That version wrote `format_1.zip`, which is never to be written again. It holds the release of the run in conftest.py,
decisions on that run, and a captioner whose weights repeat, so that it packs small. Its `train/` is rebuilt by any run.
"""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file

import mvad_names
from mvad_names.project.decisions import snapshot
from mvad_names.release.diff import diff
from mvad_names.release.export import export
from mvad_names.release.score import read_predictions, score
from mvad_names.release.verify import verify
from mvad_names.tables.review import FACE_DECISIONS, MENTION_DECISIONS
from mvad_names.tables.source import VIDEOS


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), root := tmp_path_factory.mktemp("stored"))
    return root


def test_a_release_loads_with_every_row_and_column(stored):
    release, folders = mvad_names.load(stored / "release"), list((stored / "release/tables").iterdir())
    assert (release.manifest.version, release.movies, len(folders)) == ("1.2.0", ["Café <1>", "HEIST"], 11)
    for folder in folders:
        rows = pd.read_parquet(folder)
        pd.testing.assert_frame_equal(getattr(release, folder.stem)[rows.columns], rows)
        assert len(getattr(release.movie("HEIST"), folder.stem)) == (rows.movie == "HEIST").sum() > 0


def test_a_release_is_verified_compared_and_exported(stored, packed, tmp_path):
    release = mvad_names.load(stored / "release")
    assert list(verify(release)) == []
    # Another encoder gives the videos other hashes.
    assert [change for change in diff(release, mvad_names.load(packed)) if change.kind != "videos"] == []
    export(release, tmp_path / "mot", "mot")
    assert (tmp_path / "mot/HEIST/HEIST_DVS1/gt/gt.txt").read_text().startswith("1,1,10.00,30.00,20.00,20.00,1,1,1\n")
    export(release, tmp_path / "timeline", "timeline")
    assert "HEIST,HEIST_DVS2,Bo,0.833,2" in (tmp_path / "timeline/timeline.csv").read_text("utf-8").splitlines()


def test_a_release_is_made_blind_and_scores_predictions(stored, tmp_path):
    export(release := mvad_names.load(stored / "release"), tmp_path / "blind", "blind")
    assert list(verify(mvad_names.load(tmp_path / "blind"))) == []
    pd.read_csv(tmp_path / "blind/template.csv").assign(guess="Bo").to_csv(tmp_path / "bo.csv")
    scores = score(release, read_predictions(tmp_path / "bo.csv")).rows
    assert scores[["split", "group", "accuracy"]].to_numpy().tolist() == [
        ["val", "all", 0],
        ["test", "all", 1],
        ["val", "0 in view", 0],
        ["test", "2+ in view", 1],
    ]


def test_decisions_keep_their_meaning_and_an_undone_one_stays_undone(stored, tmp_path):
    snapshot(stored / "review", tmp_path, VIDEOS.empty())
    faces, mentions = FACE_DECISIONS.read(tmp_path), MENTION_DECISIONS.read(tmp_path)
    assert faces[["reviewer", "label", "settles"]].to_numpy().tolist() == [
        ["first", "Ana", False],
        ["first", "unknown", False],
        ["second", "wrong", True],
    ]
    assert faces["marks"][0][:10].tolist() == [0, 10, 30, 30, 50, 0.25, 13, 30, 33, 50]
    columns = ["timeline", "time", "before", "words", "after", "occurrence", "person", "character"]
    assert mentions[columns].to_numpy(object, na_value=None).tolist() == [
        ["film", 0.5, "", "Zoë", " sits.", 0, True, 'Zoë "Z" & Co'],
        [None, None, "Ana waves at ", "Bo", ".", 1, False, None],
    ]


def test_a_captioner_keeps_its_words_and_weights(stored):
    from mvad_names.entities.captioner.umpm import UMPM

    model = UMPM.load(stored / "captioner.safetensors")
    assert model.vocabulary.decode([5, 6, 7]) == ["a", "dog", "runs"]
    loaded = {name: tensor.cpu().numpy() for name, tensor in model.state_dict().items()}
    np.testing.assert_equal(loaded, load_file(stored / "captioner.safetensors"))
