"""Recall and false tracks on labelled footage that is recut into brief shots, shaken and darkened.

Usage: python benchmarks/fast_cuts.py FOLDER [--shared ../shared] [--seed 0] [--set min_frames=16 ...]

The film's frames are dealt into shots of 6 to 30 frames, each framed anew, and shuffled. Its labels move along.
The videos are kept in FOLDER for the next run.
"""

import argparse
import json
import runpy
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from tracking import CHECKOUT, read_sections, run, use_one_thread

from mvad_names import boxes
from mvad_names.boxes import FACE
from mvad_names.video.reader import Video
from mvad_names.video.writer import write_video

SHOT_FRAMES, ZOOM = (6, 31), (1.0, 1.3)
SHAKE = 0.015  # of the picture's height: the spread of the camera's steps from one frame to the next
SHUTTER = 0.5  # the share of a frame's step that blurs it
DARK, GRAIN = 0.4, 4  # the share of the light that is left, and the noise in grey levels to either side
UNCLEAR = "Sniper", "Technician"  # one is in profile behind a rifle, and the other looks down
CONDITIONS = {"cut": (0, 1), "shaken": (SHAKE, 1), "dark": (SHAKE, DARK)}


def recut(path: Path, labels: pd.DataFrame, shake: float, light: float, seed: int, moved: list[dict]) -> Iterator:
    """Yields the pictures, and adds their labels to `moved`."""
    random, count = np.random.default_rng(seed), 0
    with Video(path) as video:
        size, frames = np.array(video.info[:2]), list(video.frames())
    grain = random.integers(0, 2 * GRAIN + 1, (2 * size[1], size[0], 3), np.uint8)
    ends = random.integers(*SHOT_FRAMES, len(frames)).cumsum()
    shots = np.split(np.arange(len(frames)), ends[ends < len(frames)])
    for number in random.permutation(len(shots)):
        zoom, offset = random.uniform(*ZOOM) * np.array([random.choice([-1, 1]), 1]), np.zeros(2)
        for index in shots[number]:
            offset += (step := random.normal(0, shake * size[1], 2) - 0.2 * offset)
            shift = size / 2 * (1 - zoom) + offset
            matrix = np.column_stack([np.diag(zoom), shift])
            picture = cv2.warpAffine(frames[index].rgb(), matrix, size, borderMode=cv2.BORDER_REPLICATE)
            picture = cv2.blur(picture, 1 + np.abs(SHUTTER * step).astype(int))
            noise = grain[random.integers(size[1]) :][: size[1]]
            yield picture if light == 1 else cv2.addWeighted(picture, light, noise, 1, -GRAIN)
            for row in labels[labels["frame"] == index].to_dict("records"):
                box = np.sort(np.reshape([row[side] for side in FACE], (2, 2)) * zoom + shift, axis=0).ravel()
                shown = boxes.clip(box, *size)
                label = row["label"] if boxes.areas(shown) > 0.9 * boxes.areas(box) else "unsure"
                moved.append({"frame": count, **dict(zip(FACE, shown, strict=True)), "label": label})
            count += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shared", type=Path, default=CHECKOUT.parent / "shared")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE", help="parameters of `track`")
    args = parser.parse_args()
    use_one_thread()
    score = runpy.run_path(str(args.shared / "tools/score_tracks.py"))["score"]
    film = args.shared / "data/film"
    source, labels = next(film.rglob("*.mp4")), pd.read_csv(film / "faces.csv")
    for name, condition in CONDITIONS.items():
        path, moved = args.folder / f"{name}-{args.seed}.mp4", []
        if not path.with_suffix(".csv").exists():
            write_video(path, recut(source, labels, *condition, args.seed, moved), 24, crf=25, preset="ultrafast")
            pd.DataFrame(moved).to_csv(path.with_suffix(".csv"), index=False)
        figures, found = run([path], *read_sections(args.set))
        truth = pd.read_csv(path.with_suffix(".csv")).to_dict("records")
        tracks = found.assign(track=found["trajectory"]).to_dict("records")
        figures |= score(truth, tracks)
        figures["recall_of_clear"] = score([row for row in truth if row["label"] not in UNCLEAR], tracks)["recall"]
        del figures["stray"]  # it needs labels on a regular grid of frames
        print(json.dumps({name: figures}), flush=True)


if __name__ == "__main__":
    main()
