"""A project's review decisions, as the tables that its stages read."""

from pathlib import Path

from mvad_names.decisions.log import Log
from mvad_names.decisions.records import face_rows, mention_rows
from mvad_names.tables.review import FACE_DECISIONS, MENTION_DECISIONS


def snapshot(folder: Path, root: Path) -> dict[str, int]:
    """Write the decisions in force as tables below `root`, and count the rows."""
    decisions = Log(folder).read()
    faces, mentions = face_rows(decisions), mention_rows(decisions)
    FACE_DECISIONS.write(root, faces)
    MENTION_DECISIONS.write(root, mentions)
    return {"face_decisions": len(faces), "mention_decisions": len(mentions)}
