"""Train the matchers of verbs and tracks, then the weights of the joint decision, on the training captions alone."""

import numpy as np

from mvad_names.files import write_json
from mvad_names.naming.decision.learn import deal, learn_weights
from mvad_names.naming.decision.weights import write_weights
from mvad_names.naming.evaluation.plots import loss_curve, write_plot
from mvad_names.naming.matcher.examples import Examples, training_pairs, why_untrainable
from mvad_names.naming.matcher.features import described_tracks
from mvad_names.naming.matcher.fits import fit_verbs
from mvad_names.naming.matcher.model import MATCHER_FILE
from mvad_names.naming.matcher.verbs import describe_source, embed_verbs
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
        verbs = embed_verbs(mentions, stage.weights(params))
        examples = Examples.read(data, pairs, verbs)
        network = examples.train(params.model_copy(update={"matcher": "network"}))
        matcher = network if params.matcher == "network" else examples.train(params)
        blind = [examples.train(params, without=fold) for fold in folds]
        del examples
        assert network and matcher
        network.save(stage.out / "network.safetensors")
        matcher.save(data / MATCHER_FILE)
        write_json(stage.out / "verbs.json", describe_source(stage.weights(params)))
        by_network, by_matcher, *fold_fits = fit_verbs(data, [network, matcher, *blind], mentions, tracks, verbs)
        fits, losses = by_matcher.assign(distance=by_network["distance"]), network.losses

    FITS.write(data, fits)
    write_weights(data, learn_weights(read_movies(data, labelled=True), folds, fold_fits))
    curve = loss_curve(losses)
    write_plot(stage.project.root / "metrics" / "plots" / "loss.csv", curve)
    stage.metrics(examples=len(pairs.drop_duplicates(MENTION)), verbs=pairs["verb"].nunique(), steps=len(losses))
    if len(curve):
        stage.metrics(loss=curve["loss"].iloc[-1])


if __name__ == "__main__":
    run(main)
