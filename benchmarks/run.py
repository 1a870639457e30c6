"""Times each stage and each command as users call them, on small and large input, beside the baselines.

python benchmarks/run.py [CASE ...] [--tv CLIPS_DIR]

FACENET_WEIGHTS names the face model. Real footage and the baselines come from ../shared; a case that lacks its
input is left out. Each case prints one line of JSON. `s` is wall time, and `mb` the peak of the largest process.
The machine must be quiet.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from mvad_names.params.edit import set_param

HERE = Path(__file__).parent
SHARED = HERE.parents[1] / "shared"
FILM = SHARED / "data/film/movies/tears_of_steel/tears_of_steel.mp4"
NO_VIDEO = ["cluster", "mentions", "split", "annotate", "train", "evaluate", "name", "release", "report"]

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ["PYTHONUNBUFFERED"] = "1"


def processor_seconds():
    """Of the whole machine: the stages are forked by a server that is no child of DVC's."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def watch_memory(run, peaks):
    while run.poll() is None:
        for process in psutil.process_iter():
            with suppress(psutil.Error, ProcessLookupError):
                if os.getsid(process.pid) == run.pid:
                    peaks.append(process.memory_info().rss)
        time.sleep(0.2)


def timed(*command, cwd=None, workers=None):
    """Seconds and memory of a command; for `dvc repro`, also the seconds from each stage's start to the next's."""
    env = os.environ | ({"MVAD_NAMES_WORKERS": str(workers)} if workers else {})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    start, busy, marks, lines, peaks = time.perf_counter(), processor_seconds(), {}, [], [0]
    with subprocess.Popen(list(map(str, command)), cwd=cwd, env=env, start_new_session=True, **pipes) as process:
        threading.Thread(target=watch_memory, args=[process, peaks], daemon=True).start()
        for line in process.stdout:
            lines.append(line)
            if stage := re.match(r"Running stage '(.+)'", line):
                marks[stage[1]] = time.perf_counter()
    end = time.perf_counter()
    if process.returncode:
        sys.exit("".join(lines[-30:]))
    figures = {
        "s": round(end - start, 2),
        "cpu_s": round(processor_seconds() - busy, 1),
        "mb": max(peaks) // 2**20,
    }
    ends = [*marks.values(), end][1:]
    stages = {name: round(stop - marks[name], 1) for name, stop in zip(marks, ends, strict=False)}
    return figures | ({"stages": stages} if len(stages) > 1 else {})


def best(*command, cwd=None):
    return min((timed(*command, cwd=cwd) for _ in range(3)), key=lambda figures: figures["s"])


def new_project(scratch, source=None):
    root = Path(tempfile.mkdtemp(dir=scratch))
    timed("mvad-names", "init", root, *(["--source", source] if source else []))
    set_param(root / "params.yaml", "embed.weights", str(Path(os.environ["FACENET_WEIGHTS"]).resolve()))
    return root


def new_movie(scratch):
    (movie := Path(tempfile.mkdtemp(dir=scratch)) / "movie").mkdir()
    return movie


def ffmpeg(*arguments):
    timed("ffmpeg", "-v", "error", *arguments)


def looped(scratch, copies, video=FILM):
    """A source of one long film: the 80 seconds, over and over."""
    ffmpeg("-stream_loop", copies - 1, "-i", video, "-c", "copy", (movie := new_movie(scratch)) / "film.mp4")
    return movie.parent


def metrics(root, stage):
    return json.loads((root / "metrics" / f"{stage}.json").read_text())


def gb_an_hour(root):
    files = [path for folder in ("data", ".cache", ".dvc/cache") for path in (root / folder).rglob("*")]
    return round(sum(path.stat().st_size for path in files) / 1e9 / metrics(root, "ingest")["hours"], 2)


def baseline(recipe, video, *options):
    command = [sys.executable, SHARED / "tools" / f"{recipe}_recipe.py", video, os.devnull, *options]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def commands(root):
    release, out = root / "data/release", root / "exported"
    lines = [
        ["--help"],
        ["check"],
        ["preview"],
        ["verify", release],
        ["diff", release, release],
        ["export", release, out / "mot", "--format", "mot"],
        ["export", release, out / "cvat", "--format", "cvat"],
    ]
    return {line[-1] if line[0] == "export" else line[0]: timed("mvad-names", *line, cwd=root)["s"] for line in lines}


def demo(scratch, _):
    root = new_project(scratch)
    first = timed("dvc", "repro", cwd=root)
    return {"first": first, "nothing to do": best("dvc", "repro", cwd=root), "commands": commands(root)}


def film(scratch, _):
    """Every stage on 80 seconds of 720p film."""
    root = new_project(scratch, FILM.parents[1])
    return {"repro": timed("dvc", "repro", cwd=root), "gb an hour": gb_an_hour(root), "commands": commands(root)}


