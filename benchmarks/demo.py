"""What the demo costs to draw, what it holds, and how much of its truth a finished run recovered.

python benchmarks/demo.py [PROJECT]

PROJECT has been run on a demo: its own, or one from `mvad-names demo`.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from mvad_names.demo.draw import draw_demo
from mvad_names.demo.script import FPS
from mvad_names.demo.truth import TRUE_FACES, TRUE_MENTIONS, true_mentions, true_people
from mvad_names.project.layout import Project
from mvad_names.tables.captions import CLIPS
from mvad_names.tables.naming import LABELS, NAMES
from mvad_names.tables.tracks import BOXES, TRAJECTORIES

FACE_IN_SHOT = ["movie", "video", "shot", "person"]


def drawing():
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        draw_demo(Path(folder))
        return {"draw_cpu_seconds": round(time.process_time() - start, 1), **contents(Path(folder))}


def contents(demo):
    faces, mentions = TRUE_FACES.read(demo), TRUE_MENTIONS.read(demo)
    return {
        "footage_seconds": len(faces.drop_duplicates(["video", "frame"])) / FPS,
        "faces": len(faces.drop_duplicates(FACE_IN_SHOT)),
        "mentions": len(mentions),
        "someones": int(mentions.bare.sum()),
    }


def recovered(project):
    demo, data = project.source.parent, project.data
    people = true_people(demo, BOXES.read(data))
    shots = people.merge(TRAJECTORIES.read(data), on="trajectory")
    tracked = shots[shots.label != "wrong"].drop_duplicates(FACE_IN_SHOT)
    labels = people.merge(LABELS.read(data), on="trajectory", suffixes=("", "_found"))
    names = true_mentions(demo, CLIPS.read(data)).merge(NAMES.read(data), on=["movie", "clip", "start"])
    return {
        **contents(demo),
        "faces_tracked": len(tracked),
        "false_trajectories": int((people.label == "wrong").sum()),
        "labels_right": round((labels.label == labels.label_found).mean(), 3),
        "someones_right": int((names.person == names.character).sum()),
        "someones_written_wrongly": int((names.written & (names.person != names.character)).sum()),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", nargs="?", type=Path, help="without it, the demo is drawn and timed")
    root = parser.parse_args().project
    print(json.dumps(recovered(Project(root.resolve())) if root else drawing()))
