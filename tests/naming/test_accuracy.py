import pandas as pd
import pytest
from scipy.stats import binomtest

from mvad_names.naming.evaluation.accuracy import accuracy_by_group, calibration, calibration_error
from mvad_names.naming.evaluation.table2 import over_seeds


def test_accuracy_comes_by_group_with_wilsons_interval():
    right = [1.0] * 7 + [0.0] * 3
    tried = pd.DataFrame({"right": right, "people": [0] * 2 + [3] * 8, "paper": [True] * 4 + [False] * 6})
    table = accuracy_by_group(
        tried.assign(method="default", split="test", mentions=1, written=[1.0] * 5 + [0] * 4 + [1])
    ).set_index(["subset", "group"])
    reference = binomtest(7, 10).proportion_ci(method="wilson")
    figures = ["mentions", "accuracy", "low", "high"]
    assert table.loc[("all", "all"), figures].tolist() == pytest.approx([10, 0.7, reference.low, reference.high])
    assert table.loc[("all", "2+ in view"), figures[:2]].tolist() == [8, 5 / 8]
    assert table.loc[("paper", "1 mention"), figures[:2]].tolist() == [4, 1]
    assert table.loc[("all", "all"), ["right", "wrong", "left"]].tolist() == [0.5, 0.1, 0.4]


def test_the_calibration_error_is_the_mean_gap():
    tried = pd.DataFrame({"method": "default", "confidence": [1.0, 1, 1, 1, 0.5], "right": [1.0, 1, 1, 0, 1]})
    assert calibration_error(calibration(tried)) == pytest.approx((4 * 0.25 + 0.5) / 5)


def test_seeds_that_differ_widen_the_interval():
    runs = pd.DataFrame({"accuracy": [0.48, 0.5, 0.52]}).assign(loss="l", classifier="c", split="s", subset="all")
    cell = over_seeds(runs.assign(mentions=99, low=runs["accuracy"] - 0.1, high=runs["accuracy"] + 0.1)).iloc[0]
    half = (0.1**2 + (4.303 * 0.02 / 3**0.5) ** 2) ** 0.5  # Student's t for 2 degrees of freedom is 4.303
    assert cell[["accuracy", "low", "high"]].tolist() == pytest.approx([0.5, 0.5 - half, 0.5 + half], abs=1e-4)
