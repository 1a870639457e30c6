import json
import shutil
import subprocess

import pytest

from mvad_names.errors import UserError
from mvad_names.params.faces import EmbedParams
from mvad_names.params.section import read_document
from mvad_names.project import template
from mvad_names.project.fingerprints import weights_hash
from mvad_names.project.layout import Project
from mvad_names.source.scan import scan


def test_a_new_project_is_committed_and_keeps_its_footage_out_of_git(tmp_path, new_project):
    project = new_project()
    (project.root / "my [films]/M").mkdir(parents=True)
    (project.root / "my [films]/M/a.mp4").write_text("x")
    project.set("source", "my [films]")
    template.keep_source_out_of_git(Project(project.root))
    assert project.run("git", "status", "--short").stdout.split() == ["M", ".gitignore", "M", "params.yaml"]


def test_one_movies_folder_becomes_a_source_and_stays_out_of_git(tmp_path):
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips/a.mp4").write_text("x")
    template.create(tmp_path, tmp_path / "clips")
    assert [file.movie for file in scan(Project(tmp_path).named_source).videos] == ["clips"]
    assert not (tmp_path / "movies").exists()
    assert subprocess.run(["git", "status", "--short"], cwd=tmp_path, capture_output=True, check=True).stdout == b""


def test_weights_in_the_project_stay_out_of_git_under_any_name(new_project):
    project = new_project()
    for name in ("facenet.pt", "data/given/c3d.pickle", "my faces"):
        (project.root / name).parent.mkdir(parents=True, exist_ok=True)
        (project.root / name).write_text("x")
    project.set("embed.weights", "my faces")
    layout = Project(project.root)
    assert weights_hash(layout, layout.params(EmbedParams))
    project.run("git", "add", "--all")
    assert project.run("git", "status", "--short").stdout.split() == ["M", ".gitignore", "M", "params.yaml"]


def test_the_users_name_stays_out_of_the_parameters(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "films").mkdir()
    template.create(root := tmp_path / "project", tmp_path / "films")
    assert read_document(root / "params.yaml")["source"] == "~/films"
    assert Project(root).source == tmp_path / "films"


def test_a_project_is_never_made_over_another_or_inside_its_source(tmp_path):
    template.create(tmp_path / "one", None)
    with pytest.raises(UserError, match="already"):
        template.create(tmp_path / "one", None)
    with pytest.raises(UserError, match="only ever read"):
        template.create(tmp_path / "two", tmp_path)


def test_an_upgrade_keeps_values_and_edits_and_brings_new_code(tmp_path, monkeypatch):
    template.create(newer := tmp_path / "newer", None)
    shutil.copytree(newer, root := tmp_path / "project")
    template.set_param(root / "params.yaml", "split.seed", 7)
    for name in ("split", "name"):
        (root / f"stages/{name}.py").write_text("# mine\n")
    for name in ("split", "track"):
        (newer / f"stages/{name}.py").write_text("# new\n")
    (newer / "stages/embed.py").unlink()
    template.set_param(newer / "params.yaml", "split.fresh", 3)
    monkeypatch.setattr(template, "TEMPLATE", newer)

    template.refresh(root)

    assert read_document(root / "params.yaml")["split"].items() >= {"seed": 7, "fresh": 3}.items()
    texts = [(root / f"stages/{name}.py").read_text() for name in ("split", "track", "name")]
    assert texts == ["# new\n", "# new\n", "# mine\n"]
    assert [path.read_text() for path in root.glob("stages/split.py.*.orig")] == ["# mine\n"]
    assert not (root / "stages/embed.py").exists()
    assert template.refresh(root) == []


def test_a_project_of_another_version_asks_for_an_upgrade(tmp_path):
    (tmp_path / template.PIN).write_text(json.dumps({"version": "0.0.1"}))
    with pytest.raises(UserError, match="mvad-names upgrade"):
        template.check_pin(Project(tmp_path))


def test_a_queued_experiment_finds_the_real_root(tmp_path):
    (copy := tmp_path / ".dvc/tmp/exps/standalone/tmp1").mkdir(parents=True)
    (copy / "params.yaml").write_text("source: footage\n")
    assert (Project(copy).source, Project(copy).data) == (tmp_path / "footage", copy / "data")
