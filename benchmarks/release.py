"""The release, the report and their commands on made-up tables: by default the paper's 92 movies and 46,000 clips.

python benchmarks/release.py [--movies 92] [--only verify score]

It takes the sizes of made_up.py.
"""

import argparse
import json
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import made_up
import numpy as np
import pandas as pd
from run import timed

from mvad_names.files import write_json
from mvad_names.release.manifest import Provenance
from mvad_names.release.pack import pack
from mvad_names.release.reader import Release
from mvad_names.tables import captions, naming, tracks
from mvad_names.tables.release import TABLES
from mvad_names.tables.table import Table

METHODS = ["default", "paper", "prominent", "frequent", "random"]


def make_up(root, size):
    """Write what the earlier stages would have. Each face gets a random one of its movie's characters, or no name."""
    made_up.make_up(root, size)
    data, random = root / "data", np.random.default_rng(0)
    faces, mentions = tracks.TRAJECTORIES.read(data), captions.MENTIONS.read(data)
    casts = captions.CHARACTERS.read(data).groupby("movie").character.agg(list)

    def anyone(rows):
        return [casts[movie][random.integers(size.cast)] for movie in rows.movie]

    faces = faces.assign(guess=anyone(faces), confidence=random.random(len(faces)) ** 0.25, origin="auto", reviewers=0)
    label = faces.guess.where(faces.confidence > 0.7, naming.UNKNOWN)
    faces = faces.assign(label=label, train_label=label, guess_confidence=faces.confidence, toss_up=False)
    seen = tracks.TRACKS.read(data).merge(faces[["trajectory", "label"]], on="trajectory", validate="m:1")
    seen = seen.assign(clip=seen.video, character=seen.label)
    links = mentions.merge(seen, on=["movie", "clip", "character"], validate="m:m")
    bare = mentions[mentions.character.isna()]
    hidden = mentions.dropna(subset="character").merge(captions.SPLIT.read(data), on=["movie", "clip"], validate="m:1")
    tried = pd.concat(hidden[hidden.split != "train"].assign(method=method) for method in METHODS)
    tried = tried.assign(guess=anyone(tried), people=1)
    written = {
        naming.LABELS.name: faces,
        naming.CLIP_TRACKS.name: seen,
        naming.LINKS.name: links,
        naming.NAMES.name: bare.assign(character=anyone(bare), confidence=0.8, written=True),
        naming.PREDICTIONS.name: tried.assign(right=(tried.guess == tried.character).astype(float)),
    }
    for table in vars(naming).values():
        if isinstance(table, Table):
            table.write(data, written.get(table.name, table.empty()).reindex(columns=list(table.columns)))
    write_json(root / "metrics/annotate.json", {})


def relabel(old, new):
    """A release whose every movie differs, so that `diff` can pass over none."""

    def movies(release):
        for movie in release.movies:
            tables = release.movie(movie)
            tables.trajectories.loc[pd.RangeIndex(10), "label"] = "wrong"
            yield movie, {name: getattr(tables, name) for name in TABLES}

    release = Release(old)
    pack(new, movies(release), Provenance(**release.manifest.model_dump()))


def apart(function, *arguments):
    """In a process of its own: a command's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(function, *arguments).result()


def main():
    commands = {
        "verify": ["verify", "data/release"],
        "diff": ["diff", "data/release", "other"],
        "timeline": ["export", "data/release", "out", "--format", "timeline"],
        "blind": ["export", "data/release", "out", "--format", "blind"],
        "score": ["score", "data/release", "data/evaluate/predictions.parquet"],
        "mot": ["export", "data/release", "out", "--format", "mot"],
        "cvat": ["export", "data/release", "out", "--format", "cvat"],
    }
    parser = argparse.ArgumentParser(description=__doc__, parents=[made_up.sizes()])
    parser.set_defaults(width=8)  # no action feature is read
    parser.add_argument("--only", nargs="*", choices=commands, default=list(commands))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        timed("mvad-names", "init", root)
        apart(make_up, root, options)
        figures = {stage: timed(sys.executable, f"stages/{stage}.py", cwd=root) for stage in ("release", "report")}
        figures["rows"] = json.loads((root / "metrics/release.json").read_bytes())
        figures["release_mb"] = sum(path.stat().st_size for path in (root / "data/release").rglob("*.*")) // 10**6
        for name in (name for name in commands if name in options.only):
            if name == "diff":
                apart(relabel, root / "data/release", root / "other")
            figures[name] = timed("mvad-names", *commands[name], cwd=root)
            shutil.rmtree(root / "out", ignore_errors=True)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
