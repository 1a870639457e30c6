"""The dataset card: a README whose header tells Hugging Face `datasets` where each split and table is."""

import io
import re
from collections.abc import Sequence

import pandas as pd
from ruamel.yaml import YAML
from tabulate import tabulate

from mvad_names.release.manifest import Provenance
from mvad_names.release.statistics import Statistics
from mvad_names.tables.naming import UNKNOWN, WRONG
from mvad_names.tables.release import EXAMPLES, FORMAT, TABLES
from mvad_names.tables.table import Table

SUMMARY = "Faces followed through movie clips, labelled with their characters and linked to the captions' mentions."

BLIND = """
**This export is blind.** Fill in `guess` in a copy of `template.csv`, and whoever holds the full release can score
it: `mvad-names score RELEASE PREDICTIONS`.

- The val and test captions say SOMEONE for each mention, and `[name]` for any other use of a character's name. Their
  mentions have no character and no verb, and the faces in their clips are `unknown`.
- The characters are those that the train captions name, so a movie that is held out whole has none.
- Other faces have their `train_label`. Where review labelled a face in a val or test clip, the movie's automatic labels
  draw on that, and are removed too.
- There are no confidences, guesses or baselines.
"""

BY_SPLIT = 'datasets.load_dataset("path/to/this/folder")  # one row a caption, by split'
BY_TABLE = 'datasets.load_dataset("path/to/this/folder", "clips")  # or another table; no clip is in a split'
BASELINES_FILE = "`baselines.parquet` | our methods' guesses at the val and test names, for `mvad-names score`"
TEMPLATE_FILE = "`template.csv` | each val and test mention, with an empty `guess`"

CARD = """\
---
{header}---

# {about.name} {about.version}

{summary}
Made by mvad-names {about.code.version} (release format {format}), by the method of Pini, Cornia, Bolelli, Baraldi
and Cucchiara, *M-VAD Names: a Dataset for Video Captioning with Naming* (2019).
{remarks}
It holds no pictures and no face embeddings: bring your own copy of the videos of [these movies](#movies).
`mvad-names verify . --source VIDEOS` checks this folder, and that your videos are the ones annotated.

```python
import datasets, mvad_names

{by_datasets}
mvad_names.load("path/to/this/folder").boxes  # any table, as a DataFrame
```

## Statistics

{table1}

![Characters by mentions, appearances and tracks; movies by characters](statistics/figure2.svg)

A trajectory is one face followed through one shot, and a track is 16 of its frames. A character with a track is
annotated, and has an appearance in each clip that shows one. Mentions here are those that name a character, and the
splits hold the clips that mention anyone. Input files left out, wholly or in part: {about.skipped.files}.

## Where the labels come from

Trajectories, by who labelled them and how:

{origins}

Automatic labels are a model's guesses, which nobody has checked, and face models are not equally accurate for all
groups of people. Unless blind, `label` draws on every caption; to score naming on val or test, train on `train_label`.
The captions, and the movies that they describe, remain their owners'. Licence of the annotations: {about.license}.

## Files

| path | content |
| --- | --- |
| `manifest.json` | checksums, parameters, code version, and the hashes of the weights and the videos |
| `tables/` | the tables below, each a folder with one Parquet file a movie |
| `splits/` | one row a caption, for each split |
| `split.csv` | copied to a project's `data/given/`, it keeps these clips in these splits |
| `official/mvad-names.pkl` | the characters' tracks, as M-VAD Names has them: see below |
| `official/captions/` | for each movie, lines of a clip, a tab, and the caption tagged `SOMEONE<Name>` |
| `official/train.txt`, `val.txt`, `test.txt` | `movie/clip`, one a line |
| `statistics/` | the paper's Table 1 and Figure 2 |
| {benchmark} |
| `croissant.json` | Croissant metadata |

In the pickle, `[movie]["videos"][key][character]` and `[movie]["characters"][character][key]` are lists of tracks, each
a list of `(frame, x_min, y_min, x_max, y_max)` in ints. A video's `key` is what follows the last `_` of its id, or the
whole id where two would share one. The authors do not document the layout of their captions and lists, so that is ours.
In CSV files, text that starts with `=`, `+`, `-` or `@` has a space before it, so that a spreadsheet shows it as text.

## Movies

{movies}

## Schemas

Frames count from 0. Within a format, columns may be added but never change. A trajectory that review split is one
trajectory a piece (`movie/video/3.1`, `movie/video/3.2`), and a track across the split is dropped.

{schemas}
"""


