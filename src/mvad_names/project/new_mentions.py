"""Naming the mentions of captions that the pipeline never saw, such as generated ones, with what it has learnt."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from mvad_names.naming.fill import name_mentions
from mvad_names.naming.matcher.model import MATCHER_FILE, Matcher
from mvad_names.naming.matcher.scores import score_verbs
from mvad_names.naming.matcher.verbs import embed_verbs
from mvad_names.naming.presence import presence
from mvad_names.naming.tracks import tracks_in_clips
from mvad_names.project.matcher import described, read_features
from mvad_names.project.movies import read_coefficients, read_movies
from mvad_names.tables.naming import NAMES, VERB_SCORES
from mvad_names.tables.tracks import BOXES, TRACKS


def name_new_mentions(
    root: Path, movie: str, clips: pd.DataFrame, mentions: pd.DataFrame, confidence: float, glove: Path | None = None
) -> pd.DataFrame:
    """Rows of `NAMES` for the bare ones of `mentions`.

    `clips` has clip, video, start and end, and may be any windows over the movie's videos. `glove` is the file that
    the matcher was trained with, if any.
    """
    mentions, scores = mentions.assign(movie=movie), VERB_SCORES.empty()
    if (root / MATCHER_FILE).exists() and mentions["verb"].notna().any():
        times = BOXES.read(root, movie, ["trajectory", "frame", "time"])
        tracks = described(root, tracks_in_clips(clips, TRACKS.read(root, movie), times))
        matcher, verbs = Matcher.load(root / MATCHER_FILE), embed_verbs(mentions, glove)
        (scores,) = score_verbs(partial(read_features, root), [matcher], mentions, tracks, verbs)

    (known,) = read_movies(root, labelled=True, only=movie)
    # A new window has no place in the story: it goes after the last clip of its video, or at the end.
    places = clips["video"].map(known.clips.groupby("video")["position"].max()).fillna(len(known.clips)) + 0.5
    new = clips.assign(position=places)[~clips["clip"].isin(known.clips["clip"])]
    kept = known.presence[~known.presence["clip"].isin(clips["clip"])]
    seen = pd.concat([kept, presence(clips, known.trajectories, known.videos)], ignore_index=True)
    widened = replace(known, clips=pd.concat([known.clips, new]), presence=seen, verb_scores=scores)
    return name_mentions(widened, read_coefficients(root), confidence, mentions=mentions)[list(NAMES.columns)]
