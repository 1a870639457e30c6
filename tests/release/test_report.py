"""The report against the release, on the small run of conftest.py, in which review split a trajectory."""

import html
import re
import shutil

import pandas as pd
import pytest

import mvad_names
from mvad_names.files import write_json
from mvad_names.params.section import read_document
from mvad_names.project.layout import Project
from mvad_names.project.report import read_findings
from mvad_names.release.verify import verify
from mvad_names.report.page import render_page
from mvad_names.report.summary import summarise
from mvad_names.tables import captions, faces, naming, review, source, tracks

ZOE = 'Zoë "Z" & Co'
FACES = tracks.TRAJECTORIES, tracks.TRACKS, tracks.BOXES, naming.LABELS, naming.PARTS, naming.CLIP_TRACKS, naming.LINKS
CAPTIONS = captions.SOMEONE_CAPTIONS, captions.MENTIONS, captions.SPLIT, naming.LINKS, naming.NAMES


@pytest.fixture
def report(repack, tmp_path, request):
    """The summary, the page's text and the release, after `edits` as for `repack`."""

    def make(*edits, scores=None, kinds=()):
        data = tmp_path / "data"
        shutil.move(
            repack(*edits, parameters=read_document(request.config.rootpath / "params.yaml") | {"source": {}}),
            data / "release",
        )
        empty = (
            faces.CLUSTERS,
            review.REWRITES,
            review.UNMATCHED_FACES,
            review.UNMATCHED_MENTIONS,
            source.skipped("ingest"),
        )
        for table in empty:
            table.write(data, table.empty())
        naming.ACCURACY.write(data, pd.DataFrame([scores] if scores else []))
        captions.KINDS.write(data, pd.DataFrame(kinds, columns=list(captions.KINDS.columns)))
        write_json(tmp_path / "metrics/annotate.json", {"reviewed": 3, "applied": 3, "checked": 0})
        findings = read_findings(Project(tmp_path))
        page = render_page(findings).partition("</style>")[2]
        text = " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())
        return " ".join(summarise(findings).split()), text, mvad_names.load(data / "release")

    return make


def test_each_piece_of_a_split_trajectory_counts_as_in_the_release(report):
    summary, text, release = report()
    assert release.trajectories.label.tolist() == [ZOE, "Ana", "unknown", "Ana", "Bo", "wrong"]
    assert "4 of 5 named, as 3 characters" in summary
    for expected in (
        "3 characters named in 4 of 5 faces",
        "60% of faces reviewed",
        "3 faces labelled in review",
        "Ana reviewed 2 faces · 1 mention",
        "Bo reviewed 1 face · 2 mentions",
        "in 2 videos, end to end Ana 2 s Bo 1 s",
    ):
        assert expected in text
    assert "Together" not in text  # Bo comes as Ana goes


def test_doubtful_names_and_faces_are_listed_with_what_to_do(report):
    summary, text, _ = report()
    assert "Next Check 1 doubtful SOMEONE. `mvad-names review`" in summary and "0 of 1 filled in, 1 left" in summary
    assert "Bo follows SOMEONE Ana? 50% ." in text
    assert f"1 named face under 90% sure {ZOE} 75%" in text
    assert "Name 1 unknown face." in text and "Check 1 doubtful face." in text


def test_a_someone_that_a_reviewer_named_counts_as_filled_in(report):
    def answered(rows):
        return rows.assign(origin=rows.origin.where(rows.character.notna(), "review")).fillna({"character": "Ana"})

    summary, text, _ = report((captions.MENTIONS, answered), (naming.NAMES, lambda rows: rows[:0]))
    assert "1 of 1 filled in" in summary and "Bo follows Ana ." in text and "to check" not in text


def test_accuracy_is_given_as_the_captions_are_written(report):
    row = {"method": "default", "split": "test", "subset": "all", "group": "all", "mentions": 50, "accuracy": 0.9}
    summary, text, _ = report(scores=row | {"low": 0.8, "high": 0.96, "right": 0.7, "wrong": 0.04, "left": 0.26})
    assert "70% right, 4% wrong, 26% left as SOMEONE, of 50 hidden test names" in summary
    assert "70% right in a test 4% wrong and 26% left" in text
    assert "70% written right 4% written wrong 26% left as SOMEONE" in text


def test_a_few_hidden_names_are_counted_and_not_made_a_percentage(report):
    row = {"method": "default", "split": "val", "subset": "all", "group": "all", "mentions": 3, "accuracy": 1}
    summary, text, _ = report(scores=row | {"low": 0.4, "high": 1, "right": 2 / 3, "wrong": 0, "left": 1 / 3})
    assert "2 right, 0 wrong, 1 left as SOMEONE, of 3 hidden val names" in summary and "2 right in a test" in text


def test_the_confidences_say_how_many_names_are_wrong_also_with_none_to_hide(report):
    summary, text, _ = report((naming.NAMES, lambda rows: rows.assign(confidence=0.25, written=True)))
    assert "not measured" in summary and all("expect about 1 wrong name" in said for said in (summary, text))


def test_dialogue_names_faces_but_stays_out_of_the_release_and_each_file_is_told(report):
    spoken = captions.CLIPS, lambda rows: rows.assign(dialogue=rows.movie == "HEIST")
    kinds = [("m", "m/a.srt", "descriptions", 3, 3, False), ("HEIST", "HEIST/b.srt", "dialogue", 5, 2, False)]
    summary, text, release = report(spoken, kinds=kinds)
    assert list(verify(release)) == [] and "Ana" in set(release.movie("HEIST").trajectories.label)
    assert all(
        getattr(release.movie("HEIST"), name).empty
        for name in ("clips", "captions", "mentions", "links", "appearances", "splits")
    )
    assert not [path for path in release.root.rglob("*.*") if path.is_file() and b"waves at" in path.read_bytes()]
    assert "3 clips" in summary and "none to fill in" in summary
    assert "HEIST/b.srt Dialogue: 5 cues, giving 2 lines with a speaker m/a.srt Descriptions: 3 captions" in text


@pytest.mark.parametrize(
    ("tables", "said"),
    [
        ((*FACES, naming.NAMES), "No face was found"),
        (CAPTIONS, "Add descriptions"),
        ((*FACES, captions.CLIPS, *CAPTIONS, source.VIDEOS), "made from 0 movies"),
    ],
)
def test_a_run_with_something_lacking_has_a_report(report, tables, said):
    assert said in report(*((table, lambda rows: rows[:0]) for table in tables))[1]
