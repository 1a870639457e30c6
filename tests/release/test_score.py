import json

import pandas as pd
import pytest
from click.testing import CliRunner

import mvad_names
from mvad_names.cli.score import command
from mvad_names.errors import UserError
from mvad_names.release.export import export
from mvad_names.release.score import read_predictions, score
from mvad_names.tables import captions
from mvad_names.tables.naming import ACCURACY, PREDICTIONS

HEADER = "movie,clip,caption,start,guess\n"


@pytest.fixture
def scored(packed, tmp_path):
    def run(text, release=packed, encoding="utf-8"):
        (tmp_path / "mine.csv").write_text(text, encoding)
        rows, faults = score(mvad_names.load(release), read_predictions(tmp_path / "mine.csv"))
        overall = rows[rows.group == "all"]
        return dict(
            zip(overall.split + " " + overall.method, overall.accuracy, strict=True)
        ), faults.to_numpy().tolist()

    return run


def test_the_command_prints_accuracy_and_its_interval_beside_the_baselines(packed, tmp_path):
    (path := tmp_path / "mine.csv").write_text(HEADER + "HEIST,HEIST_DVS2,0,0,Bo\n")
    done = CliRunner().invoke(command, [str(packed), str(path)])
    lines = [" ".join(line.split()) for line in done.output.splitlines()]
    assert (done.exit_code, lines[0]) == (0, "test all (1) 2+ in view (1)")
    # Wilson's lower end for one of one is 1 / (1 + 1.96^2).
    assert lines[2:4] == ["mine" + " 100.0% (20.7% to 100.0%)" * 2, "baseline: frequent" + " 0.0% (0.0% to 79.3%)" * 2]
    as_json = CliRunner().invoke(command, [str(packed), str(path), "--json"]).output.splitlines()
    assert json.loads(as_json[0])["low"] == pytest.approx(0.2065, abs=1e-4)


def test_missing_extra_and_malformed_rows_are_named_and_a_missing_guess_is_wrong(scored, packed, tmp_path):
    rows = ["HEIST,HEIST_DVS2,0,16,Ana", "HEIST,HEIST_DVS1,0,0,Ana", "HEIST,HEIST_DVS2,0,x,Bo", "Café <1>,lost,0,0,Max"]
    accuracy, faults = scored(HEADER + "\n".join([*rows, "Café <1>,lost,0,0,Bo", "UP,lost,0,0,Bo"]))
    assert (accuracy["val mine"], accuracy["test mine"]) == (1, 0)
    assert [(kind, text.split(":")[0]) for kind, text in faults] == [
        ("malformed", "row 4"),
        ("malformed", "row 6"),
        ("extra", "row 3"),
        ("extra", "row 7"),
        ("missing", "mine"),
    ]
    assert faults[-1][1] == "mine: HEIST/HEIST_DVS2, caption 0, start 0"
    done = CliRunner().invoke(command, [str(packed), str(tmp_path / "mine.csv")])
    assert done.exit_code == 1 and "extra: 2\n  row 3: HEIST/HEIST_DVS1, caption 0, start 0" in done.stderr


@pytest.mark.parametrize("start", [11, 16])
def test_offsets_may_be_those_of_the_release_or_of_its_blind_export(scored, repack, start):
    release = repack((captions.MENTIONS, lambda rows: rows.fillna({"character": "Ana"})))
    accuracy, faults = scored(HEADER + f"HEIST,HEIST_DVS2,0,{start},Ana\nHEIST,HEIST_DVS2,0,0,Cy", release)
    assert (accuracy["test mine"], faults) == (0.5, [])


def test_a_file_that_a_spreadsheet_saved_scores_the_same(scored):
    saved = "Guess;Movie;Clip;Caption;Start\r\n bo ;heist;HEIST_DVS2;0.0;0\r\n\r\nMAX;Cafe\u0301 <1>;lost;0;0\r\n"
    accuracy, faults = scored(saved, encoding="utf-8-sig")
    assert (accuracy["test mine"], accuracy["val mine"], faults) == (1, 1, [])


def test_what_cannot_be_scored_is_refused_with_its_cause(scored, packed, tmp_path):
    export(mvad_names.load(packed), tmp_path / "blind", "blind")
    template = (tmp_path / "blind/template.csv").read_text("utf-8")
    for text, release, cause in [
        (template, packed, "hold no guess"),
        (HEADER, packed, "hold no guess"),
        ("movie,clip,name\nHEIST,HEIST_DVS2,Bo", packed, "names the columns movie, clip, caption, start, guess"),
        (template, tmp_path / "blind", "lacks the answers"),
    ]:
        with pytest.raises(UserError, match=cause):
            scored(text, release)
    assert scored(HEADER + "UP,1,0,0,Bo") == (
        {},
        [["extra", "row 2: UP/1, caption 0, start 0: no val or test mention is there"]],
    )
    (tmp_path / "bad.parquet").write_text("text")
    with pytest.raises(UserError, match="cannot be read as predictions"):
        read_predictions(tmp_path / "bad.parquet")


@pytest.mark.slow
def test_our_own_predictions_get_the_figures_of_evaluate(finished_project):
    data = finished_project.data
    rows, faults = score(mvad_names.load(data / "release"), read_predictions(PREDICTIONS.path(data)))
    expected = ACCURACY.read(data, subset="all").set_index(["split", "method", "group"]).sort_index()
    expected = expected.loc[:, ["mentions", "accuracy", "low", "high"]].query("not group.str.contains('mention')")
    for baseline, found in rows.set_index(["split", "method", "group"]).sort_index().groupby("baseline"):
        wanted = expected if baseline else expected.drop("random", level="method")  # which makes no guess
        pd.testing.assert_frame_equal(found.drop(columns="baseline"), wanted, check_dtype=False, atol=1e-6)
    assert faults.empty and rows.baseline.nunique() == 2
