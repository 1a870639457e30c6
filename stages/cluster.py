"""Group each movie's trajectories by person, and tell people from pictures."""

import pandas as pd

from mvad_names.faces.cluster import cluster_movie
from mvad_names.faces.living import person_chances
from mvad_names.params.faces import ClusterParams
from mvad_names.progress import progress
from mvad_names.project.stage import Stage, run
from mvad_names.tables.faces import APPEARANCE, CLUSTERS, CUTS, EMBEDDINGS, PERSONS
from mvad_names.tables.tracks import TRAJECTORIES


def main(stage: Stage) -> None:
    params = stage.params(ClusterParams)
    movies = sorted(EMBEDDINGS.read(stage.data, columns=["movie"])["movie"].unique())

    rows = []
    with CLUSTERS.writer(stage.data) as writer:
        for movie in progress("cluster", movies):
            faces = TRAJECTORIES.read(stage.data, movie)
            persons = (
                PERSONS.read(stage.data, movie).drop_duplicates("trajectory").rename(columns={"embedding": "body"})
            )
            for table in (EMBEDDINGS.read(stage.data, movie), APPEARANCE.read(stage.data, movie), persons):
                faces = faces.merge(table, on=["movie", "trajectory"], validate="1:1")
            clusters, cut = cluster_movie(faces, None if params.distance == "auto" else params.distance)
            writer.add(movie, clusters.assign(person=person_chances(clusters)))
            rows.append((movie, cut, clusters["cluster"].nunique()))

    cuts = pd.DataFrame(rows, columns=["movie", "distance", "clusters"])
    CUTS.write(stage.data, cuts)
    stage.metrics(clusters=cuts["clusters"].sum(), median_cut=cuts["distance"].median())


if __name__ == "__main__":
    run(main)
