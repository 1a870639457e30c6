import errno
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from mvad_names.decisions.log import Log, next_redo
from mvad_names.decisions.records import CastChange, Mention, mark_face
from mvad_names.errors import UserError
from mvad_names.project.decisions import snapshot
from mvad_names.tables.review import FACE_DECISIONS, MENTION_DECISIONS
from mvad_names.tables.source import VIDEOS


def decide(log, label, reviewer="Rae"):
    return log.append(reviewer, "Film", faces=[mark_face(label, "v", "hash", [0, 0.1, 0.3], [[1, 2, 3, 4]] * 3)])


def labels(folder):
    return [decision.faces[0].label for decision in Log(folder).read()]


def test_a_decision_is_one_line_of_plain_json(tmp_path):
    decide(Log(tmp_path), "Zoe\u0308  ", reviewer="../Rae")
    (file,) = tmp_path.iterdir()
    line = json.loads(file.read_text(encoding="utf-8"))
    assert line["format"] == 2
    marks = [[0, 1, 2, 3, 4], [0.3, 1, 2, 3, 4]]
    assert line["faces"] == [{"label": "Zo\u00eb", "video": "v", "sha256": "hash", "marks": marks}]


def test_a_line_torn_anywhere_costs_no_other_decision(tmp_path):
    log = Log(tmp_path)
    decide(log, "Ana")
    (file,) = tmp_path.iterdir()
    first = len(file.read_bytes())
    decide(log, "Zoë")
    whole = file.read_bytes()
    for length in range(first, len(whole) - 1):
        file.write_bytes(whole[:length])
        assert labels(tmp_path) == ["Ana"]
    decide(log, "Ben")
    assert labels(tmp_path) == ["Ana", "Ben"]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        bytes.strip,
        lambda text: text * 2,
    ],
    ids=["crlf", "bom", "no last newline", "lines twice"],
)
def test_a_file_that_git_or_an_editor_rewrote_reads_the_same_and_is_left_alone(tmp_path, resave):
    log = Log(tmp_path)
    decide(log, "Ana")
    decide(log, "Ben")
    (file,) = tmp_path.iterdir()
    file.write_bytes(resaved := resave(file.read_bytes()))
    decide(log, "Cy")
    assert labels(tmp_path) == ["Ana", "Ben", "Cy"]
    assert file.read_bytes() == resaved


def test_a_full_disk_refuses_the_decision_and_keeps_the_others(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    log = Log(tmp_path)
    decide(log, "Ana")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        for _ in range(2):
            with pytest.raises(OSError, match="No space"):
                decide(log, "Ben")
    decide(log, "Cy")
    assert labels(tmp_path) == ["Ana", "Cy"]


@pytest.mark.parametrize(
    ("line", "message"),
    [('{"format": 3, "what": "new"}', "line 2: .*format 3.*upgrade"), ("<<<<<<< HEAD\n", "line 2: not a decision")],
)
def test_a_newer_format_or_a_damaged_line_is_refused_by_its_place(tmp_path, line, message):
    decide(Log(tmp_path), "Ana")
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes() + line.encode())
    with pytest.raises(UserError, match=f"{file.name}, {message}"):
        Log(tmp_path).read()


def test_a_correction_outranks_a_decision_from_a_clock_that_ran_ahead(tmp_path):
    early = json.loads(decide(Log(tmp_path / "elsewhere"), "Ana").model_dump_json())
    (tmp_path / "here").mkdir()
    (tmp_path / "here/pulled.jsonl").write_text(json.dumps(early | {"at": "2999-01-01T00:00:00Z"}) + "\n")
    decide(Log(tmp_path / "here"), "Ben")
    assert labels(tmp_path / "here") == ["Ana", "Ben"]


def test_one_reviewer_on_two_clones_merges_without_conflict(tmp_path):
    def git(folder, *words):
        subprocess.run(["git", "-c", "commit.gpgsign=false", *words], cwd=folder, check=True, capture_output=True)

    def commit(folder):
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Review")

    desk, laptop = tmp_path / "desk", tmp_path / "laptop"
    log = Log(desk)
    decide(log, "Ana")
    git(desk, "init")
    commit(desk)
    git(tmp_path, "clone", "-c", "core.autocrlf=true", desk, laptop)
    decide(log, "Ben")
    decide(Log(laptop), "Cy")
    commit(desk)
    commit(laptop)
    git(laptop, "pull", "--no-rebase", "--no-edit")
    assert sorted(labels(laptop)) == ["Ana", "Ben", "Cy"]


def test_the_snapshot_holds_what_nobody_undid(tmp_path):
    log = Log(tmp_path / "review")
    decide(log, "Ana")
    log.append("Rae", "Film", undoes=decide(log, "Ben").id)
    log.append("Rae", "Film", mentions=[Mention(clip="c", before="A ", words="b", after=" c", character="Cy")])
    snapshot(tmp_path / "review", tmp_path, VIDEOS.empty())
    assert FACE_DECISIONS.read(tmp_path)["label"].tolist() == ["Ana"]
    row = MENTION_DECISIONS.read(tmp_path).iloc[0]
    assert row[["clip", "before", "words", "after", "person", "character"]].tolist() == [
        "c",
        "A ",
        "b",
        " c",
        True,
        "Cy",
    ]


def test_undoing_an_undo_redoes_until_a_new_decision_is_made(tmp_path):
    log = Log(tmp_path)
    for decision in reversed([decide(log, "Ana"), decide(log, "Ben")]):
        log.append("Rae", "Film", undoes=decision.id)
    log.append("Rae", "Film", undoes=next_redo(log.history()).id)
    assert labels(tmp_path) == ["Ana"]
    assert next_redo(log.history()).undoes == log.history()[1].id
    decide(log, "Cy")
    assert next_redo(log.history()) is None


def test_a_log_written_by_0_2_0_opens_whole_alone_and_beside_format_2(tmp_path):
    def tables():
        snapshot(tmp_path, tmp_path, VIDEOS.empty())
        faces, mentions = FACE_DECISIONS.read(tmp_path), MENTION_DECISIONS.read(tmp_path).fillna({"character": ""})
        return (
            faces[["reviewer", "video", "label", "settles"]].to_numpy().tolist(),
            mentions[["clip", "words", "person", "character"]].to_numpy().tolist(),
        )

    def expected(ana, cy):
        faces = [("A", "v00", ana), ("A", "v01", ana), ("A", "v03", ana), ("A", "v03", "Ben"), ("A", "v46", "Ben")]
        return (
            [*([*face, False] for face in faces), ["B", "v46", ana, False], ["A", "v46", ana, True]],
            [["v00", "Cy", True, cy], ["v01", "Ana", False, ""], ["v02", "Cy", True, ""]],
        )

    old = Path(shutil.copy(Path(__file__).with_name("format_1.jsonl"), tmp_path))
    before = old.read_bytes()
    assert tables() == expected("Ana", "Cy")
    for character, becomes in (("Ana", "Anna"), ("Cy", "Cyrus")):
        Log(tmp_path).append("B", "Film", cast=CastChange(character=character, becomes=becomes))
    assert tables() == expected("Anna", "Cyrus")
    assert old.read_bytes() == before
