"""Train the matchers of verbs and tracks, then the coefficients of the cues, on the training captions alone."""

from functools import partial

import numpy as np

from mvad_names.files import write_json
from mvad_names.naming.learn import deal, learn_coefficients
from mvad_names.naming.matcher.examples import Examples, training_pairs, why_untrainable
from mvad_names.naming.matcher.model import MATCHER_FILE
from mvad_names.naming.matcher.scores import score_verbs
from mvad_names.naming.matcher.verbs import describe_source, embed_verbs
from mvad_names.naming.movies import MENTION, named_in
from mvad_names.params.naming import TrainParams
from mvad_names.project.matcher import described_tracks, read_features, wrong_tracks
from mvad_names.project.movies import read_mentions, read_movies, write_coefficients
from mvad_names.project.plots import loss_curve, write_plot
from mvad_names.project.stage import Stage, run
from mvad_names.tables.naming import VERB_SCORES


def main(stage: Stage) -> None:
    params, data = stage.params(TrainParams), stage.data
    mentions, tracks = read_mentions(data), described_tracks(data)
    training = named_in(mentions, "train")
    pairs, folds = training_pairs(training, tracks), deal(training, params.seed)
    scores, fold_scores, losses = VERB_SCORES.empty(), [VERB_SCORES.empty() for _ in folds], np.zeros(0, np.float32)

    if cause := why_untrainable(pairs):
        stage.note(f"The matcher of verbs and tracks was not trained: {cause}. Names rest on the other cues.")
    else:
        verbs, features_of = embed_verbs(mentions, stage.weights(params)), partial(read_features, data)
        with_network = params.trains_network(mentions["movie"].nunique())
        examples = Examples.of(pairs, features_of, verbs, wrong_tracks(data) if with_network else np.zeros((0, 0), "f"))
        network = examples.train(params.model_copy(update={"matcher": "network"})) if with_network else None
        matcher = network if params.matcher == "network" else examples.train(params)
        blind = [examples.train(params, without=fold) for fold in folds]
        del examples
        assert matcher
        matcher.save(data / MATCHER_FILE)
        write_json(stage.out / "verbs.json", describe_source(stage.weights(params)))
        by_network, by_matcher, *fold_scores = score_verbs(
            features_of, [network, matcher, *blind], mentions, tracks, verbs
        )
        scores = by_matcher.assign(distance=by_network["distance"])
        if network:
            network.save(stage.out / "network.safetensors")
            losses = network.losses

    VERB_SCORES.write(data, scores)
    write_coefficients(data, learn_coefficients(read_movies(data, labelled=True), folds, fold_scores))
    curve = loss_curve(losses)
    write_plot(stage.project.root / "metrics" / "plots" / "loss.csv", curve)
    stage.metrics(examples=len(pairs.drop_duplicates(MENTION)), verbs=pairs["verb"].nunique(), steps=len(losses))
    if len(curve):
        stage.metrics(loss=curve["loss"].iloc[-1])


if __name__ == "__main__":
    run(main)
