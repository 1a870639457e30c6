"""The user's own copy of a release's videos."""

from pathlib import Path

from mvad_names.errors import UserError
from mvad_names.source.scan import scan
from mvad_names.source.videos import video_id, video_ids


def locate_videos(source: Path) -> dict[tuple[str, str], list[Path]]:
    """The files of each movie and video id. A copy may differ from the annotated source in its subfolders."""
    if not source.exists():
        raise UserError(f"There is no {source}. Name a film, a movie's folder, or a folder of those.")
    found: dict[tuple[str, str], list[Path]] = {}
    ids = video_ids(files := scan(source).videos)
    for file in files:
        for name in {video_id(file), ids[file.name]}:
            found.setdefault((str(file.movie), name), []).append(file.path)
    return found
