"""Mentions and splits against LSMDC's person ids, and their time at the paper's size and after an edit.

Usage: python benchmarks/captions.py [--movies 92] [--data ../shared/data]

The large source is made of the five real films' captions, 500 a movie, under new ids. Times are CPU seconds on one
core; at the paper's size, without loading the parser.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from scipy.optimize import linear_sum_assignment

from mvad_names.captions.ids import cue_id, movie_in, window_in
from mvad_names.captions.mentions import parse_captions, with_someone
from mvad_names.captions.read import Captions, read_captions
from mvad_names.captions.split import balance, clips_to_split, split_movie
from mvad_names.params.captions import IngestParams
from mvad_names.source.scan import scan
from mvad_names.tables.captions import CLIPS
from mvad_names.tables.source import PINS, VIDEOS

SHARES = (0.8, 0.1, 0.1)
CLIPS_A_MOVIE = 500
CUES_A_FILM = 1500
PAIR = ["movie", "clip", "character"]


def read(source: Path) -> Captions:
    return read_captions(scan(source).texts, VIDEOS.empty(), IngestParams(pad=0, offset=0))


def f1(gold: pd.DataFrame, found: pd.DataFrame) -> float:
    """Over (clip, person) pairs, with each movie's characters paired one to one with its gold ids."""
    gold, found = (table[PAIR].dropna().drop_duplicates() for table in (gold, found))
    hits = 0
    for _, pairs in gold.merge(found, on=["movie", "clip"], validate="many_to_many").groupby("movie"):
        shared = pd.crosstab(pairs["character_x"], pairs["character_y"]).to_numpy()
        hits += shared[linear_sum_assignment(shared, maximize=True)].sum()
    return round(2 * hits / (len(gold) + len(found)), 3)


def split(mentions: pd.DataFrame, clips: pd.DataFrame) -> dict[str, float]:
    started = time.process_time()
    movies = clips_to_split(mentions, clips, PINS.empty())
    results = {movie: split_movie(rows, SHARES, seed=0) for movie, rows in movies.items()}
    sides = pd.concat(result["split"].assign(movie=movie) for movie, result in results.items())
    return {
        **{name: round(float(figure), 3) for name, figure in balance(sides, mentions, SHARES).items()},
        "proved_best": sum(result["summary"]["exact"].item() for result in results.values()) / len(results),
        "seconds": round(time.process_time() - started, 1),
    }


def real_splits(ids: Path) -> dict[str, dict[str, float]]:
    rows = pd.read_csv(ids, sep="\t", names=["clip", "ids"])
    rows = rows.assign(movie=rows["clip"].map(movie_in), character=rows["ids"].map(re.compile(r"PERSON\d+").findall))
    mentions = rows.explode("character").dropna(subset="character")
    start, end = zip(*rows["clip"].map(window_in), strict=True)
    timed = rows.assign(timeline=rows["movie"], film_start=start, film_end=end)
    return {"split": split(mentions, CLIPS.empty()), "split_with_overlaps": split(mentions, timed)}


def at_scale(real: Captions, movies: int) -> dict[str, object]:
    films = [rows["text"].tolist() for _, rows in real.captions.groupby("movie")]
    with tempfile.TemporaryDirectory() as source:
        for number in range(movies):
            texts, name = films[number % len(films)], f"movie{number}"
            ids = [cue_id(name, 5 * row, 5 * row + 4) for row in range(CLIPS_A_MOVIE)]
            Path(source, name).mkdir()
            lines = (f"{clip}\t{texts[(7 * number + row) % len(texts)]}\n" for row, clip in enumerate(ids))
            Path(source, name, "captions.tsv").write_text("".join(lines), encoding="utf-8")
        started = time.process_time()
        large = read(Path(source))
    reading = time.process_time()
    mentions = parse_captions(large.captions)
    with_someone(large.captions, mentions)
    return {
        "clips": len(large.clips),
        "read_seconds": round(reading - started, 2),
        "mentions_seconds": round(time.process_time() - reading, 1),
        "split": split(mentions, large.clips),
    }


def after_an_edit(real: Captions) -> dict[str, dict[str, float]]:
    """Each stage as a process of its own, so with all its imports, on a two-hour film's subtitles."""

    def clock(seconds: float) -> str:
        return time.strftime("%H:%M:%S,000", time.gmtime(seconds))

    texts, figures = real.captions["text"].tolist()[:CUES_A_FILM], {}
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "source", "film")).mkdir(parents=True)
        for run in "first", "after_an_edit":
            cues = (f"{clock(4.8 * n)} --> {clock(4.8 * n + 3)}\n{text}\n\n" for n, text in enumerate(texts))
            (source / "film.srt").write_text("".join(cues), encoding="utf-8")
            if not (project := Path(folder, "project")).exists():
                subprocess.run(["mvad-names", "init", project, "--source", source], check=True, capture_output=True)
            figures[run] = {}
            for stage in "ingest", "mentions", "split":
                before = os.times()
                subprocess.run([sys.executable, f"stages/{stage}.py"], cwd=project, check=True, capture_output=True)
                figures[run][stage] = round(sum(os.times()[2:4]) - sum(before[2:4]), 1)
            texts[CUES_A_FILM // 2] = "Graham waves to SOMEONE."
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--movies", type=int, default=92)
    options = parser.parse_args()
    real, gold = read(options.data / "captions" / "movies"), pd.read_csv(options.data / "captions" / "gold.csv")
    figures = {
        "f1_with_cast": f1(gold, parse_captions(real.captions, real.cast)),
        "f1_without_cast": f1(gold, parse_captions(real.captions)),
        **real_splits(options.data / "splits" / "lsmdc_ids.tsv"),
        "one_film": after_an_edit(real),
        "at_scale": at_scale(real, options.movies),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
