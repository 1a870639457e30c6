"""Each video's id, hash, shape and text streams. A file is read once, and again only when it changes."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from mvad_names.cache import Result
from mvad_names.code import fingerprint
from mvad_names.files import digest, read_memo, replacing, sha256, stamp_of, write_json
from mvad_names.parallel import Job, ParallelMap
from mvad_names.source.scan import Skip, SourceFile, composed
from mvad_names.tables.source import VIDEOS
lazy from mvad_names.video.reader import probe
lazy from mvad_names.video.survey import survey

FACTS = [*(name for name in VIDEOS.columns if name not in ("movie", "video", "file")), "lead", "timecode"]
BYTES_A_SECOND = 50e6
"""A slow disk's pace. It weighs the hashing of a file as footage weighs other jobs."""


def video_id(file: SourceFile) -> str:
    return composed(os.path.splitext(file.name.rpartition("/")[2])[0])


def video_ids(files: list[SourceFile]) -> dict[str, str]:
    """By file name. Where episodes repeat a name, the first keeps it, and the others get their folders before it."""
    homes: dict[tuple[str | None, str], list[tuple[str, ...]]] = {}
    names = [(file, video_id(file), file.folders) for file in files]
    for file, name, folders in names:
        homes.setdefault((file.movie, name), []).append(folders)
    # By length first, so that `e2` comes before `e10`.
    first = {key: min(own, key=lambda folders: [(len(f), f) for f in folders]) for key, own in homes.items() if own[1:]}
    return {
        file.name: name if first.get((file.movie, name), folders) == folders else "_".join((*folders, name))
        for file, name, folders in names
    }


def examine(path: Path, hashed: bool) -> Result:
    info = probe(path)
    found = survey(path, info.duration, thorough=hashed)
    facts = info._asdict() | found._asdict() | {"sha256": sha256(path) if hashed else ""}
    return {
        "facts": pd.DataFrame([{name: facts[name] for name in FACTS}]),
        "texts": pd.DataFrame(list(found.texts.items()), columns=["ending", "content"]),
    }


def describe_videos(
    files: list[SourceFile], memo: Path, parallel_map: ParallelMap, hashed: bool
) -> tuple[pd.DataFrame, list[Skip]]:
    """The files that open, and those left out for sharing an id. The map reports the rest.

    The columns are those of `VIDEOS`, `lead` and `timecode` as in `Survey`, and `streams` for `embedded_texts`.
    `memo` holds all that is known in one file, since a scan that finds nothing new must not open 46,000.
    """
    code = fingerprint(Path(__file__))
    before = read_memo(memo)
    known: dict[str, Any] = before.get(code, {})
    stamps = {file.name: stamp_of(file.path) for file in files}
    facts = {
        name: known[name]
        for name, stamp in stamps.items()
        if name in known and known[name][0] == stamp
        if all((_streams_folder(memo) / stream).is_file() for stream in known[name][-1])
    }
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
        streams = []
        for ending, content in result["texts"].itertuples(index=False):
            streams.append(f"{digest(job.file)[:16]}/{os.path.splitext(os.path.basename(job.file))[0]}{ending}")
            with replacing(_streams_folder(memo) / streams[-1]) as scratch:
                scratch.write_bytes(content)
        facts[job.file] = [stamps[job.file], *result["facts"][FACTS].astype(object).iloc[0], streams]
    if before != {code: facts}:
        write_json(memo, {code: facts})

    rows: dict[tuple[str | None, str], list[Any]] = {}
    ids, skipped = video_ids(files), []
    for file in files:
        if file.name in facts:
            key = (file.movie, ids[file.name])
            if key in rows:
                skipped.append(Skip(file.movie, file.name, f"it has the same id as {rows[key][2]}; rename one"))
            else:
                rows[key] = [*key, file.name, *facts[file.name][1:]]
    videos = pd.DataFrame(list(rows.values()), columns=["movie", "video", "file", *FACTS, "streams"])
    return videos.sort_values(["movie", "video"], ignore_index=True), skipped


def embedded_texts(videos: pd.DataFrame, memo: Path) -> Iterator[SourceFile]:
    """The text streams that `describe_videos` found, as if each were a file beside its video."""
    for movie, file, streams in zip(*(videos[name].tolist() for name in ("movie", "file", "streams")), strict=True):
        for stream in streams:
            path = _streams_folder(memo) / stream
            yield SourceFile(path, "/".join([*file.split("/")[:-1], path.name]), movie, embedded=True)


def _streams_folder(memo: Path) -> Path:
    return memo.with_name(f"{memo.stem}-streams")