def tv(scratch, options):
    """Dialogue full of faces. Start-up is what the same run takes on the first clip alone."""
    speakers = dict(line.split(",") for line in (SHARED / "data/tv/speakers.csv").read_text().split()[1:])
    runs = {}
    for name, files in (("all", list(speakers)), ("start-up", list(speakers)[:1])):
        movie = new_movie(scratch)
        for file in files:
            shutil.copy(options.tv / file, movie)
        (movie / "captions.tsv").write_text("".join(f"{file}\t{speakers[file]} speaks.\n" for file in files))
        root = new_project(scratch, movie.parent)
        runs[name] = {"to cluster": timed("dvc", "repro", "cluster", cwd=root), "rest": timed("dvc", "repro", cwd=root)}
        runs[name] |= {
            "footage s": metrics(root, "ingest")["hours"] * 3600,
            "frames": metrics(root, "frames")["frames"],
        }
        runs[name]["gb an hour"] = gb_an_hour(root)

    def net(*keys):
        values = [runs[name] for name in ("all", "start-up")]
        for key in keys:
            values = [value[key] for value in values]
        return values[0] - values[1]

    sample = [
        baseline("stock", options.tv / file, "--facenet", os.environ["FACENET_WEIGHTS"])
        for file in list(speakers)[::21]
    ]
    stock = sum(run["total_cpu_s"] for run in sample) / sum(run["frames"] for run in sample)
    return runs | {
        "stock ms a frame": round(1000 * stock, 1),
        "times stock": round(stock * net("frames") / net("to cluster", "cpu_s"), 1),
        "times real time": round(net("footage s") / (net("to cluster", "s") + net("rest", "s")), 1),
    }


def workers(scratch, options):
    """`frames` and `track` with one worker and with two. Start-up is what they take on one short clip."""
    ffmpeg("-i", FILM, "-t", 1, "-c", "copy", (short := new_movie(scratch)) / "clip.mp4")
    sources = {"start-up": short.parent, "11 minutes": looped(scratch, 8), "32 minutes": looped(scratch, 24)}
    if options.tv:
        (clips := new_movie(scratch)).rmdir()
        clips.symlink_to(options.tv)
        sources["clips"] = clips.parent
    runs = {
        name: [timed("dvc", "repro", "track", cwd=new_project(scratch, source), workers=count)["s"] for count in (1, 2)]
        for name, source in sources.items()
    }
    idle = runs.pop("start-up")
    return {"start-up": idle} | {
        name: {"s": [one, two], "ratio": round((one - idle[0]) / (two - idle[1]), 2)}
        for name, (one, two) in runs.items()
    }


def long(scratch, _):
    """Memory and disk on a 10-minute and a 100-minute film."""
    figures = {}
    for name, copies in (("10 minutes", 8), ("100 minutes", 75)):
        root = new_project(scratch, looped(scratch, copies))
        figures[name] = timed("dvc", "repro", "track", cwd=root) | {"gb an hour": gb_an_hour(root)}
    return figures


def hd(scratch, _):
    """`frames` and `track` on the film scaled to 1080p, on one core: three copies less one."""
    ffmpeg("-i", FILM, "-vf", "scale=1920:-2", "-preset", "veryfast", video := Path(scratch) / "hd.mp4")
    roots = [new_project(scratch, looped(scratch, copies, video)) for copies in (1, 3)]
    one, three = (timed("dvc", "repro", "track", cwd=root, workers=1) for root in roots)
    peer, ours = baseline("yunet", video, "--min-face", "42"), (three["s"] - one["s"]) / 2
    return {"ms a frame": round(1000 * ours / peer["frames"], 2), "times yunet": round(peer["track_cpu_s"] / ours, 2)}


def files(scratch, _):
    """46,000 two-second clips in 92 movies. All are links to one, so that only the cost of a file shows."""
    ffmpeg("-f", "lavfi", "-i", "color=size=64x48:duration=2:rate=2", clip := Path(scratch) / "clip.mp4")
    for number in range(92):
        (movie := Path(scratch) / "many" / f"movie{number}").mkdir(parents=True)
        for name in range(500):
            os.link(clip, movie / f"{name}.mp4")
        (movie / "captions.tsv").write_text("".join(f"{name}\tThe door opens.\n" for name in range(500)))
    root = new_project(scratch, Path(scratch) / "many")
    return {"first": timed("dvc", "repro", cwd=root), "nothing to do": best("dvc", "repro", cwd=root)}


def made_up(scratch, stages, *sizes):
    root = new_project(scratch)
    timed(sys.executable, HERE / "made_up.py", root, *sizes)
    return {stage: timed("python", f"stages/{stage}.py", cwd=root) for stage in stages}


def tables(scratch, options):
    """The stages that decode no video, on made-up tables of the paper's size."""
    return made_up(scratch, NO_VIDEO, "--movies", options.movies, "--width", 1920)


def series(scratch, _):
    """One movie of 30,000 trajectories."""
    return made_up(scratch, NO_VIDEO, "--movies", 1, "--clips", 10_000, "--faces", 3, "--width", 64, "--cast", 60)


if __name__ == "__main__":
    cases = {case.__name__: case for case in (demo, film, tv, workers, long, hd, files, tables, series)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(cases))
    parser.add_argument("--tv", type=lambda path: Path(path).resolve(), help="the clips that tv/speakers.csv lists")
    parser.add_argument("--movies", type=int, default=92, help="for `tables`")
    options = parser.parse_args()
    if "FACENET_WEIGHTS" not in os.environ or not set(options.cases) <= set(cases):
        parser.error("set FACENET_WEIGHTS, and name cases from the list in --help")
    for name in options.cases or cases:
        if (name in ("film", "tv", "workers", "long", "hd") and not FILM.exists()) or (name == "tv" and not options.tv):
            print(f"{name}: left out for lack of footage", file=sys.stderr)
            continue
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps({name: cases[name](folder, options)}), flush=True)
