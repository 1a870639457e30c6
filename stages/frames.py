"""Index every video's frames, and pack a sample of them into one shard a movie."""

from collections import Counter
from collections.abc import Iterable

from mvad_names.params.tracks import FramesParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.source import VIDEOS
from mvad_names.tables.tracks import FRAMES, PACKETS, SAMPLES
from mvad_names.video.jobs import sampling_jobs
from mvad_names.video.sampling import sample_frames


def main(stage: Stage) -> None:
    videos = VIDEOS.read(stage.data).sort_values(["movie", "video"])
    video_of = dict(videos[["file", "video"]].to_numpy())
    jobs = sampling_jobs(stage.source, stage.data, videos, stage.params(FramesParams))

    def write_index(files: Iterable[str]) -> dict[str, int]:
        """Returns the frames of each file that could be indexed."""
        frames = {}
        with FRAMES.writer(stage.data) as index_writer, PACKETS.writer(stage.data) as packet_writer:
            for job, result in stage.map(sample_frames, [jobs[file][0] for file in files]):
                index_writer.add(job.movie, result["index"].assign(video=video_of[job.file]))
                if "packets" in result:
                    packet_writer.add(job.movie, result["packets"].assign(video=video_of[job.file]))
                frames[job.file] = len(result["index"])
        return frames

    frames = write_index(jobs)
    samples: Counter[str] = Counter()
    with SAMPLES.writer(stage.data) as writer:
        for job, result in stage.map(sample_frames, [job for file in frames for job in jobs[file]]):
            writer.add(job.movie, result["samples"].assign(video=video_of[job.file]))
            samples[job.file] += len(result["samples"])
    if len(samples) < len(frames):  # a video proved corrupt further on, and `track` must not take it up
        frames = write_index(samples)
    stage.metrics(videos=len(frames), frames=sum(frames.values()), samples=samples.total())


if __name__ == "__main__":
    run(main)
