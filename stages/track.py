"""Find the cuts, detect faces, and follow each through its shot."""

from itertools import groupby

import pandas as pd

from mvad_names.faces.jobs import work_on_chunk
from mvad_names.faces.rows import video_rows
from mvad_names.models.weights import Weights
from mvad_names.params.tracks import TrackParams
from mvad_names.project.stage import Stage, run
from mvad_names.project.tracks import read_chunked, writing_tracks
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import BOXES, DAMAGE, SHOTS, TRACKS, TRAJECTORIES
from mvad_names.video.stored import Indexed


def main(stage: Stage) -> None:
    params = stage.params(TrackParams)
    weights = Weights.read(stage.data / "models" / "detector.json").sha256
    movies = {str(movie): videos.sort_values("video") for movie, videos in VIDEOS.read(stage.data).groupby("movie")}
    jobs = [
        job
        for movie, videos in movies.items()
        for video in read_chunked(stage.data, movie, videos).values()
        for job in video.jobs(Indexed(stage.source / video.file, stage.data, movie, video.video), params, weights)
    ]

    faceless, flaws, past_the_end = [], [], 0
    with writing_tracks(stage.data) as writer:
        for movie, of_movie in groupby(stage.map(work_on_chunk, jobs), key=lambda pair: pair[0].movie):
            chunked = read_chunked(stage.data, movie, movies[movie])  # again: all movies' indexes would fill memory
            for file, of_file in groupby(of_movie, key=lambda pair: pair[0].file):
                video = chunked[file]
                parts = video.assemble((result for _, result in of_file), params)
                if not writer.add(movie, video_rows(video, parts)):
                    faceless.append(file)
                flaws += video.damage
                if video.supplied is not None:
                    past_the_end += int((video.supplied["frame"] >= len(video.times)).sum())

    damage = pd.concat(flaws).drop_duplicates() if flaws else DAMAGE.empty()
    DAMAGE.write(stage.data, damage)
    if damaged := len(damage.drop_duplicates(["movie", "video"])):
        first = damage.iloc[0]
        place = "" if pd.isna(first["frame"]) else f", near frame {first['frame']:.0f}"
        stage.note(
            f"Found damage in {damaged} of the videos, and used what could be read ({first['file']}{place}: "
            f"{first['cause']}). It is all listed in data/{DAMAGE.name}.parquet."
        )
    if faceless:
        stage.note(
            f"No face was followed for {params.min_frames} frames or more in {len(faceless)} of the videos, "
            f"such as {faceless[0]}."
        )
    if past_the_end:
        stage.note(f"Left out {past_the_end} of the boxes in tracks.csv: their frames lie past the end of the video.")
    counts = writer.counts
    stage.metrics(
        **{table.name.removeprefix("track/"): counts[table.name] for table in (SHOTS, TRAJECTORIES, TRACKS, BOXES)},
        videos_without_faces=len(faceless),
        damaged_videos=damaged,
        methods={method: counts[method] for method in ("mtcnn", "onet", "mil", "interpolated", "given")},
    )


if __name__ == "__main__":
    run(main)
