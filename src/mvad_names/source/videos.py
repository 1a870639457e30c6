"""Each video's hash and shape. A file is read once, and again only when it changes."""

import os
from pathlib import Path
from typing import Any

import pandas as pd

from mvad_names.cache import Result
from mvad_names.code import fingerprint
from mvad_names.files import read_memo, sha256, stamp_of, write_json
from mvad_names.parallel import Job, ParallelMap
from mvad_names.source.scan import Skip, SourceFile, composed
from mvad_names.tables.source import VIDEOS
lazy from mvad_names.video.reader import probe

FACTS = [name for name in VIDEOS.columns if name not in ("movie", "video", "file")]
BYTES_A_SECOND = 50e6
"""A slow disk's pace. It weighs the hashing of a file as footage weighs other jobs."""


def video_id(file: SourceFile) -> str:
    return composed(os.path.splitext(file.name.rpartition("/")[2])[0])


def examine(path: Path, hashed: bool) -> Result:
    info = probe(path)
    return {
        "facts": pd.DataFrame(
            [{name: getattr(info, name) for name in FACTS[1:]} | {"sha256": sha256(path) if hashed else ""}]
        )
    }


def describe_videos(
    files: list[SourceFile], memo: Path, parallel_map: ParallelMap, hashed: bool
) -> tuple[pd.DataFrame, list[Skip]]:
    """Rows of `VIDEOS` for the files that open, and the files left out for sharing an id. The map reports the rest.

    `memo` holds all that is known in one file, since a scan that finds nothing new must not open 46,000.
    """
    code = fingerprint(Path(__file__))
    before = read_memo(memo)
    known: dict[str, Any] = before.get(code, {})
    stamps = {file.name: stamp_of(file.path) for file in files}
    facts = {name: known[name] for name, stamp in stamps.items() if name in known and known[name][0] == stamp}
    jobs = [
        Job(
            file.movie or "",
            file.name,
            [file.name, stamps[file.name]],
            (file.path, hashed),
            stamps[file.name][0] / BYTES_A_SECOND,
        )
        for file in files
        if file.name not in facts
    ]
    for job, result in parallel_map(examine, jobs):
        facts[job.file] = [stamps[job.file], *result["facts"][FACTS].astype(object).iloc[0]]
    if before != {code: facts}:
        write_json(memo, {code: facts})

    rows: dict[tuple[str | None, str], list[Any]] = {}
    skipped = []
    for file in files:
        if file.name in facts:
            key = (file.movie, video_id(file))
            if key in rows:
                skipped.append(Skip(file.movie, file.name, f"it has the same id as {rows[key][2]}; rename one"))
            else:
                rows[key] = [*key, file.name, *facts[file.name][1:]]
    videos = pd.DataFrame(list(rows.values()), columns=["movie", "video", "file", *FACTS])
    return videos.sort_values(["movie", "video"], ignore_index=True), skipped
