"""How often each matcher picks the right verb of six on UT-Interaction (Ryoo and Aggarwal).

Usage: python benchmarks/motion.py FOLDER, where FOLDER holds the 120 clips, named `index_sequence_class.avi`.

A clip is one trajectory whose body box is the whole picture. Tracks are chosen, described and learnt as the pipeline
does it with its default parameters, but with no backgrounds. Each of ten folds holds out two whole sequences.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import pandas as pd

from mvad_names.actions.bodies import Body, choose_tracks
from mvad_names.actions.features import describe_bodies
from mvad_names.models.obtain import action_weights
from mvad_names.naming.matcher.model import train_matcher
from mvad_names.naming.matcher.verbs import verb_vectors
from mvad_names.params.actions import ActionsParams
from mvad_names.params.naming import TrainParams
from mvad_names.params.section import read_document
from mvad_names.tables.table import matrix
from mvad_names.tables.tracks import TRACK_FRAMES
from mvad_names.video.reader import Video

VERBS = ["shake", "hug", "kick", "point", "punch", "push"]
FOLDS = 10
MATCHERS = {
    "ridge": {"matcher": "ridge"},
    "network": {"matcher": "network"},
    "network without warm-up": {"matcher": "network", "warm_up": 0},
}


def describe(folder: Path, every: float, encoder: str) -> pd.DataFrame:
    weights, tables = action_weights(None, encoder), []
    for clip, path in enumerate(sorted(folder.rglob("*.avi"))):
        with Video(path) as video:
            info, frames = video.info, len(video.times)
        starts = range(0, frames - TRACK_FRAMES + 1, TRACK_FRAMES)
        tracks = pd.DataFrame({"video": clip, "trajectory": clip, "first_frame": starts})
        chosen = choose_tracks(tracks, pd.Series({clip: info.fps}), every)["first_frame"]
        body = Body(0, np.tile(np.float32([0, 0, info.width, info.height]), (frames, 1)), tuple(chosen))
        _, sequence, verb = map(int, path.stem.split("_"))
        rows = describe_bodies(path, [body], info.fps, weights)["rows"]
        tables.append(rows.assign(clip=clip, fold=sequence % FOLDS, verb=verb))
    return pd.concat(tables, ignore_index=True)


def held_out_accuracy(tracks: pd.DataFrame, vectors: np.ndarray, params: TrainParams) -> dict[str, float]:
    """By single track, and by clip: the verb with the least mean distance to the clip's tracks."""
    features, verbs, clips = matrix(tracks["feature"]), tracks["verb"].to_numpy(), tracks["clip"].to_numpy()
    distances = np.zeros((len(tracks), len(VERBS)))
    for fold in range(FOLDS):
        held = (tracks["fold"] == fold).to_numpy()
        matcher = train_matcher(features[~held], verbs[~held], vectors, features[:0], params, mentions=clips[~held])
        distances[held] = matcher.distances(features[held], vectors)
    by_clip = pd.DataFrame(distances).groupby(clips).mean().idxmin(axis=1)
    return {
        "by_track": float((distances.argmin(axis=1) == verbs).mean()),
        "by_clip": float((by_clip == tracks.groupby("clip")["verb"].first()).mean()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=3, help="for the network")
    parser.add_argument("--encoder", choices=["flow", "dinov2"], default="flow")
    arguments = parser.parse_args()
    document = read_document(Path(__file__).parents[1] / "params.yaml")

    started = time.process_time()
    tracks = describe(arguments.folder, ActionsParams.of(document).every, arguments.encoder)
    seconds = time.process_time() - started
    vectors, params = verb_vectors(VERBS), TrainParams.of(document)
    found = {"clips": tracks["clip"].nunique(), "tracks": len(tracks), "describing_cpu_seconds": round(seconds, 1)}
    for name, changes in MATCHERS.items():
        runs = pd.DataFrame(
            held_out_accuracy(tracks, vectors, params.model_copy(update=changes | {"seed": seed}))
            for seed in range(arguments.seeds if changes["matcher"] == "network" else 1)
        ).round(3)
        found[name] = runs.mean().round(3).to_dict() | {"by_clip_each_seed": runs["by_clip"].tolist()}
    print(json.dumps(found))


if __name__ == "__main__":
    main()
