"""An import is worked out in full before anything is written, so a refusal leaves the project as it was."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from mvad_names.captions.people.words import split_words
from mvad_names.decisions.records import Face, mark_face
from mvad_names.errors import UserError
from mvad_names.parallel import Job, ParallelMap
from mvad_names.release.importing.texts import read_split_lists, read_tagged
from mvad_names.release.importing.tracks import Track, box_sheet, frame_times, usable
from mvad_names.release.sheets import sheet
from mvad_names.tables.naming import UNKNOWN, WRONG

Official = Mapping[str, Mapping[str, list[Track]]]
Row = Mapping[Any, Any]


@dataclass
class ImportedInputs:
    """`videos` (rows of `VIDEOS`) and `movies` are what the source holds."""

    videos: pd.DataFrame
    movies: set[str]
    files: dict[str, str] = field(default_factory=dict)
    """The content of each file, by its path below `data/given`."""
    faces: dict[str, list[Face]] = field(default_factory=lambda: defaultdict(list))
    clips: set[tuple[str, str]] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    """What the caption reader had to say of single files and lines."""

    def add_tracks(self, official: Official, source: Path, parallel_map: ParallelMap) -> None:
        videos = {str(movie): rows.to_dict("records") for movie, rows in self.videos.groupby("movie")}
        wanted = self._match(official, videos)
        shown = {video["file"]: video for own in videos.values() for video in own if video["file"] in wanted}
        jobs = [Job(v["movie"], file, v["sha256"], (source / file,), v["duration"]) for file, v in shown.items()]
        kept: dict[str, dict[str, list[Track]]] = defaultdict(dict)
        for job, result in parallel_map(frame_times, jobs):
            video, times = shown[job.file], result["frames"].time.to_numpy()
            for track in usable(wanted.pop(job.file), len(times), self.left_out):
                kept[job.movie].setdefault(video["video"], []).append(track)
                face = mark_face(track.character, video["video"], video["sha256"], times[track.frames], track.boxes)
                self.faces[job.movie].append(face)
                self.counts["tracks"] += 1
        self.left_out["tracks whose video cannot be decoded"] += sum(map(len, wanted.values()))
        if not kept:
            example = next((f"{movie}/*_{key}.avi" for movie, by_key in official.items() for key in by_key), None)
            hint = f"`source` in params.yaml should hold files such as {example}" if example else "it is empty"
            raise UserError(f"No track of the pickle fits a video of the source: {hint}.")
        for movie, found in kept.items():
            every = {video["video"]: found.get(video["video"], []) for video in videos[movie]}
            self.files[f"{movie}/tracks.csv"] = sheet(box_sheet(every))

    def _match(self, official: Official, videos: Mapping[str, Sequence[Row]]) -> dict[str, list[Track]]:
        """The tracks of each file of the source."""
        wanted: dict[str, list[Track]] = defaultdict(list)
        for movie, by_key in official.items():
            files = _files_by_key(videos.get(movie, []))
            for key, tracks in by_key.items():
                if len(found := files.get(key, [])) == 1:
                    wanted[found[0]] += tracks
                else:
                    cause = "whose key fits several videos" if found else "whose video is not in the source"
                    self.left_out[f"tracks {cause}"] += len(tracks)
        return wanted

    def add_captions(self, path: Path) -> None:
        read = read_tagged(path, self.movies, self.videos)
        self.faults += [f"{row.file}: {row.cause}" for row in read.skipped.itertuples()]
        captions = read.captions[read.captions.movie.isin(self.movies)]
        self.counts["captions"] += len(captions)
        self.left_out["captions whose movie is not in the source"] += len(read.captions) - len(captions)
        for movie, rows in captions.groupby("movie"):
            self.files[f"{movie}/captions.tsv"] = sheet(rows[["clip"]].assign(caption=rows.text), "\t")
            # Under the source's cast, `SOMEONE<Darcy>` would become Darcy Lewis, and meet no face labelled Darcy.
            names = {word.tag for text in rows.text for word in split_words(text) if word.tag}
            names |= {face.label for face in self.faces.get(str(movie), ())} - {UNKNOWN, WRONG}
            if names:
                self.files[f"{movie}/cast.csv"] = sheet(pd.DataFrame({"character": sorted(names)}))
        self.clips.update(zip(captions.movie, captions["clip"], strict=True))

    def add_splits(self, lists: Mapping[str, Path], clips: pd.DataFrame) -> None:
        """`clips` are the source's own; those of the imported captions may be pinned too."""
        pins = read_split_lists(lists, {*self.clips, *zip(clips.movie, clips["clip"], strict=True)}, self.left_out)
        self.counts["pinned clips"] += len(pins)
        self.files |= {f"{movie}/split.csv": sheet(rows[["clip", "split"]]) for movie, rows in pins.groupby("movie")}


def _files_by_key(videos: Iterable[Row]) -> dict[str, list[str]]:
    """The videos that each key of a pickle may mean: the one with that id, else those whose id ends with it."""
    exact, ending = {}, defaultdict(list)
    for video in videos:
        exact[video["video"]] = [video["file"]]
        ending[video["video"].rpartition("_")[2]].append(video["file"])
    return ending | exact
