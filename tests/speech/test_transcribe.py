import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mvad_names.errors import UserError
from mvad_names.project import transcript
from mvad_names.project.layout import Project
from mvad_names.source.scan import scan
from mvad_names.speech.audio import RATE, Track, decode
from mvad_names.speech.tracks import Tracks, choose_tracks
from mvad_names.speech.voice import Span
from mvad_names.speech.whisper import Word

BENCHMARK = Path(__file__).parents[2] / "benchmarks/transcribe.py"
PICTURE = "-f lavfi -i color=s=64x36:r=5:d=4"
BEEP = "-f lavfi -i sine=d=1"


@pytest.fixture
def ffmpeg(tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")

    def make(name, options):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["ffmpeg", "-v", "error", *options.split(), path], check=True)
        return path

    return make


@pytest.mark.parametrize("name", ["film.mkv", "film.mp4", "film.ts"])
def test_sound_that_starts_late_is_where_a_player_has_it(ffmpeg, tmp_path, name):
    sound = decode(Track(ffmpeg(name, f"{PICTURE} -itsoffset 2 {BEEP} -ac 6 -c:a aac")), tmp_path / "samples")
    audible = np.flatnonzero(abs(sound.read(0, len(sound))) > 0.01)
    assert audible[[0, -1]] / RATE == pytest.approx([2, 3], abs=0.05)


def test_a_broadcast_may_go_from_stereo_to_surround(ffmpeg, tmp_path):
    parts = [ffmpeg(f"{channels}.ac3", f"{BEEP} -ac {channels} -ar 48000") for channels in (2, 6)]
    (tmp_path / "both.ac3").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert len(decode(Track(tmp_path / "both.ac3"), tmp_path / "samples")) / RATE == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("content", [b"", b"no sound", b"ffconcat version 1.0\nfile beep.wav\n"])
def test_a_file_that_holds_no_sound_itself_is_refused(ffmpeg, tmp_path, content):
    ffmpeg("beep.wav", BEEP)
    (tmp_path / "track.wav").write_bytes(content)
    with pytest.raises(UserError, match=r"track\.wav cannot be read as sound"):
        decode(Track(tmp_path / "track.wav"), tmp_path / "samples")


def test_tracks_are_chosen_by_their_tags_or_as_named(ffmpeg):
    tags = ["language=fra", "language=eng -metadata:s:a:1 title=Commentary", "language=eng", "language=eng"]
    options = " ".join(f"-map 1 -metadata:s:a:{number} {tag}" for number, tag in enumerate(tags))
    film = ffmpeg("film.mkv", f"{PICTURE} {BEEP} -map 0 {options} -disposition:a:3 visual_impaired")
    bare, other = ffmpeg("bare.mkv", f"{PICTURE} {BEEP}"), ffmpeg("other.flac", BEEP)
    assert choose_tracks(film, None, None, None) == ((film, 3), (film, 2))
    assert choose_tracks(film, "1", None, None) == ((film, 1), None)
    assert choose_tracks(bare, None, str(film), None) == ((film, 3), (bare, 0))
    assert choose_tracks(bare, None, str(other), f"{film}:2") == ((other, 0), (film, 2))
    with pytest.raises(UserError, match="tagged eng and fra"):
        choose_tracks(ffmpeg("dub.mkv", f"{PICTURE} {BEEP} -metadata:s:a language=fra"), None, str(film), None)
    for names, cause in [
        ((None, None, None), "no audio streams that are marked as description"),
        ((None, "0", None), "no plain mix"),
        ((None, "0", "0"), "both audio stream 0"),
        (("1", None, None), "no audio stream 1. Its streams are 0: untitled"),
        (("absent.wav", None, None), "no file absent.wav"),
    ]:
        with pytest.raises(UserError, match=cause):
            choose_tracks(bare, *names)


def test_each_episode_gets_its_own_file(tmp_path):
    for name in ("Show/e1/part.1.mp4", "Show/e2/part.1.mp4", "Film/film.mkv"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    listing, project = scan(tmp_path), Project(Path("project"))
    for name in ("e2/part.1", "Show/e2/part.1.mp4", str(tmp_path / "Show/e2/part.1.mp4")):
        path = transcript.transcript_path(project, transcript.find_video(listing, name))
        assert path == Path("project/data/given/Show/e2/part.1.ad.srt")
    for name, cause in [("part.1", "2 videos could be meant"), (None, "3 videos"), ("ilm", "no video ilm")]:
        with pytest.raises(UserError, match=cause):
            transcript.find_video(listing, name)


def test_a_stopped_run_hears_no_window_twice(ffmpeg, tmp_path, monkeypatch):
    class Whisper:
        def __init__(self, folder, names): ...

        def words(self, samples):
            if (word := next(answers)) is None:
                raise KeyboardInterrupt
            return [Word(word, 1)]

    answers, speech = iter(["One.", None, "Two."]), iter([[Span(0, 20 * RATE), Span(30 * RATE, 50 * RATE)]])
    monkeypatch.setattr(transcript, "Whisper", Whisper)
    monkeypatch.setattr(transcript, "find_speech", lambda sound: next(speech))
    (tmp_path / "generation_config.json").write_text('{"alignment_heads": [[0, 0]]}')
    arguments = Tracks(Track(ffmpeg("voice.wav", BEEP)), None), [], str(tmp_path), tmp_path / "work"
    with pytest.raises(KeyboardInterrupt):
        transcript.transcribe(*arguments)
    assert transcript.transcribe(*arguments).cues == [(0, 20, "One."), (30, 50, "Two.")]


@pytest.mark.slow
def test_a_described_mix_becomes_the_film_s_captions_and_edits_are_kept(ffmpeg, tmp_path):
    def run(*command, check=True):
        return subprocess.run(command, cwd=tmp_path / "project", capture_output=True, text=True, check=check)

    model = ["--model", "openai/whisper-base"]
    printed = subprocess.check_output([sys.executable, BENCHMARK, tmp_path, "--minutes", "3", *model])
    figures = json.loads(printed.splitlines()[-1])
    print(figures)
    assert figures["cues"] >= 20
    assert figures["cues_found"] >= 0.95
    assert figures["word_error_rate"] <= 0.1
    assert figures["words_from_dialogue"] < 0.02
    assert figures["names_right"] >= 0.9

    path = tmp_path / "project/data/given/Film/film.ad.srt"
    path.write_text(edited := path.read_text("utf-8").replace("coffee", "tea"), "utf-8")
    again = [
        "mvad-names",
        "transcribe",
        *model,
        "--narration",
        ffmpeg("tune.wav", "-f lavfi -i sine=d=9:beep_factor=2"),
    ]
    assert "may hold edits" in run(*again, check=False).stderr
    assert "No narration was heard" in run(*again, "--replace", check=False).stderr
    assert path.read_text("utf-8") == edited

    run("dvc", "repro", "ingest")
    captions = pd.read_parquet(tmp_path / "project/data/ingest/captions.parquet")
    assert len(captions) == edited.count("-->")
    assert captions["text"].str.contains("cups of tea").any()
