"""Trajectories that review divided, as one piece a person. `parts` are rows of `PARTS`.

A piece's id is its trajectory's, a dot, and its rank from 1. A whole trajectory is one piece, with its own id.
"""

import numpy as np
import pandas as pd


def in_pieces(rows: pd.DataFrame, parts: pd.DataFrame) -> pd.DataFrame:
    """`rows`, of which each trajectory has one, with a row for each `piece`.

    Those columns of `TRAJECTORIES` and `LABELS` that tell of frames, times and the label become the piece's own.
    """
    whole = rows[~rows["trajectory"].isin(parts["trajectory"])].assign(piece=pd.col("trajectory"))
    if len(whole) == len(rows):
        return whole
    parts = _numbered(parts[parts["trajectory"].isin(rows["trajectory"])])
    pieces = parts[["trajectory", "piece"]].merge(rows, how="left", on="trajectory", validate="many_to_one")
    reviewed = parts["reviewers"] > 0
    own = parts.assign(
        train_label=parts["label"], origin=np.where(reviewed, "review", "auto"), confidence=reviewed.astype("float32")
    )
    if "start" in rows:
        step = (pieces["end"] - pieces["start"]) / (pieces["last_frame"] - pieces["first_frame"]).clip(lower=1)
        for time, frame in (("start", "first_frame"), ("end", "last_frame")):
            own[time] = pieces["start"] + step * (parts[frame] - pieces["first_frame"])
    return pd.concat([whole, pieces.assign(**own[own.columns.intersection(rows.columns)])], ignore_index=True)


def piece_of(rows: pd.DataFrame, parts: pd.DataFrame, first: str = "frame", frames: int = 1) -> pd.Series:
    """The piece that holds each row's `frames` frames from its column `first`; null if they lie in two."""
    divided = rows["trajectory"].isin(parts["trajectory"]).to_numpy()
    piece = rows["trajectory"].mask(divided)
    if divided.any():
        spans = pd.DataFrame({"trajectory": rows["trajectory"].array, "begin": rows[first].array})[divided]
        pairs = spans.reset_index(names="row").merge(_numbered(parts), on="trajectory", validate="many_to_many")
        inside = pairs[pairs["begin"].between(pairs["first_frame"], pairs["last_frame"] - frames + 1)]
        piece.iloc[inside["row"].to_numpy()] = inside["piece"].to_numpy()
    return piece


def _numbered(parts: pd.DataFrame) -> pd.DataFrame:
    ordered = parts.sort_values(["trajectory", "first_frame"], ignore_index=True)
    return ordered.assign(
        piece=ordered["trajectory"] + "." + (ordered.groupby("trajectory").cumcount() + 1).astype(str)
    )
