"""Train the matcher with each loss and several seeds, and write the paper's Table 2."""

from itertools import product
from typing import get_args

import pandas as pd
from tqdm import tqdm

from mvad_names.naming.evaluation.table2 import markdown, table2
from mvad_names.naming.evaluation.trial import trials
from mvad_names.naming.matcher.examples import Examples, described_tracks, training_pairs, why_untrainable, wrong_tracks
from mvad_names.naming.movies import named_in, read_mentions
from mvad_names.params.naming import EvaluateParams, Loss, TrainParams
from mvad_names.project.stage import Stage, run
from mvad_names.tables.naming import TABLE_2


def main(stage: Stage) -> None:
    params, data = stage.params(TrainParams), stage.data
    seeds = range(params.seed, params.seed + stage.params(EvaluateParams).seeds)
    mentions, tracks = read_mentions(data), described_tracks(data)
    training, hidden = named_in(mentions, "train"), named_in(mentions, "val", "test")
    cause = why_untrainable(training_pairs(training, tracks))
    if not cause and not len(hidden.dropna(subset="verb").merge(tracks[["movie", "clip"]])):
        cause = "no val or test mention has both a verb and a track in its clip"
    if cause:
        stage.note(f"Table 2 is empty: {cause}.")
        TABLE_2.write(data, TABLE_2.empty())
        return

    examples, wrong = Examples.read(data, tracks, mentions, stage.weights(params)), wrong_tracks(data)
    fits = []
    for loss, seed in tqdm(list(product(get_args(Loss), seeds)), "Matchers", disable=None):
        matcher = examples.train(
            training, wrong, params.model_copy(update={"matcher": "network", "loss": loss, "seed": seed})
        )
        fits.append(examples.fits(matcher, hidden).assign(loss=loss, seed=seed))
    cells = table2(trials(data), pd.concat(fits))

    TABLE_2.write(data, cells)
    (stage.out / "table2.md").write_text(text := markdown(cells), encoding="utf-8")
    print(text)
    tested = cells[(cells["subset"] == "paper") & (cells["split"] == "test")]
    for loss, rows in tested.groupby("loss", sort=False):
        stage.metrics(**{str(loss): rows.set_index("classifier")["accuracy"].to_dict()})


if __name__ == "__main__":
    run(main)
