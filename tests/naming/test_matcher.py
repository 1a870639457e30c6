import numpy as np
import pytest
import torch

from mvad_names.errors import UserError
from mvad_names.naming.matcher.model import Matcher, train_matcher
from mvad_names.naming.matcher.network import Network
from mvad_names.params.naming import TrainParams

RANDOM = np.random.default_rng(0)
VECTORS, LOOKS = RANDOM.normal(size=(4, 12)).astype(np.float32), RANDOM.normal(size=(4, 24))
VERBS = np.arange(160) % 4
# The columns' units differ a hundredfold, as those of appearance and motion do.
TRACKS = ((LOOKS[VERBS] + RANDOM.normal(0, 0.6, (160, 24))) * np.geomspace(0.1, 10, 24)).astype(np.float32)
WRONG = (RANDOM.normal(size=(20, 24)) * np.geomspace(0.1, 10, 24)).astype(np.float32)


@pytest.fixture
def train(defaults):
    def trained(verbs=VERBS, wrong=WRONG, **changes):
        return train_matcher(TRACKS[:80], verbs[:80], VECTORS, wrong, defaults(TrainParams, **{"epochs": 6} | changes))

    return trained


def held_out_accuracy(matcher):
    return np.mean(matcher.distances(TRACKS[80:], VECTORS).argmin(axis=1) == VERBS[80:])


def test_the_network_has_the_papers_layers_and_glorots_weights():
    network = Network(4096, 300, binary=True)
    layers = [layer for layer in network.modules() if isinstance(layer, torch.nn.Linear)]
    assert [layer.out_features for layer in layers] == [1024, 256, 64, 16, 256, 64, 16, 1]
    assert sum(isinstance(layer, torch.nn.ReLU) for layer in network.modules()) == 7
    assert layers[0].weight.abs().max().item() == pytest.approx((6 / (4096 + 1024)) ** 0.5, rel=1e-3)


@pytest.mark.parametrize("loss", ["proposed", "siamese", "triplet"])
def test_the_network_learns_which_verb_a_track_shows(train, loss):
    assert held_out_accuracy(train(matcher="network", loss=loss)) > 0.9


def test_the_papers_training_without_warm_up_learns_from_wide_features(defaults):
    random = np.random.default_rng(0)
    mixing, vectors = random.normal(size=(24, 1024)), random.normal(size=(4, 300)).astype(np.float32)
    tracks = (TRACKS / TRACKS.std(axis=0) @ mixing).astype(np.float32)  # columns that vary together, as real ones do
    params = defaults(TrainParams, matcher="network", warm_up=0, epochs=5)
    matcher = train_matcher(tracks[:80], VERBS[:80], vectors, tracks[:0], params)
    assert np.mean(matcher.distances(tracks[80:], vectors).argmin(axis=1) == VERBS[80:]) > 0.9


def test_the_network_learns_without_wrong_tracks(train):
    assert held_out_accuracy(train(matcher="network", wrong=np.zeros((0, 0), np.float32))) > 0.9


def test_the_four_term_binary_loss_learns_which_tracks_hold_no_person(train):
    matcher = train(matcher="network", loss="binary4")
    assert matcher.distances(WRONG, VECTORS).mean() > 2 * matcher.distances(TRACKS[80:], VECTORS).mean()


def test_ridge_learns_the_verbs_and_nothing_from_shuffled_ones(train):
    assert held_out_accuracy(train(matcher="ridge")) > 0.95
    shuffled = [train(np.random.default_rng(seed).permutation(VERBS), matcher="ridge") for seed in range(8)]
    assert np.mean([held_out_accuracy(matcher) for matcher in shuffled]) < 0.45


def test_a_mention_counts_once_for_ridge_however_many_tracks_it_has(defaults):
    def distances(rows):
        matcher = train_matcher(TRACKS, VERBS[rows], VECTORS, WRONG, defaults(TrainParams, matcher="ridge"), rows, rows)
        return matcher.distances(TRACKS[80:], VECTORS)

    once = np.arange(80)
    assert distances(np.append(once, [7] * 5000)) == pytest.approx(distances(once), abs=1e-3)


def test_a_sure_fit_is_the_log_of_one_over_the_verbs_share(train):
    _, fit = train(matcher="ridge").score(TRACKS[80:], VECTORS, np.array([0, 0]), np.array([0, 1]))
    assert fit.tolist() == pytest.approx([np.log(4), -3], abs=0.05)


@pytest.mark.parametrize("changes", [{"matcher": "ridge"}, {"matcher": "network", "loss": "binary2", "epochs": 1}])
def test_training_twice_saves_the_same_bytes_which_load_again(train, tmp_path, changes):
    first = train(**changes)
    first.save(tmp_path / "first")
    train(**changes).save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert np.array_equal(Matcher.load(tmp_path / "first").distances(TRACKS, VECTORS), first.distances(TRACKS, VECTORS))


def test_a_rate_that_diverges_is_named(train):
    with pytest.raises(UserError, match=r"train\.rate"):
        train(matcher="network", rate=1e12)
