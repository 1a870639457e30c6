"""A project's review decisions, as the tables that its stages read."""

from pathlib import Path

import pandas as pd

from mvad_names.decisions.cast import with_todays_names
from mvad_names.decisions.log import Log
from mvad_names.decisions.rows import cast_rows, face_rows, mention_rows
from mvad_names.tables.review import CAST_DECISIONS, FACE_DECISIONS, MENTION_DECISIONS


def snapshot(folder: Path, root: Path, videos: pd.DataFrame) -> dict[str, int]:
    """Write the decisions in force as tables below `root`, and count the rows."""
    decisions = with_todays_names(Log(folder).read(), videos)
    counts = {}
    for table, rows_of in ((FACE_DECISIONS, face_rows), (MENTION_DECISIONS, mention_rows), (CAST_DECISIONS, cast_rows)):
        table.write(root, rows := rows_of(decisions))
        counts[table.path(root).stem] = len(rows)
    return counts
