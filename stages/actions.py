"""Describe what each body does, on a few tracks of each trajectory and on some boxes that hold no person."""

from collections.abc import Iterator

import pandas as pd

from mvad_names.actions.chunks import CHUNK_FRAMES, Chunk, chunks
from mvad_names.actions.features import describe_bodies
from mvad_names.boxes import BODY
from mvad_names.models.weights import Weights
from mvad_names.parallel import Job
from mvad_names.params.actions import ActionsParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.actions import ACTIONS, BACKGROUNDS
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES, TRACKS
from mvad_names.video.stored import Indexed


def jobs(stage: Stage, every: float, weights: Weights) -> Iterator[tuple[Job, Chunk]]:
    for name, videos in VIDEOS.read(stage.data).groupby("movie"):
        movie, facts = str(name), videos.set_index("video").to_dict("index")
        boxes = BOXES.read(stage.data, movie, ["video", "trajectory", "frame", *BODY])
        for chunk in chunks(videos, TRACKS.read(stage.data, movie), boxes, every):
            file, content, fps, duration = (facts[chunk.video][fact] for fact in ("file", "sha256", "fps", "duration"))
            args = Indexed(stage.source / file, stage.data, movie, chunk.video), chunk.bodies, fps, weights
            # The same for all of a film's chunks, so that they run in a row and its index stays at hand.
            seconds = min(CHUNK_FRAMES / fps, duration)
            yield Job(movie, file, [content, fps, weights.sha256, chunk.key], args, seconds), chunk


def main(stage: Stage) -> None:
    params = stage.params(ActionsParams)
    weights = Weights.read(stage.data / "models" / "actions.json", stage.weights(params))
    work = list(jobs(stage, params.every, weights))
    names = {id(job): chunk.tracks for job, chunk in work}

    tracks = backgrounds = 0
    with ACTIONS.writer(stage.data) as actions, BACKGROUNDS.writer(stage.data) as empty:
        for job, result in stage.map(describe_bodies, [job for job, _ in work], gpu=weights.kind != "flow"):
            rows, features = pd.DataFrame(names[id(job)], columns=["trajectory", "track"]), result["rows"]
            actions.add(job.movie, rows.join(features, validate="1:1"))
            empty.add(job.movie, features.iloc[len(rows) :])
            tracks += len(rows)
            backgrounds += len(features) - len(rows)
    if not work:
        stage.note("No face stays in view for 16 frames, so no action is described.")
    stage.metrics(tracks=tracks, backgrounds=backgrounds)


if __name__ == "__main__":
    run(main)
