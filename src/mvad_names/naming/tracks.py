"""The tracks of each clip, their labels, and the links from mentions to them."""

import numpy as np
import pandas as pd

from mvad_names.decisions.pieces import in_pieces, piece_of
from mvad_names.naming.presence import in_clips
from mvad_names.tables.naming import UNKNOWN
from mvad_names.tables.tracks import TRACK_FRAMES

INSTANT_SECONDS = 1e-4
"""A track's middle is a span this short, as an empty one would overlap nothing."""


def tracks_in_clips(clips: pd.DataFrame, tracks: pd.DataFrame, boxes: pd.DataFrame) -> pd.DataFrame:
    """The rows of `tracks` with each `clip` that holds their middle. `boxes` give the frames' times."""
    time = np.zeros(len(tracks))
    if clips["end"].notna().any():
        middles = tracks[["trajectory"]].assign(frame=tracks["first_frame"] + TRACK_FRAMES // 2)
        time = middles.merge(
            boxes[["trajectory", "frame", "time"]], how="left", on=["trajectory", "frame"], validate="1:1"
        )["time"].to_numpy(float)
    clip, track = in_clips(clips, tracks["video"], time, time + INSTANT_SECONDS)
    return tracks.iloc[track].assign(clip=clips["clip"].array.take(clip)).reset_index(drop=True)


def label_tracks(tracks: pd.DataFrame, labels: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """`tracks` with the labels of their trajectories or, where review cut one, of the piece that holds them."""
    pieces = in_pieces(labels[["trajectory", "label", "train_label"]], parts).set_index("piece")
    piece = piece_of(tracks, parts, "first_frame", TRACK_FRAMES)
    return tracks.assign(**{name: piece.map(pieces[name]).fillna(UNKNOWN) for name in ("label", "train_label")})


def link(mentions: pd.DataFrame, tracks: pd.DataFrame, label: str = "label") -> pd.DataFrame:
    """Each named mention with each track in its clip whose `label` column holds its character."""
    faces = tracks[["movie", "clip", "trajectory", "track", label]].rename(columns={label: "character"})
    return mentions.merge(faces, on=["movie", "clip", "character"], validate="m:m")


def nearest_described(tracks: pd.DataFrame, have: pd.DataFrame) -> pd.DataFrame:
    """Those of the clips' `tracks` that are among the described ones, which `have` lists.

    Where a clip is too short to hold one of a trajectory's, the nearest stands in.
    """
    if not len(have) or not len(tracks):
        return tracks[:0]
    nearest = pd.merge_asof(
        tracks.drop(columns="track").sort_values("first_frame"),
        have.assign(described=have["first_frame"]).sort_values("first_frame"),
        on="first_frame",
        by="trajectory",
        direction="nearest",
    ).dropna(subset="track")
    away, face = (nearest["described"] - nearest["first_frame"]).abs(), ["movie", "clip", "trajectory"]
    nearest = nearest[away == away.groupby([nearest[column] for column in face]).transform("min")]
    return nearest.sort_values([*face, "described", "first_frame"]).drop_duplicates([*face, "track"], ignore_index=True)
