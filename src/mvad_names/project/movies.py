"""Reading a project's tables for `identity` and `naming`, one movie at a time in memory."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mvad_names.decisions.pieces import in_pieces
from mvad_names.errors import UserError
from mvad_names.identity.evidence import Answers, gather
from mvad_names.naming.decide import TERMS
from mvad_names.naming.evaluation.methods import HeldOut, hidden_mentions
from mvad_names.naming.movies import MENTION, Movie
from mvad_names.naming.people import movement
from mvad_names.naming.presence import presence
from mvad_names.tables.actions import ACTIONS
from mvad_names.tables.captions import CHARACTERS, CLIPS, MENTIONS, NAMED_PORTRAITS, SPEAKERS, SPLIT
from mvad_names.tables.faces import CLUSTERS, CUTS, EMBEDDINGS, PORTRAIT_EMBEDDINGS
from mvad_names.tables.naming import (
    CLIP_TRACKS,
    COEFFICIENTS,
    LABELS,
    PARTS,
    PHRASE_SCORES,
    PHRASES,
    PRONOUN_SCORES,
    REFUSALS,
    VERB_SCORES,
)
from mvad_names.tables.rows import by_movie
from mvad_names.tables.source import PORTRAITS, VIDEOS
from mvad_names.tables.tracks import TRAJECTORIES


def read_mentions(root: Path) -> pd.DataFrame:
    """`MENTIONS` in reading order, with their clip's `split`."""
    mentions = MENTIONS.read(root).merge(SPLIT.read(root), how="left", on=["movie", "clip"], validate="m:1")
    return mentions.sort_values(MENTION, ignore_index=True)


def read_portraits(root: Path) -> pd.DataFrame:
    """`PORTRAIT_EMBEDDINGS` with the characters spelt as the mentions are: the folder `Thom` may be `Thom Hale`."""
    folders = PORTRAITS.read(root).rename(columns={"character": "folder"})
    spelt = folders.merge(NAMED_PORTRAITS.read(root), on=["movie", "file"], validate="1:1")
    spelt = spelt[["movie", "folder", "character"]].drop_duplicates()
    faces = PORTRAIT_EMBEDDINGS.read(root).rename(columns={"character": "folder"})
    return faces.merge(spelt, on=["movie", "folder"], validate="m:1")


def read_movies(root: Path, labelled: bool = False, only: str | None = None) -> Iterator[Movie]:
    """Each movie with a video or a caption. `labelled` adds what `annotate` and `actions` wrote."""
    videos, clips = VIDEOS.read(root), CLIPS.read(root)
    tables = videos, clips, read_mentions(root), read_portraits(root), CHARACTERS.read(root), SPEAKERS.read(root)
    rows_of = [by_movie(table) for table in tables]
    annotated = LABELS, PARTS, REFUSALS, PHRASES, PHRASE_SCORES, PRONOUN_SCORES
    rows_of += [by_movie(table.read(root, only) if labelled else table.empty()) for table in annotated]
    cuts = CUTS.read(root).set_index("movie")["distance"]
    for name in [only] if only else sorted({*videos["movie"].unique(), *clips["movie"].unique()}):
        videos, clips, mentions, portraits, characters, lines, labels, parts, refusals, *described = (
            rows(name) for rows in rows_of
        )
        trajectories = TRAJECTORIES.read(root, name)
        shown = in_pieces(trajectories.assign(label=None), parts)
        present = presence(clips, shown, videos)
        speaking = presence(lines.assign(clip=lines.index), trajectories, videos)
        speaking = speaking.join(lines["character"], on="clip", validate="m:1")
        faces = CLUSTERS.read(root, name), EMBEDDINGS.read(root, name), float(cuts.get(name, 0))
        evidence = gather(trajectories, *faces, present, portraits, characters, speaking)
        answers = Answers.of(labels[labels["origin"] == "review"], refusals)
        movie = Movie(name, videos, clips, mentions, shown, present, evidence, answers).described(*described)
        if labelled:
            movie = replace(movie, movement=movement(ACTIONS.read(root, name, ["trajectory", "mouth", "motion"])))
        yield movie


def read_trained_movies(root: Path, only: str | None = None) -> Iterator[Movie]:
    """The labelled movies with the scores of their verbs, which `train` wrote."""
    scores_of = by_movie(VERB_SCORES.read(root, only))
    return (replace(movie, verb_scores=scores_of(movie.name)) for movie in read_movies(root, True, only))


def read_held_out(root: Path, movies: Iterator[Movie]) -> Iterator[HeldOut]:
    """Those of the labelled `movies` that have names to hide."""
    tracks_of, labels_of = by_movie(CLIP_TRACKS.read(root)), by_movie(LABELS.read(root))
    characters = CHARACTERS.read(root)["movie"].value_counts()
    for movie in movies:
        hidden = hidden_mentions(movie, tracks_of(movie.name), int(characters.get(movie.name, 0)))
        if len(hidden):
            yield HeldOut(movie, hidden, labels_of(movie.name).set_index("trajectory")["train_label"])


def write_coefficients(root: Path, coefficients: pd.Series) -> None:
    COEFFICIENTS.write(root, TERMS.assign(weight=coefficients).reset_index(names="cue"))


def read_coefficients(root: Path) -> pd.Series:
    """By the name of the cue."""
    stored = COEFFICIENTS.read(root).set_index("cue")["weight"].astype(float)
    if not stored.index.equals(TERMS.index):
        raise UserError(f"{COEFFICIENTS.path(root)} was written by another version. Run `dvc repro train`.")
    return stored
