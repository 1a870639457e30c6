"""Train the matcher with each loss and several seeds, and write the paper's Table 2."""

from functools import partial
from itertools import product
from typing import get_args

import pandas as pd

from mvad_names.naming.evaluation.table2 import markdown, table2
from mvad_names.naming.matcher.examples import Examples, training_pairs, why_untrainable
from mvad_names.naming.matcher.scores import score_verbs
from mvad_names.naming.matcher.verbs import embed_verbs
from mvad_names.naming.movies import named_in
from mvad_names.params.naming import EvaluateParams, Loss, TrainParams
from mvad_names.progress import progress
from mvad_names.project.matcher import described_tracks, read_features, wrong_tracks
from mvad_names.project.movies import read_held_out, read_mentions, read_movies
from mvad_names.project.stage import Stage, run
from mvad_names.tables.naming import TABLE_2


def main(stage: Stage) -> None:
    params, data = stage.params(TrainParams), stage.data
    seeds = range(params.seed, params.seed + stage.params(EvaluateParams).seeds)
    mentions, tracks = read_mentions(data), described_tracks(data)
    pairs, hidden = training_pairs(named_in(mentions, "train"), tracks), named_in(mentions, "val", "test")
    cause = why_untrainable(pairs)
    if not cause and not len(hidden.dropna(subset="verb").merge(tracks, on=["movie", "clip"], validate="m:m")):
        cause = "no val or test mention has both a verb and a track in its clip"
    if cause:
        stage.note(f"Table 2 is empty: {cause}.")
        TABLE_2.write(data, TABLE_2.empty())
        return

    verbs, features_of = embed_verbs(mentions, stage.weights(params)), partial(read_features, data)
    examples = Examples.of(pairs, features_of, verbs, wrong_tracks(data))
    runs = [{"loss": loss, "seed": seed} for loss, seed in product(get_args(Loss), seeds)]
    networks = [
        examples.train(params.model_copy(update={"matcher": "network", **own})) for own in progress("Networks", runs)
    ]
    scores = score_verbs(features_of, networks, hidden, tracks, verbs)
    held_out = read_held_out(data, read_movies(data, labelled=True))
    cells = table2(held_out, pd.concat(rows.assign(**own) for rows, own in zip(scores, runs, strict=True)))

    TABLE_2.write(data, cells)
    (stage.out / "table2.md").write_text(text := markdown(cells), encoding="utf-8")
    print(text)
    tested = cells[(cells["subset"] == "paper") & (cells["split"] == "test")]
    for loss, rows in tested.groupby("loss", sort=False):
        stage.metrics(**{str(loss): rows.set_index("classifier")["accuracy"].to_dict()})


if __name__ == "__main__":
    run(main)
