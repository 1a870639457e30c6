"""A label for each trajectory and track, and the links from mentions to tracks."""

import numpy as np
import pandas as pd

from mvad_names.naming.identity.propose import identify, leading
from mvad_names.naming.movies import Movie
from mvad_names.naming.presence import in_clips
from mvad_names.tables.naming import UNKNOWN
from mvad_names.tables.tracks import TRACK_FRAMES


def label_trajectories(movie: Movie, reviewed: pd.DataFrame, confidence: float) -> pd.DataFrame:
    """Rows of `LABELS`. `reviewed` has trajectory, label and reviewers; any other face needs `confidence`."""
    decided = dict(zip(reviewed["trajectory"], reviewed["label"], strict=True))
    chances = identify(movie.evidence, decided)
    labels = _likeliest(chances, confidence)
    if len((characters := chances.drop(columns=UNKNOWN)).columns):
        labels = labels.assign(guess=characters.idxmax(axis=1), guess_confidence=characters.max(axis=1))
    else:
        labels = labels.assign(guess=None, guess_confidence=0.0)
    labels["toss_up"] = leading(chances.to_numpy(), len(characters.columns)).sum(axis=1) > 1
    training = _likeliest(identify(movie.evidence.told(movie.training_mentions), decided), confidence)
    review = reviewed.set_index("trajectory").reindex(labels.index)
    automatic = review["label"].isna()
    return labels.assign(
        movie=movie.name,
        label=labels["label"].where(automatic, review["label"]),
        train_label=training["label"].where(automatic, review["label"]),
        origin=np.where(automatic, "auto", "review"),
        reviewers=review["reviewers"].astype(float).fillna(0).astype(int),
    ).reset_index(names="trajectory")


def tracks_in_clips(clips: pd.DataFrame, tracks: pd.DataFrame, boxes: pd.DataFrame) -> pd.DataFrame:
    """The rows of `tracks` with each `clip` that holds their middle. `boxes` give the frames' times."""
    time = np.zeros(len(tracks))
    if clips["end"].notna().any():
        middles = tracks[["trajectory"]].assign(frame=tracks["first_frame"] + TRACK_FRAMES // 2)
        time = middles.merge(boxes[["trajectory", "frame", "time"]], how="left")["time"].to_numpy(float)
    clip, track = in_clips(clips, tracks["video"], time, time + 1e-4)
    return tracks.iloc[track].assign(clip=clips["clip"].array.take(clip)).reset_index(drop=True)


def label_tracks(tracks: pd.DataFrame, labels: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """`tracks` with the labels of their trajectories or, where review split one, of the piece that holds them."""
    tracks = tracks.merge(labels[["trajectory", "label", "train_label"]], on="trajectory")
    if len(parts):
        pieces = tracks[["track", "trajectory", "first_frame"]].merge(parts, on="trajectory", suffixes=("_track", ""))
        inside = pieces["first_frame_track"].between(pieces["first_frame"], pieces["last_frame"] - TRACK_FRAMES + 1)
        label = tracks["track"].map(pieces[inside].drop_duplicates("track").set_index("track")["label"])
        whole = ~tracks["trajectory"].isin(parts["trajectory"])
        for column in ("label", "train_label"):
            tracks[column] = tracks[column].where(whole, label.astype("str").fillna(UNKNOWN))
    return tracks


def link(mentions: pd.DataFrame, tracks: pd.DataFrame, label: str = "label") -> pd.DataFrame:
    """Each named mention with each track in its clip whose `label` column holds its character."""
    faces = tracks[["movie", "clip", "trajectory", "track", label]].rename(columns={label: "character"})
    return mentions.merge(faces, on=["movie", "clip", "character"])


def _likeliest(chances: pd.DataFrame, confidence: float) -> pd.DataFrame:
    """The label and its chance. That of an undecided `unknown` is the chance that the face is nobody."""
    values = chances.to_numpy()
    best = np.where(values.max(axis=1) >= confidence, values.argmax(axis=1), values.shape[1] - 1)
    found = {"label": chances.columns.take(best), "confidence": values[np.arange(len(values)), best]}
    return pd.DataFrame(found, index=chances.index)
