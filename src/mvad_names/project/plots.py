"""The small CSV files that `dvc plots` draws."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvad_names.files import replacing

CURVE_POINTS = 50


def write_plot(path: Path, rows: pd.DataFrame) -> None:
    with replacing(path) as scratch:
        rows.to_csv(scratch, index=False, float_format="%.4f", lineterminator="\n")


def loss_curve(losses: NDArray[np.float32]) -> pd.DataFrame:
    """The mean loss over each stretch of training, at the stretch's last step."""
    steps = pd.DataFrame({"step": np.arange(len(losses)) + 1, "loss": losses})
    return steps.groupby(steps.index * CURVE_POINTS // max(len(losses), 1)).agg({"step": "max", "loss": "mean"})
