"""Describe each trajectory's face, and each portrait, with FaceNet."""

import pandas as pd

from mvad_names.models.weights import Weights
from mvad_names.parallel import Job
from mvad_names.params.faces import EmbedParams
from mvad_names.project.embedding import embed_portrait, embed_stored_faces, face_jobs
from mvad_names.project.stage import Stage, run
from mvad_names.tables.faces import EMBEDDINGS, PORTRAIT_EMBEDDINGS
from mvad_names.tables.source import PORTRAITS, VIDEOS


def main(stage: Stage) -> None:
    params = stage.params(EmbedParams)
    weights = Weights.read(stage.data / "models" / "face.json", stage.weights(params))

    jobs = face_jobs(stage.data, VIDEOS.read(stage.data), weights, params.crops)
    count = 0
    with EMBEDDINGS.writer(stage.data) as writer:
        for job, result in stage.map(embed_stored_faces, jobs):
            writer.add(job.movie, result["rows"].assign(trajectory=job.args[0]))
            count += len(result["rows"])

    portraits = PORTRAITS.read(stage.data)
    photos = [
        Job(movie, file, [weights.sha256, content], (stage.source / file, weights))
        for movie, file, content in portraits[["movie", "file", "sha256"]].to_numpy()
    ]
    found = {
        job.file: result["rows"]["embedding"][0] for job, result in stage.map(embed_portrait, photos, optional=True)
    }
    portraits = portraits[portraits["file"].isin(list(found))]
    PORTRAIT_EMBEDDINGS.write(
        stage.data, portraits.assign(embedding=pd.Series(found).loc[portraits["file"]].to_numpy())
    )
    stage.metrics(trajectories=count, portraits=len(portraits))


if __name__ == "__main__":
    run(main)
