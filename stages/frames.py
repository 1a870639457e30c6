"""Index every video's frames, and pack a sample of them into one shard a movie."""

from mvad_names.parallel import Job
from mvad_names.params.tracks import FramesParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import FRAMES, PACKETS, SAMPLES
from mvad_names.video.sampling import sample_frames, windows
from mvad_names.video.stored import Indexed


def main(stage: Stage) -> None:
    params = stage.params(FramesParams)
    videos = VIDEOS.read(stage.data).sort_values(["movie", "video"])
    video_of = dict(videos[["file", "video"]].to_numpy())
    jobs: dict[str, list[Job]] = {}
    for movie, file, sha256, duration in videos[["movie", "file", "sha256", "duration"]].to_numpy():
        path = stage.source / file
        jobs[file] = [
            Job(
                movie,
                file,
                [sha256, start, stop, params.model_dump()],
                (Indexed(path, stage.data, movie, video_of[file]) if start else path, start, stop, params),
                (stop or duration) - start if start else duration,
            )
            for start, stop in windows(duration, params)
        ]

    # A video's first job indexes all of it. Its other jobs wait for that index, and the first comes from the cache.
    indexed, frames, samples = [], 0, 0
    with FRAMES.writer(stage.data) as index_writer, PACKETS.writer(stage.data) as packet_writer:
        for job, result in stage.map(sample_frames, [first for first, *_ in jobs.values()]):
            index_writer.add(job.movie, result["index"].assign(video=video_of[job.file]))
            if "packets" in result:
                packet_writer.add(job.movie, result["packets"].assign(video=video_of[job.file]))
            indexed.append(job.file)
            frames += len(result["index"])
    with SAMPLES.writer(stage.data) as sample_writer:
        for job, result in stage.map(sample_frames, [job for file in indexed for job in jobs[file]]):
            sample_writer.add(job.movie, result["samples"].assign(video=video_of[job.file]))
            samples += len(result["samples"])
    stage.metrics(videos=len(indexed), frames=frames, samples=samples)


if __name__ == "__main__":
    run(main)
