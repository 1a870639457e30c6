"""One movie's tables as the stages leave them, turned into a release's."""

from typing import NamedTuple

import pandas as pd

from mvad_names.decisions.pieces import in_pieces, piece_of
from mvad_names.release.reader import named_tracks
from mvad_names.release.statistics import count_characters
from mvad_names.tables.naming import UNKNOWN, WRONG
from mvad_names.tables.release import MENTION
from mvad_names.tables.tracks import TRACK_FRAMES


class RunTables(NamedTuple):
    """One movie's rows of the stages' tables of these names."""

    videos: pd.DataFrame
    frames: pd.DataFrame
    clips: pd.DataFrame
    captions: pd.DataFrame
    characters: pd.DataFrame
    mentions: pd.DataFrame
    split: pd.DataFrame
    trajectories: pd.DataFrame
    tracks: pd.DataFrame
    boxes: pd.DataFrame
    labels: pd.DataFrame
    parts: pd.DataFrame
    clip_tracks: pd.DataFrame
    links: pd.DataFrame
    names: pd.DataFrame


def assemble(run: RunTables) -> dict[str, pd.DataFrame]:
    """The movie's rows of each of `TABLES`. Each piece that review cut a trajectory into is a trajectory here."""
    run = _without_dialogue(run)
    labelled = run.trajectories.merge(run.labels, on=["movie", "trajectory"], validate="1:1")
    trajectories = in_pieces(labelled, run.parts).assign(trajectory=pd.col("piece"))
    tracks = run.tracks.assign(trajectory=piece_of(run.tracks, run.parts, "first_frame", TRACK_FRAMES))
    tracks = tracks.dropna(subset="trajectory")  # a track across two pieces shows two people
    appearances = run.clip_tracks[["clip", "track"]].merge(tracks, on="track", validate="m:1")

    guesses = run.names[MENTION].assign(guess=run.names.character, guess_confidence=run.names.confidence)
    mentions = run.mentions.merge(guesses, how="left", on=MENTION, validate="1:1")
    links = run.links[[*MENTION, "track"]].merge(mentions[[*MENTION, "character"]], on=MENTION, validate="m:1")

    names = pd.concat([run.characters.character, mentions.character, trajectories.label, trajectories.train_label])
    names = names[names.notna() & ~names.isin([UNKNOWN, WRONG])].drop_duplicates()
    frames = run.frames.video.value_counts().reindex(run.videos.video, fill_value=0)
    return {
        "videos": run.videos.assign(frames=frames.array),
        "clips": run.clips,
        "captions": run.captions,
        "characters": count_characters(names, mentions, trajectories, tracks, appearances),
        "trajectories": trajectories,
        "tracks": tracks,
        "boxes": run.boxes.assign(trajectory=piece_of(run.boxes, run.parts)),
        "appearances": appearances,
        "mentions": mentions,
        "links": links.merge(named_tracks(tracks, trajectories), on=["track", "character"], validate="m:1"),
        "splits": run.split,
    }


def _without_dialogue(run: RunTables) -> RunTables:
    """A speaker's label names faces as the caption "Joey speaks.", which no describer wrote."""
    spoken = run.clips["clip"][run.clips.dialogue.eq(True)]
    return RunTables(*(rows[~rows["clip"].isin(spoken)] if "clip" in rows else rows for rows in run))
