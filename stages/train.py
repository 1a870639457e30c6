"""Train the matchers of verbs and tracks, then the weights of the joint decision, on the training captions alone."""

import numpy as np

from mvad_names.files import write_json
from mvad_names.naming.decision.learn import deal, learn_weights
from mvad_names.naming.decision.weights import write_weights
from mvad_names.naming.evaluation.plots import loss_curve, write_plot
from mvad_names.naming.matcher.examples import (
    MATCHER_FILE,
    Examples,
    described_tracks,
    training_pairs,
    why_untrainable,
    wrong_tracks,
)
from mvad_names.naming.matcher.verbs import describe_source
from mvad_names.naming.movies import MENTION, named_in, read_mentions, read_movies
from mvad_names.params.naming import TrainParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.naming import FITS


def main(stage: Stage) -> None:
    params, data = stage.params(TrainParams), stage.data
    mentions, tracks = read_mentions(data), described_tracks(data)
    training = named_in(mentions, "train")
    pairs, folds = training_pairs(training, tracks), deal(training, params.seed)
    fits, fold_fits, losses = FITS.empty(), [FITS.empty() for _ in folds], np.zeros(0, np.float32)

    if cause := why_untrainable(pairs):
        stage.note(f"The matcher of verbs and tracks was not trained: {cause}. Names rest on the other cues.")
    else:
        examples, wrong = Examples.read(data, tracks, mentions, stage.weights(params)), wrong_tracks(data)
        network = examples.train(training, wrong, params.model_copy(update={"matcher": "network"}))
        matcher = network if params.matcher == "network" else examples.train(training, wrong, params)
        assert network and matcher
        network.save(stage.out / "network.safetensors")
        matcher.save(data / MATCHER_FILE)
        write_json(stage.out / "verbs.json", describe_source(stage.weights(params)))
        fits = examples.fits(matcher, mentions).assign(distance=examples.fits(network, mentions)["distance"])
        fold_fits = [examples.fits(examples.train(training.drop(fold.index), wrong, params), fold) for fold in folds]
        losses = network.losses
        del examples

    FITS.write(data, fits)
    write_weights(data, learn_weights(read_movies(data, labelled=True), folds, fold_fits))
    curve = loss_curve(losses)
    write_plot(stage.project.root / "metrics" / "plots" / "loss.csv", curve)
    stage.metrics(examples=len(pairs.drop_duplicates(MENTION)), verbs=pairs["verb"].nunique(), steps=len(losses))
    if len(curve):
        stage.metrics(loss=curve["loss"].iloc[-1])


if __name__ == "__main__":
    run(main)
