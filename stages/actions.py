"""Describe what each body does, on a few tracks of each trajectory and on some boxes that hold no person."""

import pandas as pd

from mvad_names.actions.features import describe_bodies
from mvad_names.actions.jobs import chunks
from mvad_names.models.weights import Weights
from mvad_names.params.actions import ActionsParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.actions import ACTIONS, BACKGROUNDS
from mvad_names.tables.source import VIDEOS


def main(stage: Stage) -> None:
    params = stage.params(ActionsParams)
    weights = Weights.read(stage.data / "models" / "actions.json", stage.weights(params))
    work = list(chunks(stage.data, stage.source, VIDEOS.read(stage.data), params.every, weights))
    names = {id(chunk.job): chunk.tracks for chunk in work}

    tracks = backgrounds = 0
    with ACTIONS.writer(stage.data) as actions, BACKGROUNDS.writer(stage.data) as empty:
        for job, result in stage.map(describe_bodies, [chunk.job for chunk in work]):
            rows, features = pd.DataFrame(names[id(job)], columns=["trajectory", "track"]), result["rows"]
            actions.add(job.movie, rows.join(features))
            empty.add(job.movie, features.iloc[len(rows) :])
            tracks += len(rows)
            backgrounds += len(features) - len(rows)
    if not work:
        stage.note("No face stays in view for 16 frames, so no action is described.")
    stage.metrics(tracks=tracks, backgrounds=backgrounds)


if __name__ == "__main__":
    run(main)
