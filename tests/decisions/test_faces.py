import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.boxes import FACE
from mvad_names.decisions.faces import orphans, review_metrics, reviewed_labels
from mvad_names.decisions.records import mark_face

VIDEOS = pd.DataFrame({"movie": ["Film"], "video": ["v"], "sha256": ["hash"]})


def trajectory(name, first=0, last=99, x=0, speed=0, fps=25):
    frame = np.arange(first, last + 1)
    left = x + speed * frame
    corners = dict(zip(FACE, (left, 0, left + 50, 50), strict=True))
    return pd.DataFrame({"video": "v", "trajectory": name, "frame": frame, "time": frame / fps, **corners})


def decisions(*said):
    """Each is (boxes, label), then the reviewer and whether it settles, if they matter. `not X` refuses X."""
    rows = []
    for at, (boxes, label, *rest) in enumerate(said):
        marks = np.ravel(mark_face(label, "v", "hash", boxes["time"], boxes[FACE]).marks)
        who = {"reviewer": rest[0] if rest else "Rae", "settles": len(rest) > 1}
        what = {"label": label.removeprefix("not "), "refused": label.startswith("not ")}
        rows.append({"decision": str(at), "at": at, **VIDEOS.iloc[0], "marks": marks, **who, **what})
    return pd.DataFrame(rows)


def labels(said, *boxes, videos=VIDEOS, movie="Film", **options):
    found = reviewed_labels(movie, said, videos, pd.concat(boxes), **options).labels
    return dict(zip(found["trajectory"], found["label"], strict=True))


@given(st.integers(0, 2**32), st.sampled_from([12, 24000 / 1001, 25, 60]))
def test_decisions_follow_faces_through_another_tracker(seed, fps):
    """Faces side by side, and one after another at the same spot, are trimmed, cut up, jittered and renumbered."""
    rng = np.random.default_rng(seed)
    said, pieces, expected = [], [], {}
    for lane in range(rng.integers(1, 4)):
        first, speed = 0, rng.uniform(-8, 8)
        for _ in range(rng.integers(1, 4)):
            last = first + int(fps * rng.uniform(2.5, 6))
            old = trajectory("old", first, last, speed=speed, fps=fps)
            old[["y_min", "y_max"]] += 45 * lane
            label = f"person {len(said)}" if not said or rng.random() < 0.8 else None
            said += [(old, label)] if label else []
            kept = old[rng.integers(0, 3) : len(old) - rng.integers(0, 3)]
            cut = rng.integers(int(0.7 * fps), len(kept) - int(0.7 * fps))
            for piece in [kept[:cut], kept[cut:]] if rng.random() < 0.5 else [kept]:
                name = f"new {rng.random()}"
                pieces.append(piece.assign(trajectory=name, **(piece[FACE] + rng.uniform(-4, 4, (len(piece), 4)))))
                expected |= {name: label} if label else {}
            first = last + 1
    assert labels(decisions(*said), pd.concat(pieces).sample(frac=1, random_state=0)) == expected


def test_a_lost_face_gives_its_label_to_no_one_who_crossed_it_and_is_reported():
    said = decisions((trajectory("a", speed=3), "Ana"))
    reviewed = reviewed_labels("Film", said, VIDEOS, trajectory("b", x=300, speed=-3))
    assert reviewed.labels.empty
    assert reviewed.unmatched[["label", "time"]].to_numpy().tolist() == [["Ana", 0]]


def test_a_cut_that_moves_by_a_frame_does_not_carry_the_label_across():
    said = decisions((trajectory("a", 0, 50), "Ana"))
    assert labels(said, trajectory("a", 0, 49), trajectory("b", 50, 99)) == {"a": "Ana"}


def test_a_trajectory_of_one_frame_takes_a_label():
    assert labels(decisions((trajectory("a", 7, 7), "wrong")), trajectory("a", 7, 7)) == {"a": "wrong"}


def test_decisions_follow_the_content_through_renames_and_not_the_name_through_a_replacement():
    said = decisions((trajectory("a"), "Ana"))
    renamed = VIDEOS.assign(movie="Renamed", video="w")
    assert labels(said, trajectory("b").assign(video="w"), videos=renamed, movie="Renamed") == {"b": "Ana"}
    replaced = VIDEOS.assign(sha256="other")
    assert labels(said, trajectory("a"), videos=replaced) == {}
    assert orphans(said, replaced)["label"].tolist() == ["Ana"]


def test_a_copy_of_the_video_in_another_movie_takes_no_label():
    both = pd.concat([VIDEOS, VIDEOS.assign(movie="Sequel")])
    assert labels(decisions((trajectory("a"), "Ana")), trajectory("a"), videos=both, movie="Sequel") == {}


