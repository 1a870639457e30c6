from dataclasses import replace

import numpy as np
import pandas as pd
from mvad_names.naming.identity.labels import label_tracks, label_trajectories, link, tracks_in_clips

NO_REVIEW = pd.DataFrame(columns=["trajectory", "label", "reviewers"])
SCRIPT = [("a", "Ann"), ("b", "Bob")] * 4


def test_review_outranks_the_captions_in_both_labels(movie):
    reviewed = pd.DataFrame([("c0/a", "Zoe", 2), ("c2/a", "wrong", 1)], columns=NO_REVIEW.columns)
    labels = label_trajectories(movie(SCRIPT), reviewed, 0.7).set_index("trajectory")
    shown = ["label", "train_label", "origin", "reviewers"]
    assert labels.loc["c0/a", [*shown, "confidence"]].tolist() == ["Zoe", "Zoe", "review", 2, 1]
    assert labels.loc["c2/a", shown].tolist() == ["wrong", "wrong", "review", 1]
    assert labels.loc["c1/b", shown].tolist() == ["Bob", "Bob", "auto", 0]


def test_the_training_label_knows_nothing_of_test_captions(movie):
    film = movie(SCRIPT)
    held = film.mentions.assign(split=np.where(film.mentions["character"] == "Bob", "test", "train"))
    labels = label_trajectories(replace(film, mentions=held), NO_REVIEW, 0.7).set_index("trajectory")
    assert labels.loc["c1/b", ["label", "train_label"]].tolist() == ["Bob", "unknown"]


def test_a_label_below_the_confidence_asked_for_is_unknown(movie):
    labels = label_trajectories(movie(SCRIPT[:2]), NO_REVIEW, 0.999)
    assert labels[["label", "guess"]].to_numpy().tolist() == [["unknown", "Ann"], ["unknown", "Bob"]]
    assert labels["guess_confidence"].between(0.5, 0.999).all()


def test_only_a_couple_never_seen_apart_is_a_toss_up(movie):
    labels = label_trajectories(movie([("a b", "Ann Bob")] * 6 + [("c", "Cy")] * 3), NO_REVIEW, 0.7)
    assert set(labels["trajectory"][labels["toss_up"]].str[-1]) == {"a", "b"}


def test_a_movie_that_names_nobody_has_no_guess(movie):
    assert label_trajectories(movie([("a", "?")]), NO_REVIEW, 0.7)["guess"].isna().all()


def tracks(*first_frames):
    ids = [f"face/{frame}" for frame in first_frames]
    return pd.DataFrame(
        {"movie": "m", "video": "film", "trajectory": "face", "track": ids, "first_frame": first_frames}
    )


def test_a_track_belongs_to_the_cue_that_holds_its_middle_at_a_variable_frame_rate():
    times = np.concatenate([np.arange(16) / 16, 1 + np.arange(32) / 4])
    boxes = pd.DataFrame({"trajectory": "face", "frame": range(48), "time": times})
    clips = pd.DataFrame({"clip": ["first", "second"], "video": "film", "start": [0, 2.9], "end": [2.9, 6]})
    found = tracks_in_clips(clips, tracks(0, 16, 32), boxes)
    assert found[["clip", "track"]].to_numpy().tolist() == [["first", "face/0"], ["second", "face/16"]]


def test_links_follow_the_pieces_of_a_split_trajectory():
    labels = pd.DataFrame({"trajectory": ["face"], "label": "Ann", "train_label": "Ann"})
    parts = pd.DataFrame(
        {"trajectory": "face", "first_frame": [0, 40], "last_frame": [39, 63], "label": ["Ann", "Bob"]}
    )
    labelled = label_tracks(tracks(0, 16, 32, 48).assign(clip="cue"), labels, parts)
    assert labelled["label"].tolist() == ["Ann", "Ann", "unknown", "Bob"]
    mentions = pd.DataFrame({"movie": "m", "clip": "cue", "character": ["Bob", "Cy", None]})
    assert link(mentions, labelled)[["character", "track"]].to_numpy().tolist() == [["Bob", "face/48"]]
