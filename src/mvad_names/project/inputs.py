"""Reading a project's source, for `ingest` and for `mvad-names check` alike."""

from collections.abc import Iterator
from dataclasses import dataclass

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
from mvad_names.source.scan import Listing, Skip, portrait_folder, scan
from mvad_names.source.videos import describe_videos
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
        """Each movie's `tracks.csv`, one at a time, as they are large. Ids that name no video join `skipped`."""
        # The project's files are listed last, so its tracks replace the source's.
        for movie, file in {file.movie or "": file for file in self.listing.tracks}.items():
            rows = read_tracks(file, self.videos)
            if absent := sorted(set(rows["video"].unique()) - set(self.videos["video"][self.videos["movie"] == movie])):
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
    captions = read_captions(listing.texts, videos, project.params(IngestParams))
    portraits = pd.DataFrame(
        [(f.movie, portrait_folder(f), f.name, sha256(f.path)) for f in listing.portraits],
        columns=list(PORTRAITS.columns),
    )
    skipped = [*listing.skipped, *unusable, *captions.skipped[list(Skip._fields)].itertuples(index=False)]
    pins, absent = read_pins(listing.splits, captions.clips)
    if absent:
        skipped.append(Skip(None, "split.csv", f"{absent} of its clips are not in the source"))
    return Inputs(listing, videos, portraits, captions, pins, pd.DataFrame(skipped, columns=list(Skip._fields)))


def find_videos(project: Project, listing: Listing, hashed: bool = True) -> tuple[pd.DataFrame, list[Skip]]:
    """Rows of `VIDEOS`, and the video files that cannot be used. Unless `hashed`, only their headers are read."""
    name = "videos" if hashed else "headers"
    cache = Cache(project.cache / "jobs" / name)
    parallel_map = ParallelMap(cache, "Reading new videos")
    videos, twins = describe_videos(listing.videos, project.cache / f"{name}.json", parallel_map, hashed)
    cache.prune(spare_bytes=0)
    return videos, [*twins, *(Skip(*file, failure.cause) for file, failure in parallel_map.failures.items())]
