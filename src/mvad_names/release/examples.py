"""One row a caption, with its clip, its mentions and who is in view: what `datasets` loads by split."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from mvad_names.release.reader import Tables, named_tracks


def examples(tables: Tables) -> pd.DataFrame:
    """The captions of one movie's split clips, with a `split` column."""
    linked: dict[tuple[Any, ...], list[str]] = defaultdict(list)
    for *mention, track in _rows(tables.links, "clip", "caption", "start", "track"):
        linked[tuple(mention)].append(track)
    mentions: dict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)
    for clip, caption, start, end, character, verb in _rows(
        tables.mentions, "clip", "caption", "start", "end", "character", "verb"
    ):
        tracks = linked[clip, caption, start]
        mentions[clip, caption].append(
            {"start": start, "end": end, "character": character, "verb": verb, "tracks": tracks}
        )
    in_view: dict[str, set[str]] = defaultdict(set)
    for clip, character in _rows(named_tracks(tables.appearances, tables.trajectories), "clip", "character"):
        in_view[clip].add(character)
    clips = tables.clips.merge(tables.splits, on=["movie", "clip"], validate="1:1")
    rows = tables.captions.merge(clips, on=["movie", "clip"], validate="m:1")
    rows = rows.sort_values(["position", "clip", "caption"])
    return rows.assign(
        mentions=pd.Series([mentions[key] for key in _rows(rows, "clip", "caption")], rows.index, object),
        in_view=pd.Series([sorted(in_view[clip]) for clip in rows["clip"]], rows.index, object),
    )


def _rows(table: pd.DataFrame, *columns: str) -> Iterator[tuple[Any, ...]]:
    """Tuples of plain values, with None for null."""
    return zip(*(pa.array(table[column]).to_pylist() for column in columns), strict=True)
