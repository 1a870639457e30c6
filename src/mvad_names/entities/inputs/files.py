"""Finding the video or the precomputed features of each id."""

import glob
from collections.abc import Collection, Sequence
from pathlib import Path

from mvad_names.errors import UserError
from mvad_names.source.scan import SourceFile
from mvad_names.source.videos import video_id
from mvad_names.video.extensions import EXTENSIONS


def youtube_id(video: str) -> str:
    """ActivityNet's ids are `v_` and a YouTube id; its download tools name the files either way."""
    return video.removeprefix("v_")


def find_videos(caption_set: str, folder: Path, videos: Collection[str]) -> list[SourceFile]:
    """The files of these videos, at any depth."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder; set `videos` in pipelines/entities/params.yaml.")
    wanted = set(map(youtube_id, videos))
    names = sorted(Path(name).as_posix() for name in glob.glob("**/*.*", root_dir=folder, recursive=True))
    files = (SourceFile(folder / name, name, caption_set) for name in names)
    return [
        file
        for file in files
        if file.path.suffix.lower() in EXTENSIONS and youtube_id(video_id(file)) in wanted
        if file.path.is_file()
    ]


def feature_files(folders: Sequence[Path], video: str) -> list[Path]:
    """The video's file in each folder, or none unless all have one."""
    names = (f"{video}.npy", f"{youtube_id(video)}.npy")
    files = [next((folder / name for name in names if (folder / name).is_file()), None) for folder in folders]
    return [file for file in files if file] if all(files) else []
