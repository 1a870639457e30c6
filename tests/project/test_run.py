"""`mvad-names run` and `mvad_names.run`. The quick tests put a script in the place of the stages."""

import shutil
import sys

import pytest
from click.testing import CliRunner

import mvad_names
from mvad_names.cli.run import command
from mvad_names.errors import UserError
from mvad_names.params.section import read_document
from mvad_names.project.layout import Project
from mvad_names.project.repro import Forecast, repro
from mvad_names.release.verify import verify
from mvad_names.tables.source import VIDEOS


@pytest.fixture
def film(tmp_path, monkeypatch):
    """`run` stops where it would start DVC, and names the project."""

    def stop(project):
        raise UserError(f"would run {project.root.relative_to(tmp_path).as_posix()}")

    monkeypatch.setattr("mvad_names.project.run.repro", stop)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "films").mkdir()
    (tmp_path / "films/heist.mp4").touch()
    return tmp_path / "films/heist.mp4"


def refusal(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments))).output.strip().removeprefix("error: ")


def test_settings_are_typed_and_stay_and_a_weights_file_is_found_from_here(film, tmp_path, monkeypatch):
    (tmp_path / "face.pt").touch()
    settings = ["name.confidence=0.8", "embed.weights=face.pt", "release.published=2026-12-31", "release.creator=A: B"]
    assert refusal("films/heist.mp4", *(f"-S{setting}" for setting in settings)) == "would run heist-names"
    monkeypatch.chdir(tmp_path / "heist-names/stages")
    assert refusal(film, "-S", "mentions.discover=false") == "would run heist-names"
    found = read_document(tmp_path / "heist-names/params.yaml")
    assert (found["name"]["confidence"], found["mentions"]["discover"]) == (0.8, False)
    assert found["embed"]["weights"] == str(tmp_path / "face.pt")
    assert (found["release"]["published"], found["release"]["creator"]) == ("2026-12-31", "A: B")


def test_the_project_is_never_made_inside_the_source_nor_used_for_another(film, monkeypatch):
    monkeypatch.chdir(film.parent)
    assert refusal(".") == "would run films-names"
    assert "is a project on" in refusal(film, "--out", "../films-names")
    assert "cannot be inside it" in refusal(".", "--out", "project")
    assert list(film.parent.iterdir()) == [film]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["films/hiest.mp4"], "There is no films"),
        (["empty"], "holds no video and no captions"),
        (["films", "-S", "name.confidense=0.8"], "`name.confidense` is no parameter"),
        (["films", "-S", "name.confidence=2"], "`name.confidence` is 2"),
        (["films", "-S", "source=elsewhere"], "`source` is no parameter"),
    ],
)
def test_a_mistake_is_refused_before_a_project_is_made(film, tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    assert cause in refusal(*arguments)
    assert not list(tmp_path.glob("*-names"))


def test_the_time_left_falls_with_skipped_stages_and_follows_the_pace():
    forecast = Forecast(["ingest", "track", "embed"])
    forecast.add_footage(10_000)
    forecast.start("ingest")
    forecast.start("track")
    forecast.advance(0.5)
    forecast.advance(0.1)
    done, left = forecast.outlook(1000)
    assert 0.1 < done < 0.5 and forecast.outlook(4000)[1] > 2 * left
    forecast.skip("embed")
    assert forecast.outlook(1000)[0] == pytest.approx(0.5, abs=0.01)


def test_a_stages_notes_and_error_come_through_and_dvcs_chatter_does_not(new_project, capfd, monkeypatch):
    project = new_project()
    VIDEOS.write(project.data, VIDEOS.empty())
    script = "import sys, mvad_names; print('Zoë was skipped', file=sys.stderr); sys.exit('error: Mend it.')"
    (project.root / "stages/track.py").write_text(script, "utf-8")
    (project.root / "dvc.yaml").write_text("stages: {track: {cmd: python stages/track.py}}")
    monkeypatch.setenv("PATH", str(shutil.which("git")).removesuffix("git"))  # as if no environment were activated
    with pytest.raises(UserError, match=r"^Mend it\.$"):
        repro(Project(project.root))
    printed = capfd.readouterr()
    assert "Zoë was skipped" in printed.err and "stages/track.py" not in printed.err + printed.out


@pytest.mark.slow
def test_one_command_takes_a_film_to_its_report_and_a_second_run_redoes_nothing(
    shared_data, facenet_weights, tmp_path, monkeypatch
):
    shelf = shutil.copytree(shared_data / "film/movies/tears_of_steel", tmp_path / "downloads")
    shutil.copy(shared_data / "asl/book.mkv", shelf)
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    monkeypatch.setattr("webbrowser.open", lambda address: print(f"opened {address}", file=sys.stderr))
    done = CliRunner().invoke(command, [str(shelf / "tears_of_steel.mp4"), "-S", f"embed.weights={facenet_weights}"])
    report = tmp_path / "empty/tears_of_steel-names/data/report.html"
    assert done.exit_code == 0 and f"opened {report.as_uri()}" in done.stderr and "1 movie, 12 clips" in done.stdout

    written = report.stat().st_mtime_ns
    release, captions = result = mvad_names.run(shelf / "tears_of_steel.mp4")
    assert (result.report, report.stat().st_mtime_ns) == (report, written)
    assert list(verify(release)) == [] and release.videos.video.tolist() == ["tears_of_steel"]
    assert "Thom" in set(release.trajectories.label) and [path.name for path in captions] == ["tears_of_steel.srt"]
