"""Index every video's frames, and pack a sample of them into one shard a movie."""

from mvad_names.parallel import Job
from mvad_names.params.tracks import FramesParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import FRAMES, SAMPLES
from mvad_names.video.sampling import sample_frames, windows


def main(stage: Stage) -> None:
    params = stage.params(FramesParams)
    videos = VIDEOS.read(stage.data).sort_values(["movie", "video"])
    jobs = [
        Job(
            movie,
            file,
            [sha256, start, stop, params.model_dump()],
            (stage.source / file, start, stop, params),
            (stop or duration) - start,
        )
        for movie, file, sha256, duration in videos[["movie", "file", "sha256", "duration"]].to_numpy()
        for start, stop in windows(duration, params)
    ]

    video_of = dict(videos[["file", "video"]].to_numpy())
    files, frames, samples = set(), 0, 0
    with FRAMES.writer(stage.data) as index_writer, SAMPLES.writer(stage.data) as sample_writer:
        for job, result in stage.map(sample_frames, jobs):
            index_writer.add(job.movie, result["index"].assign(video=video_of[job.file]))
            sample_writer.add(job.movie, result["samples"].assign(video=video_of[job.file]))
            files.add(job.file)
            frames, samples = frames + len(result["index"]), samples + len(result["samples"])
    stage.metrics(videos=len(files), frames=frames, samples=samples)


if __name__ == "__main__":
    run(main)
