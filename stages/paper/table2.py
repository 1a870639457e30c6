"""Train the matcher with each loss and several seeds, and write the paper's Table 2."""

from itertools import product
from typing import get_args

import pandas as pd

from mvad_names.naming.evaluation.table2 import markdown, table2
from mvad_names.naming.evaluation.trial import trials
from mvad_names.naming.matcher.examples import Examples, training_pairs, why_untrainable
from mvad_names.naming.matcher.features import described_tracks
from mvad_names.naming.matcher.fits import fit_verbs
from mvad_names.naming.matcher.verbs import embed_verbs
from mvad_names.naming.movies import named_in, read_mentions
from mvad_names.params.naming import EvaluateParams, Loss, TrainParams
from mvad_names.progress import progress
from mvad_names.project.stage import Stage, run
from mvad_names.tables.naming import TABLE_2


def main(stage: Stage) -> None:
    params, data = stage.params(TrainParams), stage.data
    seeds = range(params.seed, params.seed + stage.params(EvaluateParams).seeds)
    mentions, tracks = read_mentions(data), described_tracks(data)
    pairs, hidden = training_pairs(named_in(mentions, "train"), tracks), named_in(mentions, "val", "test")
    cause = why_untrainable(pairs)
    if not cause and not len(hidden.dropna(subset="verb").merge(tracks[["movie", "clip"]])):
        cause = "no val or test mention has both a verb and a track in its clip"
    if cause:
        stage.note(f"Table 2 is empty: {cause}.")
        TABLE_2.write(data, TABLE_2.empty())
        return

    verbs = embed_verbs(mentions, stage.weights(params))
    examples = Examples.read(data, pairs, verbs)
    runs = [{"loss": loss, "seed": seed} for loss, seed in product(get_args(Loss), seeds)]
    networks = [
        examples.train(params.model_copy(update={"matcher": "network", **own})) for own in progress("Networks", runs)
    ]
    fits = fit_verbs(data, networks, hidden, tracks, verbs)
    cells = table2(trials(data), pd.concat(rows.assign(**own) for rows, own in zip(fits, runs, strict=True)))

    TABLE_2.write(data, cells)
    (stage.out / "table2.md").write_text(text := markdown(cells), encoding="utf-8")
    print(text)
    tested = cells[(cells["subset"] == "paper") & (cells["split"] == "test")]
    for loss, rows in tested.groupby("loss", sort=False):
        stage.metrics(**{str(loss): rows.set_index("classifier")["accuracy"].to_dict()})


if __name__ == "__main__":
    run(main)
