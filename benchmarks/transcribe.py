"""`mvad-names transcribe` on a made-up film, whose descriptions Piper speaks over dialogue and music.

python benchmarks/transcribe.py FOLDER [--minutes N] [--model NAME] [--soundtrack CLIPS] [--speed RATIO]
                                 [--narration | --lengthen MINUTES]

The film is made in FOLDER, and kept for the next run. Its described mix is ducked, quieter, shifted, and encoded
with another codec at another rate. Needs ffmpeg and uv.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import wave
from collections.abc import Iterable
from itertools import chain, cycle
from pathlib import Path

import jiwer
import numpy as np
import pysubs2

from mvad_names.models.download import hub_folder
from mvad_names.speech.audio import RATE, Track, as_bytes, decode

SHIFT_SECONDS, LEVEL = 3.217, 0.7  # of the described mix
CAST = ["Thom", "Celia", "Kathryn", "Geoffrey", "Priya", "Marc", "Zoë", "Mrs Okafor"]
ACTIONS = """leans on the railing and looks up
raises a gloved hand
backs away as {other} points at the door
pours two cups of coffee
hurries down a narrow staircase, clutching a folder
glances at {other}, then lowers the blind
kneels beside the broken bicycle
hands {other} a small brass key
stares through the wet window of a taxi
smiles
follows {other} across the crowded market
unfolds a map and spreads it on the table
wipes away a tear
climbs into the boat while {other} holds the rope
switches off the lamp""".splitlines()
OPENINGS = ["", "", "", "Later, ", "In the kitchen, ", "Outside, ", "At dawn, "]
DIALOGUE = """Why would anybody believe that story?
Listen, we never promised you any money.
Tomorrow morning should be perfectly fine.
You know exactly what I am talking about!
Please tell me this is just some terrible joke.
Nobody asked for your opinion, remember?
I think we ought to call our lawyer first.
Honestly, it has been such an awful week.""".splitlines()


def voice(speaker: str) -> Path:
    name = f"en/en_US/{speaker}/medium/en_US-{speaker}-medium.onnx"
    return hub_folder("rhasspy/piper-voices", name, f"{name}.json") / Path(name).name


def speak(lines: list[str], model: Path, folder: Path) -> list[np.ndarray]:
    """Piper needs ONNX Runtime, which has no build for Python 3.15, so it runs in an environment of its own."""
    piper = ["uv", "tool", "run", "--quiet", "--python", "3.14", "--from", "piper-tts", "piper", "--model", model]
    steady = ["--noise-scale", "0", "--noise-w-scale", "0"]  # the same speech on every run
    text, out = "\n".join(lines).encode(), folder / model.stem
    subprocess.run([*piper, *steady, "--output-dir", out], input=text, check=True)
    speech = [read(path, folder) for path in sorted(out.glob("*.wav"))]
    return [own[slice(*np.flatnonzero(abs(own) > 0.01)[[0, -1]])] for own in speech]


def read(path: Path, folder: Path) -> np.ndarray:
    sound = decode(Track(path), folder / "decoded")
    return sound.read(0, len(sound))


def music(seconds: float, random: np.random.Generator) -> np.ndarray:
    """Chords with vibrato, and a drum on each."""
    time, bars = np.arange(RATE // 2) / RATE, []
    for _ in range(int(2 * seconds) + 1):
        pitches = 220 * 2 ** (random.choice([-12, -5, 0, 3, 5, 7, 10, 12, 15], 3, replace=False) / 12)
        phases = 2 * np.pi * pitches[:, None] * (time + 2e-4 * np.sin(35 * time))
        chord = sum(np.sin(partial * phases).sum(0) / partial for partial in range(1, 7)) * np.exp(-3 * time)
        bars.append(np.float32(0.03 * chord + 0.1 * random.normal(size=len(time)) * np.exp(-40 * time)))
    return np.concatenate(bars)[: int(seconds * RATE)]


def write_wave(parts: Iterable[np.ndarray], path: Path) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for samples in parts:
            file.writeframes(as_bytes(samples))


def lengthened(mix: Path, minutes: int, level: float, folder: Path) -> Path:
    """The mix, and then that many minutes of noise that swells and fades, which are the same for every mix."""
    random, time = np.random.default_rng(0), np.linspace(0, 480, 60 * RATE)
    swells = (np.interp(time, range(480), random.uniform(0.01, 0.1, 480)) for _ in range(minutes))
    noise = (level * swell * random.uniform(-1, 1, len(swell)) for swell in swells)
    write_wave(chain([read(mix, folder)], noise), path := folder / f"{mix.stem}-long.wav")
    return path


def encode(samples: np.ndarray, path: Path, *options: str) -> None:
    write_wave([samples], plain := path.with_suffix(".wav"))
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", plain, *options, path], check=True)
    plain.unlink()


def make_film(folder: Path, seconds: float, soundtrack: Path | None, speed: float, seed: int) -> None:
    random, movie = np.random.default_rng(seed), folder / "source/Film"
    narrator, actor = voice("ljspeech"), voice("john")
    movie.mkdir(parents=True)
    (movie / "cast.csv").write_text("\n".join(["character", *CAST]), "utf-8")
    sentences = []
    for action, _ in zip(cycle(random.permutation(ACTIONS)), range(min(int(seconds / 5), 60))):
        name, other = random.choice(CAST, 2, replace=False)
        sentences.append(f"{random.choice(OPENINGS)}{name} {action.format(other=other)}.")
    plain = music(seconds, random)
    lines = [read(clip, folder) for clip in sorted(soundtrack.iterdir())[:40]] if soundtrack else []
    dialogue = cycle(lines or speak(DIALOGUE, actor, folder))
    narration, ducking, cues, place = np.zeros_like(plain), np.ones_like(plain), [], RATE
    for sentence, speech in cycle(zip(sentences, speak(sentences, narrator, folder), strict=True)):
        line = next(dialogue)[: 8 * RATE]
        # One description in four is spoken over the end of a line.
        start = place + len(line) + int(RATE * (random.uniform(0.2, 1) if len(cues) % 4 else -min(1, len(line) / RATE)))
        if (stop := start + len(speech)) + 5 * RATE > len(plain):
            break
        plain[place : place + len(line)] += 0.5 * line
        narration[start:stop] = 0.5 * speech
        first, ramp = start - RATE // 4, np.linspace(1, 0.35, RATE // 4)
        ducking[first : stop + RATE // 4] = np.concatenate([ramp, np.full(len(speech), 0.35), ramp[::-1]])
        cues.append((start / RATE, stop / RATE, sentence))
        place = stop + int(RATE * random.uniform(0.3, 3))
    picture = ["-f", "lavfi", "-i", f"color=s=64x36:r=1:d={seconds}"]
    encode(plain, movie / "film.mp4", *picture, "-c:a", "aac", "-aac_coder", "fast", "-b:a", "96k", "-ar", "48000")
    mix = np.pad(LEVEL * (ducking * plain + narration), (int(SHIFT_SECONDS * RATE), 0))
    faster = f"aresample=48000,asetrate={48000 * speed:.0f},aresample=44100"
    encode(mix, folder / "described.mp3", "-af", faster, "-compression_level", "7", "-b:a", "64k")
    encode(narration + 0.003 * plain, folder / "narration.flac")  # a little of the film bleeds into the microphone
    (folder / "cues.json").write_text(json.dumps(cues))


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def scores(true: list[tuple[float, float, str]], found: pysubs2.SSAFile) -> dict[str, float]:
    """A cue is found if one cue has both its ends within 0.5 s. A name must be spelt as in the cast, in its cue."""
    said, written = words(" ".join(text for *_, text in true)), words(" ".join(cue.text for cue in found))
    timed, names = [], []
    for start, end, text in true:
        timed.append(any(abs(cue.start / 1000 - start) <= 0.5 and abs(cue.end / 1000 - end) <= 0.5 for cue in found))
        own = " ".join(cue.text for cue in found if cue.start / 1000 < end and cue.end / 1000 > start)
        names += [bool(re.search(rf"\b{name}\b", own)) for name in CAST if name in text]
    errors = jiwer.process_words(" ".join(said), " ".join(written))
    spoken = set(words(" ".join(DIALOGUE))) - set(said)
    return {
        "cues": len(true),
        "cues_found": np.mean(timed),
        "word_error_rate": errors.wer,
        "words_from_dialogue": sum(word in spoken for word in written) / max(len(written), 1),
        "words_inserted": errors.insertions / max(len(written), 1),
        "names": len(names),
        "names_right": np.mean(names),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--model", help="Whisper; the command's default if not given")
    parser.add_argument("--soundtrack", type=Path, help="a folder of real clips, whose sound is the dialogue")
    parser.add_argument("--speed", type=float, default=1, help="of the described mix, such as 1.0427 for PAL")
    parser.add_argument("--narration", action="store_true", help="transcribe the narration alone")
    parser.add_argument("--lengthen", type=int, help="minutes of noise after both mixes, to measure memory cheaply")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    if not (folder / "cues.json").exists():
        make_film(folder, 60 * arguments.minutes, arguments.soundtrack, arguments.speed, arguments.seed)
        subprocess.run(["mvad-names", "init", folder / "project", "--source", folder / "source"], check=True)
    command = ["mvad-names", "transcribe", "film", "--replace"]
    if arguments.narration:
        command += ["--narration", folder / "narration.flac"]
    elif minutes := arguments.lengthen:
        command += ["--described", lengthened(folder / "described.mp3", minutes, LEVEL, folder)]
        command += ["--plain", lengthened(folder / "source/Film/film.mp4", minutes, 1, folder)]
    else:
        command += ["--described", folder / "described.mp3"]
    if arguments.model:
        command += ["--model", arguments.model]
    shutil.rmtree(folder / "project/.cache/transcribe", ignore_errors=True)
    with subprocess.Popen(command, cwd=folder / "project") as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("transcribe failed")
    found = pysubs2.load(folder / "project/data/given/Film/film.ad.srt")
    figures = scores(json.loads((folder / "cues.json").read_text()), found)
    if arguments.soundtrack:
        del figures["words_from_dialogue"]  # its words are not known, so they show as inserted
    print(json.dumps(figures | {"cpu_seconds": usage.ru_utime + usage.ru_stime, "peak_mb": usage.ru_maxrss / 1024}))


if __name__ == "__main__":
    main()
