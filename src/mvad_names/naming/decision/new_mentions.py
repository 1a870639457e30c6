"""Naming the mentions of captions that the pipeline never saw, such as generated ones, with what it has learnt."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from mvad_names.naming.decision.fill import name_mentions
from mvad_names.naming.decision.weights import read_weights
from mvad_names.naming.identity.labels import tracks_in_clips
from mvad_names.naming.matcher.features import described
from mvad_names.naming.matcher.fits import fit_verbs
from mvad_names.naming.matcher.model import MATCHER_FILE, Matcher
from mvad_names.naming.matcher.verbs import embed_verbs
from mvad_names.naming.movies import in_turn, read_movies
from mvad_names.naming.presence import presence
from mvad_names.tables.naming import FITS, NAMES
from mvad_names.tables.tracks import BOXES, TRACKS


def name_new_mentions(
    root: Path, movie: str, clips: pd.DataFrame, mentions: pd.DataFrame, confidence: float, glove: Path | None = None
) -> pd.DataFrame:
    """Rows of `NAMES` for the bare ones of `mentions`.

    `clips` has clip, video, start and end, and may be any windows over the movie's videos. `glove` is the file that
    the matcher was trained with, if any.
    """
    mentions, fits = in_turn(mentions.assign(movie=movie)), FITS.empty()
    if (root / MATCHER_FILE).exists() and mentions["verb"].notna().any():
        times = BOXES.read(root, movie, ["trajectory", "frame", "time"])
        tracks = described(root, tracks_in_clips(clips, TRACKS.read(root, movie), times))
        (fits,) = fit_verbs(root, [Matcher.load(root / MATCHER_FILE)], mentions, tracks, embed_verbs(mentions, glove))

    (known,) = read_movies(root, labelled=True, only=movie)
    # A new window has no place in the story: it goes after the last clip of its video, or at the end.
    places = clips["video"].map(known.clips.groupby("video")["position"].max()).fillna(len(known.clips)) + 0.5
    new = clips.assign(position=places)[~clips["clip"].isin(known.clips["clip"])]
    kept = known.presence[~known.presence["clip"].isin(clips["clip"])]
    seen = pd.concat([kept, presence(clips, known.trajectories, known.videos)], ignore_index=True)
    widened = replace(known, clips=pd.concat([known.clips, new]), presence=seen)
    return name_mentions(widened, mentions, fits, read_weights(root), confidence)[list(NAMES.columns)]
