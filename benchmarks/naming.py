"""The naming figures that `accept.py` does not give.

python benchmarks/naming.py demo PROJECT TRUTH   errors in clips with two or more people, and with verbs shuffled
python benchmarks/naming.py meaning PROJECT STYLE   `accept.py meaning`'s figures, with the held-out third apart
python benchmarks/naming.py scale [SIZES]        time and memory of the four stages on made-up tables

For `demo`, draw with `mvad-names demo TRUTH --seed 11 --clips 150`, and run a PROJECT on TRUTH/movies as far as
`actions`; it is only read. For `scale`, SIZES are those of made_up.py, by default the paper's. For `meaning`, PROJECT
has been run on the source that `accept.py` makes for that STYLE.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import made_up
import numpy as np
import pandas as pd
from run import timed

from mvad_names.demo.truth import true_mentions
from mvad_names.tables.captions import CLIPS, MENTIONS
from mvad_names.tables.faces import CLUSTERS
from mvad_names.tables.naming import LABELS, NAMES, PREDICTIONS
from mvad_names.tables.tracks import BOXES

CHECKOUT = Path(__file__).parents[1]
STAGES = ("annotate", "train", "evaluate", "name")


def bare_project(root: Path) -> Path:
    shutil.copytree(CHECKOUT / "stages", root / "stages")
    shutil.copy(CHECKOUT / "params.yaml", root)
    return root


def run_stage(root: Path, stage: str) -> dict[str, float]:
    return timed(sys.executable, f"stages/{stage}.py", cwd=root)


def scale(root: Path, size: argparse.Namespace) -> dict[str, object]:
    # In a process of its own: a child's peak memory starts at its parent's.
    flags = [f"--{name}={value}" for name, value in vars(size).items() if name != "check"]
    counts = json.loads(subprocess.check_output([sys.executable, made_up.__file__, root, *flags]))
    figures = {stage: run_stage(root, stage) for stage in STAGES}
    tested = json.loads((root / "metrics" / "evaluate.json").read_text())
    return {"mentions": counts["mentions/mentions"], "tracks": counts["track/tracks"], **figures, **tested}


def counted(tried: pd.DataFrame) -> dict[str, int]:
    wrong = tried.groupby("method")["wrong"]
    return {"mentions": max(wrong.size(), default=0), **wrong.sum().to_dict()}


def demo(root: Path, arguments: argparse.Namespace) -> dict[str, object]:
    """Over val and test together. Who is in a clip is the drawing's truth, whether or not their face was found."""
    data = shutil.copytree(arguments.project / "data", root / "data", ignore=shutil.ignore_patterns("demo", "frames"))
    truth = true_mentions(arguments.truth, CLIPS.read(data))
    crowded = truth[truth["people"] > 1]
    # In "A and B clap", nothing in the picture says who is named first.
    crowded = crowded.assign(toss_up=crowded.duplicated(["movie", "clip", "action"], keep=False))
    run_stage(root, "annotate")

    def errors() -> dict[str, object]:
        run_stage(root, "train")
        run_stage(root, "evaluate")
        tried = PREDICTIONS.read(data).merge(crowded[["movie", "clip", "start", "toss_up"]])
        tried = tried[tried["method"] != "random"]
        tried["wrong"] = tried["guess"] != tried["character"]
        return counted(tried) | {"of which toss-ups": counted(tried[tried["toss_up"]])}

    found, mentions = {"errors": errors()}, MENTIONS.read(data)
    MENTIONS.write(data, mentions.assign(verb=np.random.default_rng(0).permutation(mentions["verb"].to_numpy())))
    found["errors_with_verbs_shuffled"] = errors()
    MENTIONS.write(data, mentions.assign(verb=None))
    return found | {"errors_without_verbs": errors()}


def meaning(_: Path, arguments: argparse.Namespace) -> dict[str, object]:
    """Held out is every third clip, from the third on, in the order of the file names."""
    shared, data = CHECKOUT.parent / "shared", arguments.project / "data"
    sys.path.append(str(shared / "tools"))
    scorer = import_module("score_meaning")
    described, faces = (pd.read_csv(shared / "data" / "tv" / f"{name}.csv") for name in ("descriptions", "faces"))
    described, names = described[described["style"] == arguments.style], NAMES.read(data)
    held = described["file"].isin(sorted(set(described["file"]))[2::3])
    shown = scorer.people_shown(faces, BOXES.read(data))
    parts = {"all": described, "tuned_on": described[~held], "held_out": described[held]}
    found = {part: scorer.score_mentions(rows, faces, shown, names) for part, rows in parts.items()}
    return found | scorer.score_faces(shown, CLUSTERS.read(data), LABELS.read(data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    checks = parser.add_subparsers(dest="check", required=True)
    checks.add_parser("scale", parents=[made_up.sizes()])
    on_demo = checks.add_parser("demo")
    on_demo.add_argument("project", type=Path)
    on_demo.add_argument("truth", type=Path)
    on_show = checks.add_parser("meaning")
    on_show.add_argument("project", type=Path)
    on_show.add_argument("style", choices=["action", "looks"])
    arguments = parser.parse_args()
    check = {"scale": scale, "demo": demo, "meaning": meaning}[arguments.check]
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(check(bare_project(Path(folder)), arguments)))


if __name__ == "__main__":
    main()
