import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mvad_names.naming.matcher.sampling import Sampler


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(1, 3)), min_size=2).filter(lambda m: len({v for v, _ in m}) > 1)
)
def test_a_batch_has_another_verb_and_another_mention_of_the_same_verb(said):
    verb, tracks = np.array(said).T
    verbs, mentions = verb.repeat(tracks), np.arange(len(said)).repeat(tracks)
    batch = Sampler(verbs, mentions, np.random.default_rng(0)).draw(64)
    assert (verbs[batch.other_verb] != verbs[batch.own]).all()
    paired = batch.same_verb >= 0
    assert (paired == (np.bincount(verb)[verbs[batch.own]] > 1)).all()
    assert (verbs[batch.same_verb] == verbs[batch.own])[paired].all()
    assert (mentions[batch.same_verb] != mentions[batch.own])[paired].all()


def test_a_mention_with_many_tracks_is_drawn_no_more_often():
    mentions = np.array([0] * 9 + [1])
    assert 0.45 < np.mean(Sampler(mentions, mentions, np.random.default_rng(0)).draw(2000).own == 9) < 0.55
