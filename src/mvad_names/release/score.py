"""Other people's guesses at the hidden names, scored beside the release's own baselines."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from mvad_names.captions.ids import Ids, fold
from mvad_names.captions.sheets import read_sheet
from mvad_names.errors import UnusableFile, UserError
from mvad_names.naming.evaluation.accuracy import accuracy
from mvad_names.release.blind import blind_starts
from mvad_names.release.reader import Release
from mvad_names.tables.naming import UNKNOWN, WRONG
from mvad_names.tables.release import BASELINES, HIDDEN_SPLITS, MENTION

KEY = ["movie", *MENTION]
COLUMNS = [*KEY, "guess"]
IN_VIEW = {0: "0 in view", 1: "1 in view", 2: "2+ in view"}


class Scores(NamedTuple):
    rows: pd.DataFrame
    """Columns: split, method, baseline, group, mentions, accuracy, and the 95% interval's low and high."""
    faults: pd.DataFrame
    """Columns: kind (`malformed`, `extra` or `missing`) and text."""


def read_predictions(path: Path) -> pd.DataFrame:
    """`COLUMNS` and `method` as text, indexed by line, or by row from 1. With no `method`, the file's name is it."""
    try:
        if path.suffix.lower() == ".parquet":
            rows = pd.read_parquet(path).reset_index()
            if lacking := [name for name in COLUMNS if name not in rows]:
                raise UnusableFile(f"it lacks the columns {', '.join(lacking)}")
            rows = rows.reindex(columns=[*COLUMNS, "method"]).astype("str").fillna("").rename(lambda row: row + 1)
        else:
            rows = read_sheet(path, COLUMNS, headed=["method"])
    except (UnusableFile, pa.ArrowInvalid) as error:
        raise UserError(f"{path} cannot be read as predictions: {error}.") from None
    return rows.assign(method=rows.method.mask(rows.method == "", path.stem))


def score(release: Release, predictions: pd.DataFrame) -> Scores:
    """A split of which a method has no row is not scored for it. In the others, a missing guess is a wrong one."""
    if release.manifest.blind:
        raise UserError(f"{release.root} is a blind export, which lacks the answers. Score against the full release.")
    baselines = BASELINES.read(release.root) if BASELINES.path(release.root).exists() else BASELINES.empty()
    mentions = _hidden_mentions(release, baselines)
    if mentions.character.isna().all():
        raise UserError("No val or test caption of the release names anyone, so there is nothing to score.")
    predictions = predictions[(predictions.guess != "").groupby(predictions.method).transform("any").astype(bool)]
    if predictions.empty:
        raise UserError("The predictions hold no guess: put a character's name in the column `guess`.")

    found, faults = _locate(predictions, mentions)
    answers, tried = mentions.dropna(subset="character"), []
    for method, own in found.groupby("method", sort=False):
        asked = answers[answers.split.isin(mentions.split.iloc[own.mention])]
        guess = own.set_index("mention").guess.reindex(asked.index)
        faults += [("missing", f"{method}: {_place(*key)}") for key in asked[KEY][guess.isna()].to_numpy()]
        right = guess.fillna("").map(fold) == asked.character.map(fold)
        tried.append(asked.assign(method=method, baseline=False, right=right.astype(float)))
    shown = answers[answers.split.isin(mentions.split.iloc[found.mention])]
    tried.append(shown.merge(baselines[[*KEY, "method", "right"]], on=KEY, validate="1:m").assign(baseline=True))
    return Scores(_by_group(pd.concat(tried)), pd.DataFrame(faults, columns=["kind", "text"]))


def _hidden_mentions(release: Release, baselines: pd.DataFrame) -> pd.DataFrame:
    """Every val and test mention, named or not, with its `split`, `blind_start`, and the `people` in view."""
    hidden = release.splits[release.splits.split.isin(HIDDEN_SPLITS)]
    rows = release.mentions.merge(hidden, on=["movie", "clip"], validate="m:1").sort_values(KEY, ignore_index=True)
    if len(baselines):
        people = baselines.groupby(["movie", "clip"]).people.first()
    else:  # each character counts once, and each face with no name
        faces = release.trajectories.loc[release.trajectories.label != WRONG, ["trajectory", "label"]]
        seen = release.appearances.merge(faces, on="trajectory", validate="m:1")
        people = seen.label.mask(seen.label == UNKNOWN, seen.trajectory).groupby([seen.movie, seen["clip"]]).nunique()
    people = people.reindex(pd.MultiIndex.from_frame(rows[["movie", "clip"]]), fill_value=0)
    return rows.assign(blind_start=blind_starts(rows, release.captions, release.characters), people=people.array)


def _locate(predictions: pd.DataFrame, mentions: pd.DataFrame) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """The sound rows, each with the number of its `mention`, and the faults of the others."""
    movies, clips = Ids(mentions.movie), {movie: Ids(rows["clip"]) for movie, rows in mentions.groupby("movie")}
    rows = predictions.assign(
        **{name: pd.to_numeric(predictions[name], errors="coerce") for name in ("caption", "start")}
    )
    rows["movie"] = [movies.find(cell) for cell in predictions.movie]
    rows["clip"] = [clips[movie].find(cell) if movie in clips else None for movie, cell in rows[KEY[:2]].to_numpy()]
    # The offsets are those of the blind export or those of the full release, whichever more rows have.
    keys = pd.MultiIndex.from_frame(rows[KEY])
    known = (pd.MultiIndex.from_frame(mentions[[*KEY[:3], start]]) for start in ("blind_start", "start"))
    rows["mention"] = max((index.get_indexer(keys) for index in known), key=lambda found: (found >= 0).sum())

    unreadable = (rows[["caption", "start"]] % 1 != 0).any(axis=1)
    extra = ~unreadable & (rows.mention < 0)
    repeated = (rows.mention >= 0) & rows.duplicated(["method", "mention"])
    checks = [
        ("malformed", unreadable, "caption and start should be whole numbers"),
        ("malformed", repeated, "an earlier row is of this mention too, and that one counts"),
        ("extra", extra, "no val or test mention is there"),
    ]
    faults = [
        (kind, f"row {line}: {_place(*key)}: {cause}")
        for kind, bad, cause in checks
        for line, *key in predictions.loc[bad, KEY].itertuples()
    ]
    return rows[(rows.mention >= 0) & ~repeated], faults


def _place(movie: str, clip: str, caption: object, start: object) -> str:
    return f"{movie}/{clip}, caption {caption}, start {start}"


def _by_group(tried: pd.DataFrame) -> pd.DataFrame:
    in_view = tried.assign(group=tried.people.clip(upper=2).map(IN_VIEW)).sort_values("group", kind="stable")
    groups = pd.concat([tried.assign(group="all"), in_view]).assign(paper=False)
    rows = accuracy(groups, ["split", "method", "baseline", "group"])
    return rows[["split", "method", "baseline", "group", "mentions", "accuracy", "low", "high"]]
