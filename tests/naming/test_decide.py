from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mvad_names.decisions.pieces import in_pieces
from mvad_names.errors import UserError
from mvad_names.identity.evidence import Answers
from mvad_names.naming.decide import PRIOR
from mvad_names.naming.fill import fill_captions, name_mentions
from mvad_names.naming.learn import deal, learn_coefficients
from mvad_names.naming.presence import presence
from mvad_names.project.movies import read_coefficients, write_coefficients
from mvad_names.tables.naming import COEFFICIENTS, VERB_SCORES

KNOWN = [("a", "Ann"), ("b", "Bob"), ("c", "Cy")] * 4
LAST = f"c{len(KNOWN)}"


def named(film, scores=None):
    return name_mentions(film if scores is None else replace(film, verb_scores=scores), PRIOR, 0.6)


def test_with_nothing_else_to_go_by_the_most_prominent_face_is_meant(movie):
    found = named(movie([*KNOWN, ("b a", "?")]))
    assert found[["character", "trajectory"]].to_numpy().tolist() == [["Bob", f"{LAST}/b"]]


def test_the_face_that_does_the_verb_is_meant_though_it_is_small(movie):
    scores = pd.DataFrame(
        {"clip": LAST, "verb": "walk", "trajectory": [f"{LAST}/a", f"{LAST}/b"], "score": [3.0, -3.0]}
    )
    found = named(movie([*KNOWN, ("b a", "?")]), scores)
    assert found[["character", "trajectory"]].to_numpy().tolist() == [["Ann", f"{LAST}/a"]]


def test_of_two_faces_the_one_whose_mouth_moves_is_meant(movie):
    film = movie([*KNOWN, ("b a", "?")], verb="speak")
    film = replace(film, movement=pd.DataFrame({"mouth": {f"{LAST}/a": -0.5, f"{LAST}/b": -2.0}}))
    assert named(film)["character"].tolist() == ["Ann"]


@pytest.mark.parametrize(("verb", "meant"), [("jump", "Ann"), ("sit", "Bob")])
def test_a_verb_of_movement_means_the_one_who_moves(movie, verb, meant):
    moves = pd.DataFrame({"motion": {f"{LAST}/a": 3.0, f"{LAST}/b": 1.0}})
    assert named(replace(movie([*KNOWN, ("b a", "?")], verb=verb), movement=moves))["character"].item() == meant


def test_someone_is_not_the_person_whom_the_caption_names(movie):
    assert named(movie([*KNOWN, ("b a", "Bob ?")]))["character"].tolist() == ["Ann"]


def test_two_someones_of_a_caption_are_two_people(movie):
    film = movie([*KNOWN, ("b a", "? ?")])
    scores = pd.DataFrame({"clip": LAST, "verb": ["jump"], "trajectory": f"{LAST}/b", "score": 3.0})
    film = replace(film, mentions=film.mentions.assign(verb=np.where(film.mentions["start"] > 0, "jump", None)))
    assert named(film, scores)["character"].tolist() == ["Ann", "Bob"]


def test_one_face_is_not_written_for_both_someones_of_a_caption(movie):
    film = movie([*KNOWN, ("b", "? ?")])
    assert named(film)["written"].sum() <= 1
    roles = film.mentions.assign(role=np.where(film.mentions["start"] > 0, "object", "subject"))
    assert named(replace(film, mentions=roles)).query("written")[["start", "character"]].values.tolist() == [[0, "Bob"]]


def test_a_face_that_was_refused_a_name_does_not_bring_it_into_a_caption(movie):
    film = replace(movie([("a", "Ann")] * 9 + [("a", "?")]), answers=Answers(refused=[("c9/a", "Ann")]))
    found = named(film)
    assert not found["written"].item()
    assert found["confidence"].item() < 0.3


@pytest.mark.parametrize("guest", [True, False])
@pytest.mark.parametrize(
    "script",
    [
        [("a", "Ann")] * 4 + [("a", "?")] * 30 + [("x", "?")],
        [("a", "Ann"), ("b", "Bob")] * 4 + [("a", "?"), ("b", "?")] * 10 + [("x b", "? Bob")],
    ],
)
def test_the_usual_name_is_not_written_for_a_face_that_review_ruled_out(movie, script, guest):
    face = f"c{len(script) - 1}/x"
    answers = Answers({face: "unknown"}) if guest else Answers(refused=[(face, "Ann")])
    assert named(replace(movie(script), answers=answers))["written"].tolist()[-2:] == [True, False]


def test_a_someone_without_a_face_stays_however_often_the_lead_is_meant(movie):
    found = named(movie([("a", "Ann")] * 4 + [("a", "?")] * 10 + [("", "?")]))
    assert found["written"].tolist() == [True] * 10 + [False]


