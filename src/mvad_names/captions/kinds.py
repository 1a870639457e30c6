"""Saying which files were taken for descriptions, and which for dialogue."""

import pandas as pd

from mvad_names.tables.captions import KINDS

FILES_SHOWN = 3


def kinds_in_words(kinds: pd.DataFrame) -> list[str]:
    """From rows of `KINDS`. There is nothing to say where all are files of descriptions."""
    spoken = kinds["kind"] == "dialogue"
    if not (spoken | kinds["embedded"]).any():
        return []
    groups = {
        "Taken for descriptions": ~spoken & (kinds["used"] > 0),
        "Taken for dialogue": spoken & (kinds["used"] > 0),
        "Taken for dialogue that adds no speaker (mark descriptions as in film.ad.srt)": spoken & (kinds["used"] == 0),
    }
    sentences = []
    for heading, rows in groups.items():
        if files := list(dict.fromkeys(kinds.loc[rows, "file"])):
            more = f", and {len(files) - FILES_SHOWN} more in data/{KINDS.name}.parquet" if files[FILES_SHOWN:] else ""
            sentences.append(f"{heading}: {', '.join(files[:FILES_SHOWN])}{more}.")
    return sentences
