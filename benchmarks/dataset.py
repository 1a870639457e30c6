"""Processor seconds a sample of `TrackDataset` in a `DataLoader`, in order and shuffled.

python benchmarks/dataset.py RELEASE FILM [--movies 20] [--loops 15]

RELEASE is that of the one film. For a large input, its tracks are repeated over `movies` copies of the film, each
looped so many times.
"""

import argparse
import json
import shutil
import tempfile
import time
from itertools import islice
from pathlib import Path

import torch
from run import ffmpeg
from torch.utils.data import DataLoader

from mvad_names.release.dataset import TrackDataset
from mvad_names.release.manifest import Provenance
from mvad_names.release.pack import pack
from mvad_names.release.reader import Release
from mvad_names.tables.release import TABLES

BATCH, BATCHES = 16, 3


def seconds_a_sample(dataset, shuffle):
    loader = DataLoader(dataset, BATCH, shuffle, generator=torch.Generator().manual_seed(0))
    start = time.process_time()
    samples = sum(len(batch["track"]) for batch in islice(loader, BATCHES))
    return round((time.process_time() - start) / samples, 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Release)
    parser.add_argument("film", type=Path)
    parser.add_argument("--movies", type=int, default=1)
    parser.add_argument("--loops", type=int, default=1)
    options = parser.parse_args()
    movies = [f"film{number}" for number in range(options.movies)]
    tables = {name: getattr(options.release, name) for name in TABLES}
    with tempfile.TemporaryDirectory() as folder:
        release, source, long = (Path(folder) / name for name in ("release", "source", options.film.name))
        ffmpeg("-stream_loop", options.loops - 1, "-i", options.film, "-an", "-c", "copy", long)
        for movie in movies:
            (source / movie).mkdir(parents=True)
            shutil.copy(long, source / movie)
        pack(release, ((movie, tables) for movie in movies), Provenance(**dict(options.release.manifest)))
        dataset = TrackDataset(release, source)
        # The first pass also indexes the films.
        passes = {"first": True, "shuffled": True, "in_order": False}
        print(json.dumps({name: seconds_a_sample(dataset, shuffle) for name, shuffle in passes.items()}))


if __name__ == "__main__":
    main()
