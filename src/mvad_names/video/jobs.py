"""The work of `frames`, as jobs for the parallel map."""

from pathlib import Path

import pandas as pd

from mvad_names.parallel import Job
from mvad_names.params.tracks import FramesParams
from mvad_names.video.sampling import windows
from mvad_names.video.stored import Indexed


def sampling_jobs(source: Path, root: Path, videos: pd.DataFrame, params: FramesParams) -> dict[str, list[Job]]:
    """By file. Its first job indexes all of it; the others need that index to be stored below `root` by then."""
    rows = videos[["movie", "video", "file", "sha256", "duration"]].to_numpy()
    return {
        file: [
            Job(
                movie,
                file,
                [sha256, start, stop, params.model_dump()],
                (Indexed(source / file, root, movie, video) if start else source / file, start, stop, params),
                (stop or duration) - start if start else duration,
            )
            for start, stop in windows(duration, params)
        ]
        for movie, video, file, sha256, duration in rows
    }
