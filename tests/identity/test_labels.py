from mvad_names.identity.evidence import Answers
from mvad_names.identity.labels import label_trajectories

SCRIPT = [("a", "Ann"), ("b", "Bob")] * 4


def test_review_outranks_the_captions(movie):
    answers = Answers({"c0/a": "Zoe", "c2/a": "wrong"})
    labels = label_trajectories(movie(SCRIPT).evidence, answers, 0.7).set_index("trajectory")
    assert labels.loc["c0/a", ["label", "origin", "confidence"]].tolist() == ["Zoe", "review", 1]
    assert labels.loc["c2/a", ["label", "origin"]].tolist() == ["wrong", "review"]
    assert labels.loc["c1/b", ["label", "origin"]].tolist() == ["Bob", "auto"]


def test_a_refused_name_is_not_even_the_guess(movie):
    labels = label_trajectories(movie([("a", "Ann")] * 3).evidence, Answers(refused=[("c0/a", "Ann")]), 0.7)
    assert labels["guess"].isna().tolist() == [True, False, False]


def test_a_label_below_the_confidence_asked_for_is_unknown(movie):
    labels = label_trajectories(movie(SCRIPT[:2]).evidence, Answers(), 0.999)
    assert labels[["label", "guess"]].to_numpy().tolist() == [["unknown", "Ann"], ["unknown", "Bob"]]
    assert labels["guess_confidence"].between(0.5, 0.999).all()


def test_only_a_couple_never_seen_apart_is_a_toss_up(movie):
    labels = label_trajectories(movie([("a b", "Ann Bob")] * 6 + [("c", "Cy")] * 3).evidence, Answers(), 0.7)
    assert set(labels["trajectory"][labels["toss_up"]].str[-1]) == {"a", "b"}


def test_a_movie_that_names_nobody_has_no_guess(movie):
    assert label_trajectories(movie([("a", "?")]).evidence, Answers(), 0.7)["guess"].isna().all()
