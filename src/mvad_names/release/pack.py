"""Writing a release: the tables movie by movie, then all that derives from them, then the manifest."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from mvad_names.files import digest, write_json
from mvad_names.release.card import dataset_card
from mvad_names.release.croissant import croissant
from mvad_names.release.examples import examples
from mvad_names.release.figure import draw_figure2
from mvad_names.release.manifest import Manifest, Provenance, checksums
from mvad_names.release.official import write_official
from mvad_names.release.reader import Tables
from mvad_names.release.sheets import sheet
from mvad_names.release.statistics import Statistics, summarise
from mvad_names.tables.release import BASELINES, EXAMPLES, FORMAT, HIDDEN_SPLITS, MENTION, TABLES

Movie = tuple[str, Mapping[str, pd.DataFrame]]
"""A movie's name, and its rows of each of `TABLES`."""


def pack(
    root: Path, movies: Iterable[Movie], about: Provenance, baselines: pd.DataFrame | None = None
) -> dict[str, int]:
    """Write a release into `root`, a new folder. Returns how many rows each table has."""
    names, rows = _write_tables(root, movies)
    splits = _write_examples(root, names)
    tables, content = Tables(root), digest(checksums(root))
    if baselines is not None:
        key = ["movie", *MENTION]
        baselines = baselines.merge(tables.mentions[key], on=key, validate="m:1")
        BASELINES.write(root, baselines.sort_values([*key, "method"]))
    if about.blind:
        (root / "template.csv").write_bytes(sheet(_template(tables)).encode())
    write_official(root, names, root / "official")
    (root / "split.csv").write_bytes(sheet(tables.splits.sort_values(["movie", "clip"])).encode())
    statistics = summarise(names, tables.characters, tables.splits)
    _write_statistics(root / "statistics", statistics)
    filled = [name for name, count in rows.items() if count]
    card = dataset_card(about, statistics, tables.trajectories, splits, filled, content)
    (root / "README.md").write_bytes(card.encode())
    write_json(root / "croissant.json", croissant(about, filled))
    videos = dict(sorted(zip(tables.videos.file, tables.videos.sha256, strict=True)))
    Manifest(**dict(about), format=FORMAT, movies=names, files=checksums(root), videos=videos).write(root)
    return {"movies": len(names), **rows}


def _write_tables(root: Path, movies: Iterable[Movie]) -> tuple[list[str], dict[str, int]]:
    names, counts = [], dict.fromkeys(TABLES, 0)
    with ExitStack() as stack:
        writers = {name: stack.enter_context(entry.table.writer(root)) for name, entry in TABLES.items()}
        for movie, rows in movies:
            names.append(movie)
            for name, writer in writers.items():
                writer.add(movie, rows[name].sort_values(TABLES[name].key))
                counts[name] += len(rows[name])
    return names, counts


def _write_examples(root: Path, movies: list[str]) -> list[str]:
    """Returns the splits that have rows."""
    pieces: dict[str, list[pd.DataFrame]] = {split: [] for split in EXAMPLES}
    for movie in movies:
        for split, rows in examples(Tables(root, movie)).groupby("split"):
            pieces[str(split)].append(rows)
    for split, table in EXAMPLES.items():
        table.write(root, pd.concat(pieces[split], ignore_index=True) if pieces[split] else table.empty())
    return [split for split in EXAMPLES if pieces[split]]


def _template(tables: Tables) -> pd.DataFrame:
    """Each val and test mention, with an empty `guess` for a model to fill in."""
    hidden = tables.splits[tables.splits.split.isin(HIDDEN_SPLITS)]
    rows = tables.mentions[["movie", *MENTION]].merge(hidden, on=["movie", "clip"], validate="m:1")
    texts = tables.captions[["movie", "clip", "caption", "text"]]
    return rows.merge(texts, on=["movie", "clip", "caption"], validate="m:1").assign(guess="")


def _write_statistics(folder: Path, statistics: Statistics) -> None:
    by_movie, table1, figure2 = statistics
    write_json(folder / "table1.json", {"rows": table1, "movies": by_movie.to_dict("index")})
    write_json(folder / "figure2.json", {name: histogram._asdict() for name, histogram in figure2.items()})
    (folder / "figure2.svg").write_bytes(draw_figure2(figure2).encode())
