"""Hide the names in the val and test captions, and measure how often each method finds them."""

import pandas as pd

from mvad_names.naming.evaluation.accuracy import accuracy_by_group, calibration, calibration_error
from mvad_names.naming.evaluation.methods import try_methods
from mvad_names.params.naming import EvaluateParams, NameParams
from mvad_names.project.movies import read_coefficients, read_held_out, read_trained_movies
from mvad_names.project.plots import write_plot
from mvad_names.project.stage import Stage, run
from mvad_names.tables.naming import ACCURACY, PREDICTIONS, VERB_SCORES


def main(stage: Stage) -> None:
    params, data = stage.params(EvaluateParams), stage.data
    coefficients, confidence = read_coefficients(data), stage.params(NameParams).confidence
    parts = [
        try_methods(one, coefficients, confidence, params.classifier)
        for one in read_held_out(data, read_trained_movies(data))
    ]
    tried, table, bins = PREDICTIONS.empty(), ACCURACY.empty(), pd.DataFrame(columns=["confidence", "accuracy"])
    if parts:
        tried = pd.concat(parts, ignore_index=True)
        if VERB_SCORES.read(data, columns=["distance"])["distance"].isna().all():
            tried = tried[tried["method"] != "paper"]
            stage.note("The paper's method was not evaluated: its network was not trained (see `train.network`).")
        table, bins = accuracy_by_group(tried), calibration(tried)
        stage.metrics(calibration_error=calibration_error(bins))
    else:
        stage.note("Nothing was evaluated: no val or test caption names anyone.")
    PREDICTIONS.write(data, tried)
    ACCURACY.write(data, table)

    overall = table[(table["subset"] == "all") & (table["group"] == "all")]
    for split, rows in overall.groupby("split"):
        rows = rows.set_index("method")
        default = {column: rows[column]["default"] for column in ("mentions", "low", "high", "right", "wrong", "left")}
        stage.metrics(**{str(split): rows["accuracy"].to_dict() | default})
    plots = stage.project.root / "metrics" / "plots"
    write_plot(plots / "accuracy.csv", overall.assign(method=overall["split"] + " " + overall["method"]))
    write_plot(plots / "calibration.csv", bins)


if __name__ == "__main__":
    run(main)
