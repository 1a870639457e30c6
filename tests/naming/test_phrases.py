import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.naming.phrases import find_phrases


def phrases(caption, verb="do"):
    """`Sub` stands for a mention that is a subject, and `Obj` for one that is an object."""
    spans = [(*found.span(), found[0]) for found in re.finditer("Sub|Obj", caption)]
    key = {"movie": "m", "clip": "c", "caption": 0}
    mentions = pd.DataFrame(spans, columns=["start", "end", "role"]).assign(**key, verb=verb, pronoun=None)
    mentions["role"] = mentions["role"].map({"Sub": "subject", "Obj": "object"})
    return find_phrases(mentions, pd.DataFrame([key | {"text": caption}]))


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("In a red coat, Sub waits. Sub runs.", ["in a red coat, a person waits", "a person runs"]),
        ("Sub reads while Sub cooks.", ["a person reads", "a person cooks"]),
        ("Sub greets Obj.", ["a person greets", ""]),
        ("Sub greets Obj and sits down.", ["a person greets someone and sits down", ""]),
        ("Sub greets Obj, who smiles and sits down.", ["a person greets", "a person, who smiles and sits down"]),
        ("Sub greets Obj in a hat and jeans.", ["a person greets", "a person in a hat and jeans"]),
        ("Sub greets grey-haired Obj.", ["a person greets", "a grey-haired person"]),
        ("Sub hands Obj a cup.", ["a person hands someone a cup", ""]),
        ("The Sub waits.", ["a person waits"]),
        ("Sub stops. She kneels.", ["a woman stops. she kneels"]),
        (
            "Sub stands. Sub folds her arms and glares at him.",
            ["a man stands", "a woman folds her arms and glares at someone"],
        ),
        ("Sub sits. Sub gives her a book.", ["a woman sits", "a person gives someone a book"]),
    ],
)
def test_each_mention_gets_the_words_that_describe_it(caption, expected):
    assert phrases(caption)["phrase"].fillna("").tolist() == expected


def test_speaking_alone_shows_nothing():
    assert phrases("Sub speaks.", "speak")["phrase"].isna().all()


def test_the_words_may_say_that_a_person_comes_again():
    assert phrases("Sub leaves. Later the same Sub returns.")["same"].tolist() == [False, True]


@given(
    st.lists(st.sampled_from(["Sub", "Obj", " ", ", ", ". ", " and ", "her ", "him", "waves ", "İ", "\x00", "then "]))
)
def test_any_caption_gives_a_row_a_mention_and_no_name(words):
    caption = "".join(words)
    found = phrases(caption)
    assert len(found) == len(re.findall("Sub|Obj", caption))
    assert not found["phrase"].str.contains("sub|obj|\x00").any()
