"""The user's own copy of a release's videos."""

from pathlib import Path

from mvad_names.errors import UserError
from mvad_names.source.scan import scan
from mvad_names.source.videos import video_id


def locate_videos(source: Path) -> dict[tuple[str, str], list[Path]]:
    """The files of each movie and video id. A copy may differ from the annotated source in its subfolders."""
    if not source.exists():
        raise UserError(f"There is no {source}. Name a film, a movie's folder, or a folder of those.")
    found: dict[tuple[str, str], list[Path]] = {}
    for file in scan(source).videos:
        found.setdefault((str(file.movie), video_id(file)), []).append(file.path)
    return found
