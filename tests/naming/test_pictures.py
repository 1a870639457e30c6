"""A made-up image and text model, in which each of a few words has an axis."""

import numpy as np
import pandas as pd
import pytest

from mvad_names.cache import Cache
from mvad_names.identity.evidence import Answers
from mvad_names.identity.labels import label_trajectories
from mvad_names.naming.decide import PRIOR
from mvad_names.naming.fill import name_mentions
from mvad_names.naming.movies import MENTION
from mvad_names.naming.pictures import score_phrases, score_pronouns
from mvad_names.naming.presence import presence
from mvad_names.project import texts

WORDS = ["red", "blue", "green", "black", "man", "woman"]
WORN = {"a": "red woman", "b": "blue man", "c": "green man", "x": "black man"}
PORTRAITS = {"Ann": "a", "Bob": "b", "Cy": "c"}
SEEN = [("a", ""), ("b", ""), ("c", ""), ("x", "")] * 3


def embed(sentences):
    """As in the real model, a word that suits adds about 0.1 to the cosine."""
    return np.array([[0.3 * (word in sentence.split()) for word in WORDS] for sentence in sentences], np.float32)


def described(film, said):
    """`said` are the phrases of the film's mentions."""
    looks = embed(film.trajectories["cluster"].map(WORN))
    persons = film.trajectories.assign(embedding=list(looks), frame=0)
    phrases = film.mentions[MENTION].assign(phrase=pd.array(said, "str"), pronoun=None, same=False)
    return film.described(
        phrases, score_phrases(phrases, film.presence, persons, embed), score_pronouns(persons, embed)
    )


def test_from_portraits_alone_each_someone_is_the_person_whom_its_words_describe(movie):
    film = described(movie([*SEEN, ("a b c", "? ? ?")], PORTRAITS), ["in green", "in red", None])
    found = name_mentions(film, PRIOR, 0.6)
    assert found["character"].tolist() == ["Cy", "Ann", "Bob"]
    assert found["written"][:2].all()


def test_a_guest_is_pointed_at_and_stays_someone(movie):
    found = name_mentions(described(movie([*SEEN, ("a x", "?")], PORTRAITS), ["in black"]), PRIOR, 0.6)
    assert found[["trajectory", "written"]].to_numpy().tolist() == [["c12/x", False]]


def test_words_that_suit_nobody_in_view_leave_someone(movie):
    film = movie([*SEEN, ("a", "?"), ("a", "?")], PORTRAITS)
    assert name_mentions(described(film, ["in red", "in blue"]), PRIOR, 0.6)["written"].tolist() == [True, False]


def test_a_long_take_is_judged_by_its_pictures_from_the_clips_own_time(movie):
    """The take lasts 2 s, and its person changes from red to blue. The last clip holds no picture."""
    film = movie([("a", "")])
    clips = pd.DataFrame({"clip": ["c0", "c1", "c2"], "video": "c0", "start": [0, 0.8, 1.6], "end": [0.8, 1.6, 2]})
    persons = pd.DataFrame({"trajectory": "c0/a", "frame": [10, 30], "embedding": list(embed(["red", "blue"]))})
    phrases = clips[["clip"]].assign(movie="m", caption=0, start=0, phrase="in blue")
    red, blue, later = score_phrases(phrases, presence(clips, film.trajectories, film.videos), persons, embed)["score"]
    assert red < 0 < later < blue


def labels(film):
    found = label_trajectories(film.evidence, Answers(), 0.7)
    return dict(zip(found["trajectory"].str[-1], found["label"], strict=True))


def test_the_words_of_named_captions_settle_a_couple_never_seen_apart(movie):
    film = described(movie([("a b", "Ann"), ("a b", "Bob")] * 3), ["in blue", "in red"] * 3)
    assert labels(film) == {"a": "Bob", "b": "Ann"}


@pytest.mark.parametrize(("she", "he"), [("Ann", "Bob"), ("Bob", "Ann")])
def test_the_casts_pronouns_settle_a_couple_never_seen_apart(movie, she, he):
    film = movie([("a b", "Ann"), ("a b", "Bob")] * 3, pronouns={she: "she", he: "he"})
    assert labels(described(film, [None] * 6)) == {"a": she, "b": he}


def test_an_edited_caption_costs_only_its_own_text(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(texts.siglip, "embed_texts", lambda new: asked.extend(new) or embed(new))
    texts.cached_vectors(Cache(tmp_path), "m", ["in red", "in blue"])
    asked.clear()
    found = texts.cached_vectors(Cache(tmp_path), "m", ["in green", "in red"])
    assert asked == ["in green"]
    np.testing.assert_array_equal(found, embed(["in green", "in red"]))
