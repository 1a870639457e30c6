"""The rules that hold within and between one movie's tables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mvad_names.boxes import BODY, FACE, areas
from mvad_names.release.reader import Tables
from mvad_names.release.statistics import COUNTS, count_characters
from mvad_names.tables.captions import SPLIT_NAMES
from mvad_names.tables.naming import UNKNOWN, WRONG
from mvad_names.tables.release import MENTION, TABLES
from mvad_names.tables.tracks import TRACK_FRAMES

Breach = tuple[str, pd.DataFrame, str]
"""A table, its rows that break a rule, and what is wrong with each: a template over the rows' columns."""

ORIGINS = ("auto", "review")
NULLABLE = {
    "videos": {"duration", "fps"},
    "clips": {"video", "start", "end"},
    "mentions": {"character", "verb", "guess", "guess_confidence"},
}
REFERENCES = [
    ("clips", ["video"], "videos"),
    ("captions", ["clip"], "clips"),
    ("trajectories", ["video"], "videos"),
    ("tracks", ["video", "trajectory"], "trajectories"),
    ("boxes", ["video", "trajectory"], "trajectories"),
    ("appearances", ["clip"], "clips"),
    ("appearances", ["trajectory", "track"], "tracks"),
    ("mentions", ["clip", "caption"], "captions"),
    ("mentions", ["character"], "characters"),
    ("links", MENTION, "mentions"),
    ("links", ["clip", "trajectory", "track"], "appearances"),
    ("splits", ["clip"], "clips"),
]


def broken_rules(movie: str, tables: Tables, blind: bool) -> Iterator[str]:
    """One line for each bad record."""
    nullable = NULLABLE | ({"trajectories": {"confidence"}} if blind else {})
    rules = (_keys(movie, tables, nullable), _references(tables), _labels(tables), _geometry(tables), _text(tables))
    for breaches in (*rules, _clips(tables), _counts(tables)):
        for name, rows, fault in breaches:
            for row in rows.to_dict("records") if len(rows) else ():
                record = ", ".join(f"{column} {row[column]!r}" for column in TABLES[name].key)
                yield f"{name} of {movie!r}, {record}: {fault.format_map(row)}"


def _keys(movie: str, tables: Tables, nullable: dict[str, set[str]]) -> Iterator[Breach]:
    for name, entry in TABLES.items():
        rows = getattr(tables, name)
        yield name, rows[rows.movie != movie], "says that it is of the movie {movie!r}"
        yield name, rows[rows.duplicated(entry.key)], "occurs twice"
        for column in rows.columns[rows.isna().any()].difference(list(nullable.get(name, ()))):
            yield name, rows[rows[column].isna()], f"has no {column}"


def _joined(rows: pd.DataFrame, other: pd.DataFrame, on: list[str], *columns: str) -> pd.DataFrame:
    """The `rows` that `other` knows, with its `columns`. A key that occurs twice there is `_keys`' to report."""
    return rows.merge(other[[*on, *columns]].drop_duplicates(on), on=on, validate="m:1")


def _references(tables: Tables) -> Iterator[Breach]:
    for name, columns, target in REFERENCES:
        known = getattr(tables, target)[columns].drop_duplicates().assign(known=True)
        rows = getattr(tables, name).dropna(subset=columns).merge(known, how="left", on=columns, validate="m:1")
        wanted = " and ".join(f"{column} {{{column}!r}}" for column in columns)
        yield name, rows[rows.known.isna()], f"{target} has no row with {wanted}"


def _labels(tables: Tables) -> Iterator[Breach]:
    rows, labels = tables.trajectories, [*tables.characters.character, UNKNOWN, WRONG]
    yield "trajectories", rows[~rows.label.isin(labels)], "the label {label!r} is no character"
    yield "trajectories", rows[~rows.train_label.isin(labels)], "the train_label {train_label!r} is no character"
    yield "trajectories", rows[~rows.origin.isin(ORIGINS)], "the origin {origin!r} is neither auto nor review"
    yield "trajectories", rows[(rows.origin == "review") & (rows.reviewers < 1)], "is reviewed, but by nobody"
    rated = rows.dropna(subset="confidence")
    yield "trajectories", rated[~rated.confidence.between(0, 1)], "the confidence {confidence} is not from 0 to 1"
    links = _joined(_joined(tables.links, rows, ["trajectory"], "label"), tables.mentions, MENTION, "character")
    yield "links", links[links.label != links.character], "joins a mention of {character!r} to a face of {label!r}"


def _geometry(tables: Tables) -> Iterator[Breach]:
    boxes, spans = tables.boxes, tables.trajectories.assign(begin=pd.col("first_frame"))
    for kind, sides in (("face", FACE), ("body", BODY)):
        area = areas(boxes[sides])
        yield "boxes", boxes[~(np.isfinite(area) & (area > 0))], f"the {kind} box is empty or not finite"
    boxes = _joined(boxes[["trajectory", "frame"]], spans, ["trajectory"], "first_frame", "last_frame")
    inside = boxes.frame.between(boxes.first_frame, boxes.last_frame)
    yield "boxes", boxes[~inside], "lies outside its trajectory's frames, {first_frame} to {last_frame}"

    rows = _joined(tables.trajectories, tables.videos, ["video"], "frames")
    rows["boxes"] = boxes.trajectory[inside].value_counts().reindex(rows.trajectory, fill_value=0).array
    whole = (rows.boxes > 0) & (rows.boxes == rows.last_frame - rows.first_frame + 1)
    yield "trajectories", rows[~whole], "has {boxes} boxes for the frames {first_frame} to {last_frame}"
    past = (rows.first_frame < 0) | (rows.last_frame >= rows.frames)
    yield "trajectories", rows[past], "takes the frames {first_frame} to {last_frame} of a video of {frames}"

    tracks = _joined(tables.tracks, spans, ["trajectory"], "begin", "last_frame")
    inside = tracks.first_frame.between(tracks.begin, tracks.last_frame - TRACK_FRAMES + 1)
    yield "tracks", tracks[~inside], "does not fit in its trajectory's frames, {begin} to {last_frame}"


def _text(tables: Tables) -> Iterator[Breach]:
    captions = tables.captions.assign(length=tables.captions.text.str.len())
    rows = _joined(tables.mentions, captions, ["clip", "caption"], "length")
    inside = (rows.start >= 0) & (rows.start < rows.end) & (rows.end <= rows.length)
    yield "mentions", rows[~inside], "spans {start} to {end} of a caption of {length} characters"


def _clips(tables: Tables) -> Iterator[Breach]:
    splits = tables.splits
    yield "splits", splits[~splits.split.isin(SPLIT_NAMES)], "{split!r} is not train, val or test"
    unsplit = tables.mentions.dropna(subset="character").drop_duplicates("clip")
    yield "clips", unsplit[~unsplit["clip"].isin(splits["clip"])], "mentions {character!r}, but is in no split"
    seen = _joined(tables.appearances, tables.tracks, ["track"], "video")
    seen = _joined(seen, tables.clips.assign(video_of_clip=pd.col("video")), ["clip"], "video_of_clip")
    yield "appearances", seen[seen.video != seen.video_of_clip], "the track is of another video, {video!r}"


def _counts(tables: Tables) -> Iterator[Breach]:
    rows, trajectories = tables.characters, tables.trajectories.drop_duplicates("trajectory")
    counted = count_characters(rows.character, tables.mentions, trajectories, tables.tracks, tables.appearances)
    for name in COUNTS:
        wrong = rows.assign(counted=counted[name])[rows[name] != counted[name]]
        yield "characters", wrong, f"is said to have {{{name}}} {name}, but has {{counted}}"
