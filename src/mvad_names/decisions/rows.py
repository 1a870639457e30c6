"""Decisions as the rows of tables."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd

from mvad_names.decisions.records import Decision
from mvad_names.tables.naming import WRONG
from mvad_names.tables.review import CAST_DECISIONS, FACE_DECISIONS, MENTION_DECISIONS


def face_rows(decisions: Iterable[Decision]) -> pd.DataFrame:
    """Rows of `FACE_DECISIONS`."""
    rows = [
        (*_head(one), face.video, face.sha256, face.label, refused, one.settles, np.fromiter(chain(*face.marks), float))
        for one in decisions
        for refused, faces in ((False, one.faces), (True, one.refusals))
        for face in faces
    ]
    return pd.DataFrame(rows, columns=list(FACE_DECISIONS.columns))


def mention_rows(decisions: Iterable[Decision]) -> pd.DataFrame:
    """Rows of `MENTION_DECISIONS`. Given to words, the label `wrong` means no mention."""
    rows = [(*_head(one), *vars(mention).values()) for one in decisions for mention in one.mentions]
    table = pd.DataFrame(rows, columns=list(MENTION_DECISIONS.columns))
    wrong = table["character"] == WRONG
    return table.assign(character=table["character"].mask(wrong), person=table["person"] & ~wrong)


def cast_rows(decisions: Iterable[Decision]) -> pd.DataFrame:
    """Rows of `CAST_DECISIONS`."""
    rows = [(*_head(one), one.cast.character, one.cast.becomes) for one in decisions if one.cast]
    return pd.DataFrame(rows, columns=list(CAST_DECISIONS.columns))


def _head(decision: Decision) -> tuple[str, float, str, str]:
    return decision.id, decision.at.timestamp(), decision.reviewer, decision.movie
