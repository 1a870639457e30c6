"""Reading a project's source, for `ingest` and for `mvad-names check` alike."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from mvad_names.cache import Cache
from mvad_names.captions.read import Captions, read_captions
from mvad_names.errors import UserError
from mvad_names.files import sha256
from mvad_names.parallel import ParallelMap
from mvad_names.params.captions import IngestParams
from mvad_names.project.layout import Project
from mvad_names.project.stage import refuse_if_mostly_unusable
from mvad_names.project.supplied import read_pins, read_tracks
from mvad_names.source.scan import Listing, Skip, SourceFile, portrait_folder, scan
from mvad_names.source.videos import describe_videos, embedded_texts, video_ids
from mvad_names.tables.source import PORTRAITS


@dataclass
class Inputs:
    listing: Listing
    videos: pd.DataFrame
    portraits: pd.DataFrame
    captions: Captions
    pins: pd.DataFrame
    skipped: pd.DataFrame

    @property
    def movies(self) -> int:
        return len({*self.videos["movie"].unique(), *self.captions.clips["movie"].unique()})

    def given_tracks(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """Each `tracks.csv`, in turn, as they are large. Ids that name no video join `skipped`."""
        files: dict[str, list[SourceFile]] = defaultdict(list)
        for file in self.listing.tracks:
            files[file.movie or ""].append(file)
        for movie, own in files.items():
            videos = self.videos[self.videos["movie"] == movie]
            for file in [file for file in own if file.given] or own:  # the project's replace the source's
                rows = read_tracks(file, videos)
                if absent := sorted(set(rows["video"].unique()) - set(videos["video"])):
                    cause = f"{len(absent)} of its videos are not in the source, such as {absent[0]}"
                    self.skipped.loc[len(self.skipped)] = list(Skip(movie, file.name, cause))
                yield movie, rows

    def refuse_if_unusable(self) -> None:
        videos = {file.name for file in self.listing.videos}
        causes = list(zip(self.skipped["file"], self.skipped["cause"], strict=True))
        refuse_if_mostly_unusable([(file, cause) for file, cause in causes if file in videos], len(videos))
        if not videos and self.captions.unusable > self.captions.usable:
            causes = list(zip(self.captions.skipped["file"], self.captions.skipped["cause"], strict=True))
            refuse_if_mostly_unusable(causes[: self.captions.unusable], self.captions.unusable + self.captions.usable)
        if not len(self.videos) and not len(self.captions.captions):
            first = "".join(f" ({row.file}: {row.cause})" for row in self.skipped.head(1).itertuples())
            raise UserError(f"The source has no video or caption{first}.")


def read_inputs(project: Project, hashed: bool = True) -> Inputs:
    listing = scan(project.named_source, project.given)
    videos, unusable = find_videos(project, listing, hashed)
    texts = [*listing.texts, *embedded_texts(videos, _memo(project, hashed))]
    footage = _with_broken(videos, listing.videos)
    captions = read_captions(texts, footage, project.params(IngestParams), one_film=project.named_source.is_file())
    portraits = pd.DataFrame(
        [(f.movie, portrait_folder(f), f.name, sha256(f.path)) for f in listing.portraits],
        columns=list(PORTRAITS.columns),
    )
    skipped = [*listing.skipped, *unusable, *captions.skipped[list(Skip._fields)].itertuples(index=False)]
    pins, absent = read_pins(listing.splits, captions.clips, footage)
    if absent:
        skipped.append(Skip(None, "split.csv", f"{absent} of its clips are not in the source"))
    return Inputs(listing, videos, portraits, captions, pins, pd.DataFrame(skipped, columns=list(Skip._fields)))


def find_videos(project: Project, listing: Listing, hashed: bool = True) -> tuple[pd.DataFrame, list[Skip]]:
    """Rows of `VIDEOS`, and the video files that cannot be used. Unless `hashed`, most files are read only in part."""
    memo = _memo(project, hashed)
    cache = Cache(project.cache / "jobs" / memo.stem)
    parallel_map = ParallelMap(cache, "Reading new videos")
    videos, twins = describe_videos(listing.videos, memo, parallel_map, hashed)
    cache.prune(spare_bytes=0)
    return videos, [*twins, *(Skip(*file, failure.cause) for file, failure in parallel_map.failures.items())]


def _memo(project: Project, hashed: bool) -> Path:
    return project.cache / ("videos.json" if hashed else "headers.json")


def _with_broken(videos: pd.DataFrame, files: list[SourceFile]) -> pd.DataFrame:
    """With a row for each video that cannot be used, so that its captions go to no other."""
    if len(videos) == len(files):
        return videos
    ids = video_ids(files)
    listed = pd.DataFrame(
        [(f.movie, ids[f.name], f.name, False) for f in files], columns=["movie", "video", "file", "usable"]
    )
    return pd.concat([videos.assign(usable=True), listed]).drop_duplicates(["movie", "video"])
