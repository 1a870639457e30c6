"""Checking a release against its manifest and its rules, and a folder of videos against the release."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from mvad_names.errors import UserError
from mvad_names.files import sha256
from mvad_names.release.footage import locate_videos
from mvad_names.release.manifest import checksums
from mvad_names.release.reader import Release, Tables
from mvad_names.release.rules import broken_rules
from mvad_names.tables.release import TABLES

READERS = 4  # hashing frees the interpreter's lock, and more threads would only make a disk seek


def verify(release: Release) -> Iterator[str]:
    """One line for each bad file or record."""
    listed, found = release.manifest.files, checksums(release.root)
    for name in sorted({*listed, *found}):
        if name not in found:
            yield f"{name}: missing"
        elif name not in listed:
            yield f"{name}: not in the manifest"
        elif found[name] != listed[name]:
            yield f"{name}: its checksum is not the manifest's"

    ids: Counter[tuple[str, str]] = Counter()
    videos: dict[str, str] = {}
    complete = True
    for movie in release.movies:
        tables = release.movie(movie)
        if faults := list(_unreadable(movie, tables)):
            yield from faults
            complete = False
            continue
        yield from broken_rules(movie, tables, release.manifest.blind)
        ids.update({("trajectory", name) for name in tables.trajectories.trajectory.dropna().tolist()})
        ids.update({("track", name) for name in tables.tracks.track.dropna().tolist()})
        videos.update(tables.videos[["file", "sha256"]].dropna().to_numpy().tolist())
    for kind, name in sorted(key for key, movies in ids.items() if movies > 1):
        yield f"{kind} {name!r}: occurs in more than one movie"
    for file in sorted({*videos, *(release.manifest.videos if complete else ())}):
        if videos.get(file) != release.manifest.videos.get(file):
            yield f"video {file!r}: the manifest and the videos table disagree on it"
    yield from _strays(release, found)


def verify_source(release: Release, source: Path) -> Iterator[str]:
    """One line for each annotated video that `source` lacks, or holds with other content."""
    paths, videos = locate_videos(source), release.videos.to_dict("records")

    def fault(video: dict[str, str]) -> str | None:
        if not (copies := paths.get((video["movie"], video["video"]))):
            return "not in the source"
        try:
            same = any(sha256(path) == video["sha256"] for path in copies)
        except OSError as error:
            return f"cannot be read: {error.strerror}"
        return None if same else "the source's copy is not the file that was annotated"

    with ThreadPoolExecutor(READERS) as pool:
        for video, cause in zip(videos, pool.map(fault, videos), strict=True):
            if cause:
                yield f"video {video['file']!r}: {cause}"


def _unreadable(movie: str, tables: Tables) -> Iterator[str]:
    for name, entry in TABLES.items():
        try:
            if (shard := entry.table.shard(tables.root, movie)).exists():
                schema = pq.read_schema(shard)
                if lacking := [f"{field.name} ({field.type})" for field in entry.table.schema if field not in schema]:
                    yield f"{name} of {movie!r}: lacks the columns {', '.join(lacking)}"
                    continue
            getattr(tables, name)
        except (UserError, OSError, ValueError, pa.ArrowException) as error:
            yield f"{name} of {movie!r}: cannot be read: {error.__cause__ or error}"


def _strays(release: Release, files: dict[str, str]) -> Iterator[str]:
    """Shards that no movie's rules have looked at, though they would be read with their table."""
    shards = {entry.table.shard(release.root, movie) for entry in TABLES.values() for movie in release.movies}
    for name in files:
        if name.startswith("tables/") and release.root / name not in shards and not name.endswith("/empty.parquet"):
            yield f"{name}: belongs to no movie of the manifest"
