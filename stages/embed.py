"""Describe each trajectory's face and whole person, and each portrait's face."""

from collections import Counter
from contextlib import ExitStack

import pandas as pd

from mvad_names.models.weights import Weights
from mvad_names.parallel import Job
from mvad_names.params.faces import EmbedParams
from mvad_names.project.embedding import embed_batch, embed_portrait, embedding_jobs
from mvad_names.project.stage import Stage, run
from mvad_names.tables.faces import APPEARANCE, EMBEDDINGS, PERSONS, PORTRAIT_EMBEDDINGS
from mvad_names.tables.source import PORTRAITS, VIDEOS


def main(stage: Stage) -> None:
    params = stage.params(EmbedParams)
    weights = Weights.read(stage.data / "models" / "face.json", stage.weights(params))

    videos = VIDEOS.read(stage.data)
    jobs = [*embedding_jobs(stage.data, videos, params, weights), *embedding_jobs(stage.data, videos, params, None)]
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        tables = EMBEDDINGS, PERSONS, APPEARANCE
        writers = {table.name: stack.enter_context(table.writer(stage.data)) for table in tables}
        for job, result in stage.map(embed_batch, jobs, gpu=True):
            for name, rows in result.items():
                writers[name].add(job.movie, job.args[0].named(rows))
                counts[name] += len(rows)

    portraits = PORTRAITS.read(stage.data)
    photos = [
        Job(movie, file, [weights.sha256, content], (stage.source / file, weights))
        for movie, file, content in portraits[["movie", "file", "sha256"]].to_numpy()
    ]
    found = {
        job.file: result["rows"]["embedding"][0]
        for job, result in stage.map(embed_portrait, photos, optional=True, gpu=True)
    }
    portraits = portraits[portraits["file"].isin(list(found))]
    PORTRAIT_EMBEDDINGS.write(
        stage.data, portraits.assign(embedding=pd.Series(found).loc[portraits["file"]].to_numpy())
    )
    stage.metrics(trajectories=counts[EMBEDDINGS.name], person_crops=counts[PERSONS.name], portraits=len(portraits))


if __name__ == "__main__":
    run(main)
