from dataclasses import replace

import numpy as np
import pytest
import torch

from mvad_names.entities.captioner.concepts import predict_concepts
from mvad_names.entities.captioner.corpus import Corpus
from mvad_names.entities.captioner.phrases import Phrases
from mvad_names.entities.captioner.train import corrupt, finetune, pretrain, write_captions
from mvad_names.entities.captioner.umpm import UMPM, Context
from mvad_names.entities.captioner.vocabulary import EOS, MASK, PAD, SOS, UNK, Vocabulary
from mvad_names.entities.events import Event
from mvad_names.params.entities import ConceptSizes, Schedule, UmpmSizes

TINY = UmpmSizes(width=32, heads=2, cross_layers=2, segments=4, words=6)
SENTENCES = ["the man lifts the cup", "the dog runs"]


def made_up(width=8, segments=2):
    """Each sentence has its own kind of features. The last four events are held out."""
    random = np.random.default_rng(0)
    events = [
        Event("m", f"v{n}", "0", "training" if n < 16 else "validation", tokens=tuple(SENTENCES[n % 2].split()))
        for n in range(20)
    ]
    features = {
        e.window: np.float32(random.normal(4 * (n % 2), 1, (segments - n % 2, width))) for n, e in enumerate(events)
    }
    return Corpus(events, features, dict.fromkeys(features, ()))


@pytest.fixture
def model():
    torch.manual_seed(0)
    return UMPM(TINY, Vocabulary.of([list("abcdefgh")]), feature_width=8, concepts=2).eval()


@pytest.fixture
def context():
    return Context(torch.randn(1, 3, 8), torch.tensor([[False, False, True]]), torch.tensor([[5, 6]]))


@pytest.mark.parametrize("changed", range(1, 5))
@pytest.mark.parametrize("gradients", [True, False])  # without them, torch takes another code path
def test_no_word_sees_a_later_one_even_through_the_video_or_the_concepts(model, context, changed, gradients):
    words = torch.tensor([[SOS, 7, 8, 9, 10]])
    other = words.index_fill(1, torch.tensor(changed), 12)
    with torch.set_grad_enabled(gradients):
        causal, free = (
            (model(context, words, causal=flag) - model(context, other, causal=flag)).abs().amax(-1)[0]
            for flag in (True, False)
        )
    assert (causal[:changed] == 0).all()
    assert (causal[changed:] > 1e-5).all()
    assert (free > 1e-5).all()


def test_words_see_the_video_and_the_concepts_but_no_padding(model, context):
    words = torch.tensor([[SOS, 7]])
    before = model(context, words, causal=True)
    for other in (context._replace(segments=-context.segments), context._replace(concepts=context.concepts + 2)):
        assert not torch.allclose(model(other, words, causal=True), before, atol=1e-4)
    context.segments[:, 2] = 100
    assert torch.allclose(model(context, torch.tensor([[SOS, 7, PAD]]), causal=True)[:, :2], before, atol=1e-5)


def test_the_output_is_tied_to_the_embedding(model):
    with torch.no_grad():
        model.embedding.weight[9] = 3
    assert model.logits(torch.ones(TINY.width))[9] == 3 * TINY.width


def test_fifteen_percent_are_chosen_and_of_those_80_masked_10_swapped_10_kept():
    torch.manual_seed(0)
    words = torch.tensor([[SOS, *[9] * 20, PAD]] * 5000)
    changed, chosen = corrupt(words, 1000, causal=False)
    masked, kept = ((changed[chosen] == word).float().mean().item() for word in (MASK, 9))
    assert (chosen.sum().item() / 100_000, masked, kept) == pytest.approx((0.15, 0.8, 0.1), abs=0.01)
    assert not chosen[:, [0, -1]].any()
    assert (changed == words)[~chosen].all()


def test_held_out_events_get_their_concepts_and_their_sentence(tmp_path):
    corpus, sizes = made_up(), ConceptSizes(units=8, top=2, steps=40, batch_size=16, learning_rate=0.05)
    corpus = replace(corpus, concepts=predict_concepts(corpus, sizes, 0, tmp_path / "concepts"))
    assert set(corpus.concepts[corpus.events[-1].window]) == {"dog", "run"}
    model = pretrain(corpus, TINY, Schedule(steps=10, batch_size=16, learning_rate=0.005), 0, tmp_path / "pretrain")
    finetune(model, corpus, Schedule(steps=150, batch_size=32, learning_rate=0.01), 0, tmp_path / "finetune")
    model.save(tmp_path / "umpm")
    captions = write_captions(UMPM.load(tmp_path / "umpm"), corpus, corpus.with_features("validation"))
    assert [" ".join(words) for words in captions.values()] == 2 * SENTENCES


def test_known_phrases_give_even_an_untrained_captioner_whole_sentences(tmp_path):
    corpus = made_up()
    model = pretrain(corpus, TINY, Schedule(steps=0, batch_size=1, learning_rate=1), 0, tmp_path / "pretrain")
    free, kept = (write_captions(model, corpus, corpus.events, known_phrases=flag) for flag in (False, True))
    assert {" ".join(words) for words in kept.values()} <= set(SENTENCES)
    assert not {" ".join(words) for words in free.values()} & set(SENTENCES)


def test_phrases_join_where_three_words_agree_and_never_lead_to_an_unknown_word():
    phrases = Phrases([[5, 6, 7, 8, 9], [6, 7, 8, 10], [11, 7, 8, 12], [5, UNK]])
    assert sorted(phrases.after([SOS, 5, 6, 7, 8])) == [9, 10]
    assert phrases.after([SOS, 5]) == [6]
    assert phrases.after([SOS, 5, 6, 7, 8, 10]) == [EOS]


def test_held_out_sentences_are_never_learned():
    corpus = made_up()
    extra = replace(corpus.events[0], split="pretraining")
    corpus = replace(corpus, events=[*corpus.events, extra])
    assert corpus.training_events(pretraining=False) == corpus.events[:16]
    assert corpus.training_events(pretraining=True) == [*corpus.events[:16], extra]


def test_the_paper_s_sizes_take_a_step(shipped, tmp_path):
    sizes, corpus = shipped.paper, made_up(width=4096, segments=70)
    assert (sizes.concepts.units, sizes.concepts.top) == (512, 15)
    assert dict(sizes.umpm) == {"width": 512, "heads": 8, "cross_layers": 4, "segments": 70, "words": 30}
    concepts, pretraining, finetuning = (
        schedule.model_copy(update={"steps": 1, "batch_size": 2})
        for schedule in (sizes.concepts, sizes.pretrain, sizes.finetune)
    )
    corpus = replace(corpus, concepts=predict_concepts(corpus, concepts, 0, tmp_path / "concepts"))
    model = pretrain(corpus, sizes.umpm, pretraining, 0, tmp_path / "pretrain")
    before = model.projection.weight.clone()
    finetune(model, corpus, finetuning, 0, tmp_path / "finetune")
    assert 0 < (model.projection.weight - before).abs().max() < 1e-3
