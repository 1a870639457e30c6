"""What changed from one release to another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from mvad_names.boxes import FACE, iou
from mvad_names.release.manifest import Manifest
from mvad_names.release.reader import Release, Tables
from mvad_names.tables.release import TABLES

SAME_BOX = 0.5  # IoU; detection benchmarks count a box as found from here on
_HASH = re.compile(r"\b([0-9a-f]{8})[0-9a-f]{56}\b")
KINDS = (
    "settings",
    "movies",
    "videos",
    "clips",
    "captions",
    "characters",
    "mentions",
    "splits",
    "faces",
    "labels",
    "reviews",
)


class Change(NamedTuple):
    """`before` is None for what was added, and `after` for what was removed."""

    kind: str
    movie: str | None
    record: str
    before: Any
    after: Any

    @property
    def verb(self) -> str:
        return "added" if self.before is None else "removed" if self.after is None else "changed"

    def __str__(self) -> str:
        sides = [value for value in (self.before, self.after) if value is not None]
        values = "" if sides == [self.record] else _HASH.sub(r"\1", " -> ".join(map(repr, sides)))
        where = "" if self.movie is None or self.record.startswith(f"{self.movie}/") else f"{self.movie}: "
        return f"{self.verb:8}{where}{self.record}  {values}".rstrip()


def diff(old: Release, new: Release) -> Iterator[Change]:
    for settings in (_parameters, _code):
        yield from _compare("settings", None, settings(old.manifest), settings(new.manifest))
    yield from _compare("movies", None, *({name: name for name in release.movies} for release in (old, new)))
    for movie in sorted({*old.movies, *new.movies}):
        if _checksums(old, movie) != _checksums(new, movie):
            before, after = Tables(old.root, movie), Tables(new.root, movie)
            facts = _facts(after)
            for kind, known in _facts(before).items():
                yield from _compare(kind, movie, known, facts[kind])
            yield from _faces(movie, before, after)


def describe(changes: Iterable[Change], shown: int | None) -> Iterator[str]:
    """Lines to read: each kind with its counts, and at most `shown` of its changes.

    A movie that came or went takes one line, so that its records do not bury the changes to the others.
    """
    by_kind: dict[str, list[Change]] = {kind: [] for kind in KINDS}
    whole: dict[str | None, Counter[str]] = {}
    for change in changes:
        if change.kind == "movies":
            whole[change.record] = Counter()
        if change.movie in whole:
            whole[change.movie][change.kind] += 1
        else:
            by_kind[change.kind].append(change)
    if not any(by_kind.values()):
        yield "No changes."
    for kind, found in by_kind.items():
        if found:
            counts = Counter(change.verb for change in found)
            yield f"{kind}: {', '.join(f'{count} {verb}' for verb, count in sorted(counts.items()))}"
            for change in found[:shown]:
                held = whole[change.record].items() if kind == "movies" else ()
                yield f"  {change}  {', '.join(f'{name} {count}' for name, count in held)}".rstrip()
            if hidden := len(found) - len(found[:shown]):
                yield f"  and {hidden} more; --all lists them"


def _compare(kind: str, movie: str | None, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    for record in sorted({*old, *new}):
        if old.get(record) != new.get(record):
            yield Change(kind, movie, record, old.get(record), new.get(record))


def _parameters(manifest: Manifest) -> dict[str, Any]:
    flat = {f"{name}.{key}": value for name, section in manifest.parameters.items() for key, value in section.items()}
    return flat | {f"{role} weights": weights["sha256"] for role, weights in manifest.weights.items()}


def _code(manifest: Manifest) -> dict[str, Any]:
    flat = {f"{stage} code": fingerprint for stage, fingerprint in manifest.code.stages.items()}
    return flat | {"mvad-names": manifest.code.version}


def _checksums(release: Release, movie: str) -> list[str | None]:
    shards = (entry.table.shard(release.root, movie).relative_to(release.root) for entry in TABLES.values())
    return [release.manifest.files.get(shard.as_posix()) for shard in shards]


def _facts(tables: Tables) -> dict[str, dict[str, str]]:
    """For each kind of change, the records that keep their ids between releases, with their values."""
    captions, mentions, clips = tables.captions, tables.mentions, tables.clips
    windows = " from " + clips.start.round(3).astype(str) + " to " + clips.end.round(3).astype(str) + " s"
    columns = {
        "videos": (tables.videos.video, tables.videos.sha256),
        "characters": (tables.characters.character, tables.characters.character),
        "clips": (clips["clip"], clips.video.fillna("no video") + windows.fillna("")),
        "splits": (tables.splits["clip"], tables.splits.split),
        "captions": (captions["clip"] + " caption " + captions.caption.astype(str), captions.text),
        "mentions": (
            mentions["clip"] + " caption " + mentions.caption.astype(str) + " at " + mentions.start.astype(str),
            mentions.character.fillna("SOMEONE" + (" (guess: " + mentions.guess + ")").fillna("")),
        ),
    }
    return {kind: dict(zip(records, values, strict=True)) for kind, (records, values) in columns.items()}


def _faces(movie: str, old: Tables, new: Tables) -> Iterator[Change]:
    """Trajectories are paired by their boxes, since other tracker parameters give other ids."""
    pairs = _pairs(old, new)
    before = {row["trajectory"]: row for row in old.trajectories.to_dict("records")}
    after = {row["trajectory"]: row for row in new.trajectories.to_dict("records")}
    for was, now in pairs:
        record = now if was == now else f"{now} (was {was})"
        if before[was]["label"] != after[now]["label"]:
            yield Change("labels", movie, record, before[was]["label"], after[now]["label"])
        if _origin(before[was]) != _origin(after[now]):
            yield Change("reviews", movie, record, _origin(before[was]), _origin(after[now]))
    for was in sorted(before.keys() - {was for was, _ in pairs}):
        yield Change("faces", movie, was, before[was]["label"], None)
    for now in sorted(after.keys() - {now for _, now in pairs}):
        yield Change("faces", movie, now, None, after[now]["label"])


def _origin(face: Mapping[Any, Any]) -> str:
    return f"reviewed by {face['reviewers']}" if face["origin"] == "review" else "automatic"


def _pairs(old: Tables, new: Tables) -> list[tuple[str, str]]:
    """Old and new trajectories that share at least half of the shorter one's boxes."""
    columns = ["video", "frame", "trajectory", *FACE]
    both = old.boxes[columns].merge(new.boxes[columns], on=["video", "frame"], suffixes=("", "_new"), validate="m:m")
    same = both[iou(both[FACE], both[[f"{side}_new" for side in FACE]]) >= SAME_BOX]
    shared = same.groupby(["trajectory", "trajectory_new"]).size().reset_index(name="frames")
    was, now = old.boxes.trajectory.value_counts().to_dict(), new.boxes.trajectory.value_counts().to_dict()
    return [(a, b) for a, b, frames in shared.itertuples(index=False) if 2 * frames >= min(was[a], now[b])]
