"""The shapes in which M-VAD Names was published: `mvad-names.pkl`, tagged captions and split lists."""

import pickle
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from mvad_names.boxes import FACE
from mvad_names.release.reader import Tables, box_rows, named_tracks
from mvad_names.tables.captions import SPLIT_NAMES

PROTOCOL = 2  # the newest that Python 2 reads

Tracks = list[list[tuple[int, ...]]]


def video_keys(videos: Iterable[str]) -> dict[str, str]:
    """Each of a movie's videos with its key in the pickle.

    The authors' tools take what follows the last `_` (`DVS20`). Where that is ambiguous, the whole ids serve.
    """
    keys = {video: video.rpartition("_")[2] for video in videos}
    return keys if len(set(keys.values()) - {""}) == len(keys) else {video: video for video in keys}


def write_official(root: Path, movies: list[str], folder: Path) -> None:
    """Write the official files of the tables under `root`."""
    (folder / "captions").mkdir(parents=True)
    with (folder / "mvad-names.pkl").open("wb") as file:
        # One dict, written an item at a time: as tuples, all movies' boxes at once would take gigabytes.
        file.write(pickle.PROTO + bytes([PROTOCOL]) + pickle.EMPTY_DICT)
        for movie in movies:
            tables = Tables(root, movie)
            file.write(_opcodes(movie) + _opcodes(_entry(tables)) + pickle.SETITEM)
            if len(captions := tables.captions):
                lines = captions["clip"] + "\t" + captions.tagged.map(one_line)
                write_lines(folder / "captions" / f"{movie}.tsv", lines)
        file.write(pickle.STOP)
    splits = Tables(root).splits.sort_values(["movie", "clip"])
    for name in SPLIT_NAMES:
        write_lines(folder / f"{name}.txt", (splits.movie + "/" + splits["clip"])[splits.split == name])


def one_line(text: str) -> str:
    return " ".join(text.replace("\t", " ").splitlines())


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _opcodes(value: object) -> bytes:
    """The pickle of `value`, less its header and its stop. Protocol 2 may use a memo's number again."""
    return pickle.dumps(value, PROTOCOL)[2:-1]


def _entry(tables: Tables) -> dict[str, dict[str, dict[str, Tracks]]]:
    """One movie's tracks of characters, by video and by character. The two share their lists."""
    tracks = named_tracks(tables.tracks, tables.trajectories).sort_values(["video", "character", "first_frame"])
    numbers = np.rint(tables.boxes[["frame", *FACE]].to_numpy()).astype(int)[box_rows(tracks, tables.boxes)]
    keys = video_keys(tables.videos.video)
    videos: dict[str, dict[str, Tracks]] = {}
    characters: dict[str, dict[str, Tracks]] = {}
    for video, character, boxes in zip(tracks.video.tolist(), tracks.character.tolist(), numbers, strict=True):
        seen = videos.setdefault(keys[video], {}).setdefault(character, [])
        seen.append(list(map(tuple, boxes.tolist())))
        characters.setdefault(character, {})[keys[video]] = seen
    return {"characters": characters, "videos": videos}
