import numpy as np
import pandas as pd

from mvad_names.naming.tracks import label_tracks, link, tracks_in_clips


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
        {"trajectory": "face", "first_frame": [0, 40], "last_frame": [39, 63], "label": ["Ann", "Bob"], "reviewers": 1}
    )
    labelled = label_tracks(tracks(0, 16, 32, 48).assign(clip="cue"), labels, parts)
    assert labelled["label"].tolist() == ["Ann", "Ann", "unknown", "Bob"]
    mentions = pd.DataFrame({"movie": "m", "clip": "cue", "character": ["Bob", "Cy", None]})
    assert link(mentions, labelled)[["character", "track"]].to_numpy().tolist() == [["Bob", "face/48"]]