def test_a_split_gives_parts_and_the_longest_names_the_trajectory():
    said = decisions((trajectory("a"), "Ana"), (trajectory("a", 0, 29), "Ana"), (trajectory("a", 30), "Ben"))
    reviewed = reviewed_labels("Film", said, VIDEOS, trajectory("a"))
    assert reviewed.labels["label"].tolist() == ["Ben"]
    parts = reviewed.parts[["first_frame", "last_frame", "label"]].to_numpy().tolist()
    assert parts == [[0, 29, "Ana"], [30, 99, "Ben"]]


@pytest.mark.parametrize(
    ("votes", "label", "reviewers", "disputed"),
    [
        ([("Ana", "Rae"), ("Ben", "Rae")], "Ben", 1, 0),
        ([("Ana", "Rae"), ("Ana", "rae")], "Ana", 1, 0),
        ([("Ana", "Rae"), ("Ana", "Sam")], "Ana", 2, 0),
        ([("Ana", "Rae"), ("Ben", "Sam")], "Ben", 1, 1),
        ([("Ana", "Rae"), ("Ana", "Sam"), ("Ben", "Tam")], "Ana", 2, 1),
        ([("Ana", "Rae"), ("Ben", "Sam"), ("Ana", "Rae", "settles")], "Ana", 2, 0),
        ([("Ana", "Rae"), ("Ben", "Sam"), ("Cy", "Rae", "settles")], "Cy", 2, 0),
        ([("Ana", "Rae"), ("Ben", "Sam"), ("Cy", "Rae", "settles"), ("Cy", "Tam")], "Cy", 3, 0),
        ([("Ana", "Rae"), ("Ben", "Sam"), ("Cy", "Rae", "settles"), ("Ben", "Tam")], "Ben", 2, 1),
        ([("Ana", "Rae"), ("not Ana", "Sam")], "unknown", 1, 1),
        ([("Ana", "Rae"), ("not Ben", "Sam")], "Ana", 1, 0),
        ([("Ana", "Rae"), ("Ben", "Sam"), ("not Ben", "Tam", "settles")], "unknown", 1, 1),
        ([("not Ana", "Rae"), ("Ana", "Rae")], "Ana", 1, 0),
        ([("Ana", "Rae"), ("Ben", "Sam"), ("Ben", "Rae")], "Ben", 2, 0),
    ],
)
def test_each_reviewers_last_word_counts_once(votes, label, reviewers, disputed):
    said = decisions(*((trajectory("a"), *vote) for vote in votes))
    reviewed = reviewed_labels("Film", said, VIDEOS, trajectory("a"))
    assert reviewed.labels.to_numpy().tolist() == [["a", label, reviewers]]
    assert reviewed.counts["disputed"] == disputed


def test_a_label_can_need_two_reviewers_and_agreement_is_measured():
    a, b, c, d = (trajectory(name, x=100 * number) for number, name in enumerate("abcd"))
    said = decisions((a, "Ana"), (b, "Ben"), (c, "Cy"), (a, "Ana", "Sam"), (b, "Cy", "Sam"))
    assert labels(said, a, b, c, d, reviewers=2) == {"a": "Ana"}
    metrics = review_metrics([reviewed_labels("Film", said, VIDEOS, pd.concat([a, b, c, d])).counts])
    assert (metrics["coverage"], metrics["agreement"]) == (0.75, 0.5)


def test_two_reviewers_who_split_a_few_frames_apart_agree():
    said = [
        (trajectory("a", *span), label, reviewer)
        for reviewer, frame in (("Rae", 40), ("Sam", 43))
        for span, label in (((0, frame - 1), "Ana"), ((frame, 99), "Ben"))
    ]
    reviewed = reviewed_labels("Film", decisions(*said), VIDEOS, trajectory("a"), reviewers=2)
    assert reviewed.parts["label"].tolist() == ["Ana", "Ben"]
    assert (reviewed.counts["agreed"], reviewed.counts["disputed"]) == (1, 0)


@pytest.mark.parametrize("earlier", [[], ["Ana"]])
def test_a_refusal_leaves_the_face_open_and_holds_however_many_reviewers_a_label_needs(earlier):
    said = decisions(*((trajectory("a"), label) for label in [*earlier, "not Ana"]))
    reviewed = reviewed_labels("Film", said, VIDEOS, trajectory("a"), reviewers=2)
    assert (reviewed.refused.to_numpy().tolist(), reviewed.counts["reviewed"]) == ([["a", "Ana"]], 0)