def test_a_character_may_be_meant_in_two_captions_of_a_clip(movie):
    film = movie([*KNOWN, ("b", "? ?")])
    film = replace(film, mentions=film.mentions.assign(caption=film.mentions["start"] // 10))
    assert named(film).query("written")["character"].tolist() == ["Bob", "Bob"]


def test_a_confidence_of_zero_writes_every_name(movie):
    film = movie([*KNOWN, ("x", "? ? ? ?")])
    found = name_mentions(film, PRIOR, 0)
    assert found["character"].duplicated().any()
    assert found["written"].all()


def test_a_pronoun_tells_who_is_out_of_view(movie):
    film = movie([*KNOWN, ("", "?")])
    pronoun = film.mentions["character"].map({"Bob": "he", "Cy": "he"}).fillna("she")
    found = named(replace(film, mentions=film.mentions.assign(pronoun=pronoun)))
    assert (found["character"].item(), found["trajectory"].isna().item()) == ("Ann", True)


@pytest.mark.parametrize("clip", ["", "x"])
def test_without_a_known_face_there_is_an_answer_but_it_is_not_written(movie, clip):
    found = named(movie([*KNOWN, (clip, "?")]))
    assert found["character"].notna().item()
    assert not found["written"].item()


@pytest.mark.parametrize("captions", [0, 1, 30])
def test_where_one_person_is_named_a_stranger_does_not_get_that_name(movie, captions):
    film = movie([("a", ""), *[("a", "Ann")] * captions, ("x", "?"), ("y", "?"), ("a", "?")])
    found = named(replace(film, answers=Answers({"c0/a": "Ann"})))
    assert found["written"].tolist() == [False, False, True]


def test_a_face_that_review_called_wrong_is_not_meant(movie):
    film = replace(movie([*KNOWN, ("b a", "?")]), answers=Answers({f"{LAST}/b": "wrong"}))
    assert named(film)["character"].tolist() == ["Ann"]


def test_a_clip_that_holds_the_shorter_piece_of_a_split_trajectory_gets_that_pieces_name(movie):
    film, face = movie([*KNOWN, ("a", "?")]), f"{LAST}/a"
    parts = pd.DataFrame({"trajectory": face, "first_frame": [0, 35], "last_frame": [34, 49], "label": ["Ann", "Zoe"]})
    clips = film.clips.assign(start=np.where(film.clips["clip"] == LAST, 1.5, 0), end=2.0)
    seen = presence(clips, in_pieces(film.trajectories.assign(label=None), parts.assign(reviewers=1)), film.videos)
    found = named(replace(film, presence=seen, answers=Answers({face: "Ann"})))
    assert found[["character", "trajectory"]].to_numpy().tolist() == [["Zoe", face]]


def test_a_movie_that_names_nobody_has_no_answer(movie):
    found = named(movie([("a", "?"), ("", "?")]))
    assert found[["character", "confidence"]].fillna("-").to_numpy().tolist() == [["-", 0]] * 2


def staged(movie, clips, smaller, seed):
    """Two of five people a clip; the caption names the smaller face with the chance `smaller`."""
    random = np.random.default_rng(seed)
    pairs = [random.choice(list("abcde"), 2, replace=False) for _ in range(clips)]
    return movie([(" ".join(pair), pair[int(random.random() < smaller)].upper()) for pair in pairs])


@pytest.mark.parametrize("smaller", [0.05, 0.75])
def test_learnt_weights_give_confidences_that_match_the_accuracy(movie, smaller):
    film, unseen = staged(movie, 400, smaller, seed=0), staged(movie, 400, smaller, seed=1)
    folds = deal(film.mentions, seed=0)
    coefficients = learn_coefficients([film], folds, [VERB_SCORES.empty()] * len(folds))
    truth = unseen.mentions["character"]
    hidden = unseen.reviewed(unseen.mentions.assign(character=truth[:200]), Answers())
    found = name_mentions(hidden, coefficients, 0.6)
    assert np.mean(found["character"] == truth[200:].array) == pytest.approx(max(smaller, 1 - smaller), abs=0.07)
    assert found["confidence"].mean() == pytest.approx(max(smaller, 1 - smaller), abs=0.07)


def test_a_clips_mentions_share_a_fold_and_a_large_source_holds_out_few():
    mentions = pd.DataFrame({"movie": "m", "clip": np.arange(30_000) // 2})
    small = deal(mentions[:100], seed=0)
    assert sorted(pd.concat(small).index) == list(range(100))
    assert sum(fold["clip"].nunique() for fold in small) == 50
    assert [len(fold) for fold in deal(mentions, seed=0)] == [2500]


def test_coefficients_of_other_cues_are_refused(tmp_path):
    write_coefficients(tmp_path, PRIOR + 1)
    assert read_coefficients(tmp_path).to_dict() == pytest.approx((PRIOR + 1).to_dict())
    COEFFICIENTS.write(tmp_path, COEFFICIENTS.read(tmp_path)[1:])
    with pytest.raises(UserError, match="another version"):
        read_coefficients(tmp_path)


def test_names_take_the_place_of_their_mentions():
    captions = pd.DataFrame({"movie": "m", "clip": "c", "caption": [0, 1], "text": "SOMEONE waves at SOMEONE."})
    names = pd.DataFrame({"movie": "m", "clip": "c", "caption": 1, "start": [17, 0], "end": [24, 7]})
    filled = fill_captions(captions, names.assign(character=["Bo", "Zoë"]))
    assert filled["text"].tolist() == ["SOMEONE waves at SOMEONE.", "Zoë waves at Bo."]
