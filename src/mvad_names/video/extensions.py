"""Which file names are taken for videos. This module imports nothing, so a scan need not load a decoder."""

EXTENSIONS = frozenset(
    {".3gp", ".asf", ".avi", ".divx", ".dv", ".flv", ".m2ts", ".m4v", ".mkv", ".mov"}
    | {".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv"}
)
"""In lower case, with the dot."""
