"""Expected values are worked out by hand from the challenge's rules."""

import json
import zipfile

import numpy as np
import pytest

from mvad_names.entities.evaluation.language import language_scores
from mvad_names.entities.evaluation.scoring import Grounded, generation_scores, localization_accuracy
from mvad_names.entities.evaluation.submission import results, submission_members
from mvad_names.entities.events import Annotation, Event, Word
from mvad_names.project.archive import write_archive

HERE, THERE = (0, 0, 9, 9), (100, 100, 199, 199)


def event(segment, sentence, *boxed):
    tokens = tuple(sentence.split())
    annotations = tuple(Annotation((Word(place, tokens[place]),), frame, box) for place, frame, box in boxed)
    return Event("entities", "v", segment, "validation", 0, 1, tokens, annotations)


def found(place, name, box, frames=slice(None)):
    boxes = np.zeros((10, 4))
    boxes[frames] = box
    return Grounded(Word(place, name), boxes)


def singular(word):
    return word.removesuffix("s")


@pytest.mark.parametrize(
    ("box", "frames", "accuracy"),
    [
        ((0, 0, 9, 4), 3, 0),  # 50 of 100 pixels: not above one half
        ((0, 0, 9, 4.1), 3, 1),  # 51 of 100, though 0.46 without the last row and column
        (HERE, 4, 0),
    ],
)
def test_a_hit_needs_more_than_half_the_pixels_on_the_annotated_frame(box, frames, accuracy):
    cup = event("0", "a cup", (1, 3, HERE))
    assert localization_accuracy([cup], {cup.id: [found(1, "cup", box, frames)]}) == accuracy


def test_accuracy_is_a_mean_over_classes_and_a_missing_event_is_a_miss():
    men = [event(str(number), "a man", (1, 0, HERE)) for number in range(4)]
    cup = event("cup", "a cup", (1, 0, HERE), (1, 5, THERE))
    predictions = {men[0].id: [found(1, "man", HERE)], cup.id: [found(1, "cup", THERE)]}
    assert localization_accuracy([*men, cup], predictions) == (1 / 4 + 1) / 2


def test_invented_and_missed_words_count_in_all_but_not_in_loc_and_unboxed_words_in_neither():
    true = event("0", "man with cup near trees", (0, 0, HERE), (2, 0, THERE))
    predicted = {true.id: [found(0, "man", HERE), found(1, "tree", HERE), found(2, "dog", HERE), found(3, "cat", HERE)]}
    assert generation_scores([true], predicted, singular, all_words=True) == pytest.approx(
        (0.5, 0.5, 0.5, 1 / 3, 0.5, 0.4)
    )
    assert generation_scores([true], predicted, singular, all_words=False) == pytest.approx((0.5, 0.5, 0.5, 1, 1, 1))


def test_a_repeated_class_is_judged_by_its_first_mention():
    true = event("0", "man and man", (0, 0, HERE), (2, 0, THERE))
    predicted = {true.id: [found(0, "man", HERE), found(2, "man", THERE)]}
    assert generation_scores([true], predicted, singular, all_words=True) == pytest.approx([0.5] * 6)


def test_a_submitted_sentence_with_no_annotation_lowers_the_per_sentence_scores():
    true, blank = event("0", "a man", (1, 0, HERE)), event("1", "it rains")
    scores = generation_scores(
        [true, blank], {true.id: [found(1, "man", HERE)], blank.id: []}, singular, all_words=True
    )
    assert (scores.f1, scores.f1_per_sent) == (1, 0.5)


def test_the_submission_has_the_challenge_s_names_and_shape(tmp_path):
    true = event("7", "a man", (1, 0, HERE))
    write_archive(
        tmp_path / "submission.zip", submission_members(results([true], {true.id: [found(1, "man", HERE)]}), {}, "DETR")
    )
    with zipfile.ZipFile(tmp_path / "submission.zip") as archive:
        assert json.loads(archive.read("submission_gen.json"))["eval_mode"] == "gen"
        assert json.loads(archive.read("submission_gt.json")) == {
            "results": {"v": {"7": {"clss": ["man"], "idx_in_sent": [1], "bbox_for_all_frames": [[list(HERE)] * 10]}}},
            "eval_mode": "GT",
            "external_data": {"used": True, "details": "DETR"},
        }


def test_language_scores_ignore_case_and_punctuation():
    events = [event("0", "A man lifts a cup ."), event("1", "The dog runs far away")]
    scores = language_scores(events, {own.id: " ".join(own.tokens).lower().strip(" .").split() for own in events})
    assert (scores["BLEU_4"], scores["CIDEr"]) == pytest.approx((1, 10), abs=1e-6)
