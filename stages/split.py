"""Split the clips that mention someone into train, val and test."""

import pandas as pd

from mvad_names.captions.split import Clip, balance, clips_to_split, split_by_movie, split_movie
from mvad_names.parallel import Job
from mvad_names.params.captions import SplitParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.captions import CLIPS, MENTIONS, SPLIT, SPLIT_NAMES
from mvad_names.tables.source import PINS


def main(stage: Stage) -> None:
    params = stage.params(SplitParams)
    mentions = MENTIONS.read(stage.data, columns=["movie", "clip", "character"])
    movies = clips_to_split(mentions, CLIPS.read(stage.data), PINS.read(stage.data))
    if params.by == "movie":
        split = split_by_movie(movies, params.shares, params.seed)
    else:
        split = _within_movies(stage, movies, params)
        stage.metrics(**balance(split, mentions, params.shares))
    SPLIT.write(stage.data, split)

    sizes = {name: (split["split"] == name).sum() for name in SPLIT_NAMES}
    stage.metrics(**sizes, pinned=sum(clip.pin is not None for clips in movies.values() for clip in clips))
    empty = [name for name, share in zip(SPLIT_NAMES, params.shares, strict=True) if share and not sizes[name]]
    if empty and movies:
        stage.note(f"No clip is in {' or '.join(empty)}: too few separate, unpinned {params.by}s mention someone.")


def _within_movies(stage: Stage, movies: dict[str, list[Clip]], params: SplitParams) -> pd.DataFrame:
    jobs = [
        Job(movie, f"{movie}/", args := (clips, params.shares, params.seed), args, seconds=len(clips))
        for movie, clips in movies.items()
    ]
    results = {job.movie: result for job, result in stage.map(split_movie, jobs)}
    if chained := [movie for movie, result in results.items() if result["summary"]["chained"].item()]:
        stage.note(
            f"Most clips of {', '.join(chained)} overlap in one chain, which stays in one split. Lower ingest.pad."
        )
    if cut := sum(result["summary"]["cut"].item() for result in results.values()):
        stage.note(f"split.csv puts clips that overlap in time in different splits, in {cut} places.")
    if unproved := [movie for movie, result in results.items() if not result["summary"]["exact"].item()]:
        stage.note(f"The split of {', '.join(unproved)} is the best found, but was not proved the best.")
    parts = [result["split"].assign(movie=movie) for movie, result in results.items()]
    return pd.concat(parts) if parts else SPLIT.empty()


if __name__ == "__main__":
    run(main)
