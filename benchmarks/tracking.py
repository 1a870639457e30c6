"""CPU time a frame, and accuracy, of the work in the `frames` and `track` stages.

Usage: python benchmarks/tracking.py [--shared ../shared] [--clips FOLDER] [--set detect_every=6 ...]

The jobs run in this process on one thread, so start-up is left out and the times hold on a busy machine.
Accuracy is by `tools/score_tracks.py` of the shared folder. `--clips` times a further folder of videos.
"""

import argparse
import json
import runpy
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from mvad_names.faces.chunked import ChunkedVideo
from mvad_names.faces.jobs import work_on_chunk
from mvad_names.faces.rows import video_rows
from mvad_names.params.section import read_document
from mvad_names.params.tracks import FramesParams, TrackParams
from mvad_names.project.tracks import writing_tracks
from mvad_names.tables.tracks import BOXES, SAMPLES
from mvad_names.video.chunks import chunks
from mvad_names.video.extensions import EXTENSIONS
from mvad_names.video.reader import Video, probe
from mvad_names.video.sampling import sample_frames, windows

CHECKOUT = Path(__file__).parents[1]


def run(videos: list[Path], sampling: FramesParams, params: TrackParams) -> tuple[dict[str, float], pd.DataFrame]:
    """The figures, and the boxes."""
    frames = hours = 0.0
    start = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        with writing_tracks(root) as output, SAMPLES.writer(root) as samples:
            for path in videos:
                info = probe(path)
                parts = [sample_frames(path, *window, sampling) for window in windows(info.duration, sampling)]
                samples.add("movie", pd.concat(part["samples"] for part in parts).assign(video=path.stem))
                index = parts[0]["index"]
                times, ranges = index["time"].to_numpy(), chunks(index["keyframe"].to_numpy())
                chunked = ChunkedVideo("movie", path.stem, path.name, "", *info[:4], times, ranges, None)
                results = (work_on_chunk(*job.args) for job in chunked.jobs(path, params, ""))
                output.add("movie", video_rows(chunked, chunked.assemble(results, params)))
                frames, hours = frames + len(index), hours + len(index) / info.fps / 3600
        seconds = time.process_time() - start
        boxes = BOXES.read(root)
        stored = sum(path.stat().st_size for path in root.rglob("*") if path.is_file())
    return {
        "frames": frames,
        "cpu_ms_a_frame": round(1000 * seconds / frames, 2),
        "of_which_decoding": round(1000 * decoding_seconds(videos) / frames, 2),
        "megabytes_an_hour": round(stored / 1e6 / hours),
        "trajectories": boxes["trajectory"].nunique(),
        "share_of_looks_by_mil": round(np.mean(boxes["method"][boxes["method"] != "interpolated"] == "mil"), 3),
    }, boxes


def decoding_seconds(videos: list[Path]) -> float:
    start = time.process_time()
    for path in videos:
        with Video(path) as video:
            for _ in video.frames():
                pass
    return time.process_time() - start


def videos_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in EXTENSIONS)


def read_sections(settings: list[str]) -> tuple[FramesParams, TrackParams]:
    document = read_document(CHECKOUT / "params.yaml")
    document["track"] |= dict(setting.split("=") for setting in settings)
    return FramesParams.of(document), TrackParams.of(document)


def use_one_thread() -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    threadpool_limits(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=CHECKOUT.parent / "shared")
    parser.add_argument("--clips", type=Path)
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE", help="parameters of `track`")
    args = parser.parse_args()
    sections = read_sections(args.set)
    score = runpy.run_path(str(args.shared / "tools/score_tracks.py"))["score"]
    use_one_thread()

    folders = {name: args.shared / "data" / name for name in ("film", "faceocc2", "asl")}
    run(videos_in(folders["asl"])[:1], *sections)  # loads the networks
    figures = {}
    for name, folder in (folders | ({"clips": args.clips} if args.clips else {})).items():
        figures[name], boxes = run(videos_in(folder), *sections)
        if (labels := folder / "faces.csv").exists():
            tracks = boxes.assign(track=boxes["trajectory"])
            figures[name] |= score(pd.read_csv(labels).to_dict("records"), tracks.to_dict("records"))
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
