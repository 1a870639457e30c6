"""Trajectories that review split, made into one trajectory a piece."""

import pandas as pd

from mvad_names.tables.tracks import TRACK_FRAMES


def number_parts(parts: pd.DataFrame) -> pd.DataFrame:
    """`parts` with an id for each in `piece`: its trajectory's, a dot, and its rank from 1."""
    ordered = parts.sort_values(["trajectory", "first_frame"])
    return ordered.assign(piece=ordered.trajectory + "." + (ordered.groupby("trajectory").cumcount() + 1).astype(str))


def split_trajectories(trajectories: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """Put the pieces in the place of their labelled trajectories."""
    pieces = parts.merge(trajectories[["movie", "trajectory", "video"]], on=["movie", "trajectory"])
    reviewed = pieces.reviewers > 0
    pieces = pieces.assign(
        trajectory=pieces.piece,
        origin=reviewed.map({True: "review", False: "auto"}),
        confidence=reviewed.astype("float32"),
        train_label=pieces.label,
    )
    return pd.concat([trajectories[~trajectories.trajectory.isin(parts.trajectory)], pieces], ignore_index=True)


def split_boxes(boxes: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    return _move(boxes, parts, "frame", 1)


def split_tracks(tracks: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """A track across a split shows two people, and is dropped. The others keep their ids."""
    return _move(tracks, parts, "first_frame", TRACK_FRAMES)


def _move(rows: pd.DataFrame, parts: pd.DataFrame, first: str, frames: int) -> pd.DataFrame:
    """Give each row of a split trajectory to the piece that holds all of its `frames`."""
    spans = parts[["trajectory", "piece"]].assign(begin=parts.first_frame, stop=parts.last_frame + 1)
    affected = rows.trajectory.isin(parts.trajectory)
    pairs = rows[affected].merge(spans, on="trajectory")
    inside = pairs[(pairs[first] >= pairs.begin) & (pairs[first] + frames <= pairs.stop)]
    return pd.concat([rows[~affected], inside.assign(trajectory=inside.piece)[rows.columns]], ignore_index=True)
