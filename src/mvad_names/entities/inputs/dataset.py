"""All the caption sets of a run, with their videos."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mvad_names.entities.events import ENTITIES, TRAINING, Event
from mvad_names.entities.inputs.activitynet import CaptionSet, read_entities, read_splits
from mvad_names.entities.inputs.caption_sets import read_caption_set
from mvad_names.entities.inputs.files import feature_files, find_videos, youtube_id
from mvad_names.files import digest, stamp_of
from mvad_names.parallel import ParallelMap
from mvad_names.source.scan import Skip
from mvad_names.source.videos import describe_videos
from mvad_names.tables.entities import EVENT_VIDEOS, FEATURE_FILES


@dataclass
class Dataset:
    """`sets` are by name. `notes` say what was left out."""

    sets: dict[str, CaptionSet]
    notes: list[str]

    @property
    def events(self) -> list[Event]:
        return [event for found in self.sets.values() for event in found.events]

    @property
    def classes(self) -> list[str]:
        return sorted(self.sets[ENTITIES].classes)

    def videos_of(self, name: str) -> list[str]:
        return sorted({event.video for event in self.sets[name].events})

    def lacking(self, found: pd.DataFrame, cause: str, *, only_main: bool = False) -> list[Skip]:
        """The videos that `found`, a table with movie and video, does not have."""
        present = set(zip(found["movie"], found["video"], strict=True))
        wanted = [(name, video) for name in ([ENTITIES] if only_main else self.sets) for video in self.videos_of(name)]
        return [Skip(*video, cause) for video in wanted if video not in present]


def read_dataset(annotations: Sequence[Path], splits: Path | None, pretraining: Mapping[str, Path]) -> Dataset:
    split_of = read_splits(splits) if splits else {}
    main, notes = read_entities(annotations, split_of), []
    if unlisted := sum(not event.split for event in main.events):
        notes.append(f"{unlisted} events are left out: no split lists their videos.")
    main.events = [event for event in main.events if event.split]
    if not annotations:
        notes.append(
            "No dataset is set in `dataset.annotations`, so the stages that train and score on one have nothing to do. "
            "Describing your own clips needs none."
        )
    sets = {ENTITIES: main}
    # ActivityNet Captions holds the very sentences that ActivityNet Entities is scored on.
    held_out = {youtube_id(video) for video, split in split_of.items() if split != TRAINING}
    for name, path in pretraining.items():
        sets[name] = found = read_caption_set(name, path)
        kept = [event for event in found.events if youtube_id(event.video) not in held_out]
        if leaked := len(found.events) - len(kept):
            notes.append(f"{leaked} sentences of {path.name} are left out of pre-training: their videos are held out.")
        found.events = kept
    return Dataset(sets, notes)


def locate_videos(
    dataset: Dataset, folders: Mapping[str, Path], memos: Path, parallel_map: ParallelMap
) -> tuple[pd.DataFrame, list[Skip]]:
    """Rows of `EVENT_VIDEOS` for the sets that have a folder, and the files that cannot be used."""
    tables, skipped = [EVENT_VIDEOS.empty()], []
    for name, folder in folders.items():
        if ids := {youtube_id(video): video for video in dataset.videos_of(name)}:
            files = find_videos(name, folder, ids.values())
            found, twins = describe_videos(files, memos / f"{name}.json", parallel_map, hashed=True)
            found["video"] = [ids[youtube_id(video)] for video in found["video"]]
            tables.append(found.drop_duplicates("video"))
            skipped += twins
    skipped += [Skip(*file, failure.cause) for file, failure in parallel_map.failures.items()]
    return pd.concat(tables, ignore_index=True), skipped


def locate_features(dataset: Dataset, folders: Sequence[Path], videos: pd.DataFrame) -> pd.DataFrame:
    """Rows of `FEATURE_FILES`. The files are many and large, so their sizes and dates stand for their content."""
    probed = dict(zip(zip(videos["movie"], videos["video"], strict=True), videos["duration"], strict=True))

    def rows() -> Iterator[tuple[object, ...]]:
        for name, found in dataset.sets.items():
            for video in dataset.videos_of(name):
                if files := feature_files(folders, video):
                    duration = found.durations.get(video) or probed.get((name, video))
                    yield name, video, duration, digest([stamp_of(file) for file in files])

    return pd.DataFrame(rows(), columns=list(FEATURE_FILES.columns))