def dataset_card(
    about: Provenance,
    statistics: Statistics,
    trajectories: pd.DataFrame,
    splits: Sequence[str],
    tables: Sequence[str],
    content: str,
) -> str:
    """`content` is a hash of all rows. `splits` and `tables` name those that have any: `datasets` refuses others."""
    averages = [list(row.values()) for row in statistics.table1]
    movies = [(_literal(str(movie)), *counts) for movie, *counts in statistics.by_movie.itertuples()]
    schemas = [_schema(name, entry.table, entry.doc) for name, entry in TABLES.items()]
    schemas.append(_schema("splits/train, val and test", EXAMPLES["train"], "One row a caption."))
    per_movie, origins = ["Movie", *statistics.by_movie], ["labelled", "a character", UNKNOWN, "not a face"]
    return CARD.format(
        header=_header(about, splits, tables, content),
        about=about,
        summary=SUMMARY,
        remarks=BLIND if about.blind else "",
        benchmark=TEMPLATE_FILE if about.blind else BASELINES_FILE,
        format=FORMAT,
        by_datasets=BY_SPLIT if splits else BY_TABLE,
        table1=tabulate(averages, ["", "overall", "per movie", "per character"], "pipe", intfmt=",", floatfmt=",.1f"),
        origins=tabulate(_origins(trajectories), origins, "pipe", intfmt=","),
        movies=tabulate(movies, per_movie, "pipe", intfmt=",", disable_numparse=[0] if movies else False),
        schemas="\n\n".join(schemas),
    )


def _origins(trajectories: pd.DataFrame) -> list[tuple[str, int, int, int]]:
    rows = []
    for count, labels in trajectories.label.groupby(trajectories.reviewers.where(trajectories.origin == "review", 0)):
        by = f"by {count} reviewer{'s' * (count != 1)}" if count else "automatically"
        unknown, wrong = (int((labels == label).sum()) for label in (UNKNOWN, WRONG))
        rows.append((by, len(labels) - unknown - wrong, unknown, wrong))
    return rows


def _literal(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return re.sub(r"[!#$&*:<>@\[\\\]_`|~]", r"\\\g<0>", " ".join(text.split()))


def _header(about: Provenance, splits: Sequence[str], tables: Sequence[str], content: str) -> str:
    by_split = [{"split": name, "path": f"{EXAMPLES[name].name}.parquet"} for name in splits]
    configs = [{"config_name": "default", "data_files": by_split}] if splits else []
    for name in tables:
        shards = f"{TABLES[name].table.name}.parquet/*.parquet"
        configs.append({"config_name": name, "data_files": [{"split": "full", "path": shards}]})
    # `datasets` caches a folder by its name and this header, and would serve an earlier release's rows again.
    configs = [config | {"description": f"Content {content[:16]}"} for config in configs]
    yaml, text = YAML(), io.StringIO()
    yaml.dump({"pretty_name": about.name, "license": about.license, "tags": ["video"], "configs": configs}, text)
    return text.getvalue()


def _schema(name: str, table: Table, doc: str) -> str:
    columns = ((f"`{key}`", f"`{column.type}`", column.doc) for key, column in table.columns.items())
    return f"### {name}\n\n{doc}\n\n{tabulate(columns, ['column', 'type', 'meaning'], 'github')}"
